//! The tables of a plan, and the columns in them that must not be passed over.

use super::columns::*;
use super::{task_keys, wide};
use crate::io::table::{Caution, Column, SETTINGS, Schema, Vocabulary};

pub static ALL: [&Schema; 9] =
    [&TASKS, &RESOURCES, &ASSIGNMENTS, &DOWNTIME, &HOLIDAYS, &ABSENCES, &SETUPS, &SETTINGS, &PLAN];

/// Tables that would change the answer, but are not read.
pub static UNREAD_TABLES: Vocabulary = Vocabulary::new(&[
    "work| order|job; routing; overtime; calendar|shift; due date; machine sequence",
    "task| dependency|dependencies|link|predecessor|precedence|relationship; taskpred|taskrsrc",
]);

pub static TASKS: Schema = Schema {
    required: REQUIRED_OF_TASKS,
    optional: OPTIONAL_OF_TASKS,
    cautions: &[&CALLED_OFF, &IS_ACTIVE, &PROGRESS, &CREW, &SHARE, &LAG, &CONSTRAINT],
    reshape: wide::reshape,
    choose_first: task_keys::choose_columns,
    is_main: true,
    layouts: "A table of tasks has a row for each, as in \"task,duration,needs,after\", \
        \"Cut,3h,Saw,\", \"Weld,2h,Welder,Cut\". For a column of times for each machine, \
        use --machines all or any. Start and finish dates do not give a duration",
    ..Schema::new("tasks", &["task|activity|activities|operation"])
};

static CALLED_OFF: Caution = Caution::Status {
    headings: Vocabulary::new(&["task|activity|order|operation|op|job| status|state; progress"]),
    void: Vocabulary::new(&[
        "cancelled|canceled|deleted|inactive|obsolete|skipped; on hold",
        "done|complete|completed|finished|closed|cnf|teco",
    ]),
    sound: Vocabulary::new(&[]),
};
static IS_ACTIVE: Caution =
    Caution::Flag { headings: Vocabulary::new(&["is| active|included|include"]), void_when: false };
static PROGRESS: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "percent|pct of| work|task|duration|activity|physical| complete|completed|done; complete|completion|done|progress percent|",
        "actual start|finish|end date|; started|finished; remaining work|time|",
        "percent| conclusão|avancement|avance|progreso|progresso|fortschritt|완료; percent completado|concluída|achevé|abgeschlossen|завершения",
    ]),
    meaning: "progress",
    neutral: &["0", "0%", "no", "false", "not started"],
};
static CREW: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "crew|team|gang size; *| crew|manpower|headcount|workers; labor|labour|people|men",
        "no|num|number of| worker|people|resource|operator|staff; resource demand|usage|requirement|need",
        "r|res",
    ]),
    meaning: "how many of a resource each task needs (write it in needs, as Fitters*2)",
    neutral: &["0"],
};
static SHARE: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "percent| assignment|resource| units|allocation|share|fte|load percent|",
    ]),
    meaning: "a share of a resource (write it in needs, as Ann[50%])",
    neutral: &["1", "100", "100%"],
};
static LAG: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "lag|lead|delay; lag|wait|waiting|queue|move|transport|transfer|teardown time",
        "link|dependency|relationship|relation|predecessor type",
    ]),
    meaning: "waits or kinds of link (write them in after, as Cut SS+2h)",
    neutral: &["0", "0d", "0h", "fs", "finish to start", "finish-to-start"],
};
static CONSTRAINT: Caution = Caution::Unread {
    headings: Vocabulary::new(&["primary| constraint date"]),
    meaning: "dates that bind (use the columns release, deadline and pin)",
    neutral: &[],
};

pub static RESOURCES: Schema = Schema {
    required: &[&RESOURCE_NAME],
    optional: &[&CAPACITY, &HOURS, &SKILLS],
    cautions: &[&WORKING_TIMES],
    ..Schema::new("resources", &["resource", "machine; work center|centre; ressourcen|recurso"])
};

static WORKING_TIMES: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "shift|work|working start|end|day; available from|to|until; monday|mon",
        "efficiency|speed factor|",
    ]),
    meaning: "when or how fast resources work (write it in hours, as Mon-Fri 08:00-16:00)",
    neutral: &["1", "100%"],
};

/// As MS Project exports who does what.
pub static ASSIGNMENTS: Schema = Schema {
    required: &[&ASSIGNED_TASK, &RESOURCE],
    optional: &[&UNITS],
    ..Schema::new("assignments", &["assignment"])
};

static TIME_OFF: [&Column; 3] = [&TO, &RESOURCE, &REASON];
static IN_PART: [&Caution; 1] = [&PART_OF_THE_TIME];
static PART_OF_THE_TIME: Caution = Caution::Unread {
    headings: Vocabulary::new(&["duration|hours|days|length|amount|repeat|recurring"]),
    meaning: "how long, how often or how many are away (give each stretch a from and a to)",
    neutral: &["no", "0"],
};

pub static DOWNTIME: Schema = Schema {
    required: &[&FROM],
    optional: &TIME_OFF,
    cautions: &IN_PART,
    choose_first: task_keys::choose_absentee,
    ..Schema::new("downtime", &["downtime|break|unavailable"])
};
pub static HOLIDAYS: Schema = Schema {
    required: &[&FROM],
    optional: &TIME_OFF,
    cautions: &IN_PART,
    ..Schema::new("holidays", &["holiday"])
};
pub static ABSENCES: Schema = Schema {
    required: &[&FROM],
    optional: &TIME_OFF,
    cautions: &IN_PART,
    choose_first: task_keys::choose_absentee,
    ..Schema::new("absences", &["absence|leave"])
};

pub static SETUPS: Schema = Schema {
    required: &[&TIME],
    optional: &[&FROM_FAMILY, &TO_FAMILY, &RESOURCE],
    ..Schema::new("setups", &["setup|changeover"])
};

/// A saved plan, and the further sheets of its workbook.
pub static PLAN: Schema = Schema {
    required: &[&TASK, &START],
    optional: &[&END, &RESOURCE, &SHOWN_JOB, &SHOWN_DUE, &NOTE, &PLANNED_END],
    ..Schema::new("plan", &[])
};
pub static PLAN_BY_RESOURCE: Schema = Schema {
    required: &[&TASK, &START],
    optional: &[&END, &RESOURCE],
    ..Schema::new("by resource", &[])
};
pub static LATE_TASKS: Schema =
    Schema { required: &[&TASK, &START], optional: &[&END, &RESOURCE], ..Schema::new("late", &[]) };
