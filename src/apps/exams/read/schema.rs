//! The tables of an exam session, and the columns in them that must not be passed over.

use anyhow::Result;

use super::columns::*;
use super::{exam_keys, layout};
use crate::io::table::write::MAX_SHEET_ROWS;
use crate::io::table::{Caution, SETTINGS, Schema, Table, Vocabulary};

pub static ALL: [&Schema; 8] =
    [&ENROLMENTS, &EXAMS, &PERIODS, &ROOMS, &STUDENTS, &RULES, &SETTINGS, &TIMETABLE];

/// Tables that would change the answer, but are not read.
pub static UNREAD_TABLES: Vocabulary = Vocabulary::new(&["sitting|arrangement|accommodation"]);

pub static ENROLMENTS: Schema = Schema {
    required: &[&STUDENT, &EXAM],
    optional: &[&TICKS, &CLASS_LISTS],
    cautions: &[&DROPPED, &IS_ENROLLED, &HAS_LEFT, &GRADE],
    reshape: layout::pair_up_class_lists,
    choose_first: layout::choose_columns,
    is_main: true,
    has_parts: true,
    max_rows: 20_000_000,
    layouts: "A table of enrolments has a row for each student and exam, as in \
        \"student,exam\", \"S1,ART\", \"S1,BIO\"; or a row for each student or exam, with the \
        others in one cell, in numbered columns or as ticks",
    ..Schema::new("enrolments", &["enrolment|enrollment|registration|entries|entry"])
};

static DROPPED: Caution = Caution::Status {
    headings: Vocabulary::new(&[
        "reg|registration|enrol|enrl|enrolment|enrollment|student|course|module|entry|exam| status code|desc|description|",
        "sfrstcr| rsts code|; stdnt enrl status; sta code; state; estado|statut|situação",
    ]),
    void: Vocabulary::new(&[
        "dropped|drop|withdrawn|withdrew|withdraw|withdrawal|cancelled|canceled|deleted course|class|web|",
        "inactive|deregistered|unenrolled|unregistered|rejected|deferred|exempt|exempted|left",
        "wait listed|list|ing; not registered|enrolled|eligible|sitting; ineligible|debarred",
        // Banner's and PeopleSoft's codes.
        "d|w|dd|dw|dc|wc|wd|wl|ww|wp|wf",
    ]),
    sound: Vocabulary::new(&[
        "web| registered; enrolled|active|current|confirmed|approved|eligible|ok|yes|re|rw|e",
        "regular|repeat|resit|retake|repeater|backlog|new|continuing|returning; full|part time",
        "compulsory|core|mandatory|required|elective|optional|option; home|overseas|international",
    ]),
};
static GRADE: Caution = Caution::Status {
    headings: Vocabulary::new(&["final|official| grade"]),
    void: Vocabulary::new(&["w|wd|wp|wf"]),
    sound: Vocabulary::new(&[]),
};
static IS_ENROLLED: Caution = Caution::Flag {
    headings: Vocabulary::new(&["is| active|enrolled|registered|eligible|sitting; has|takes exam"]),
    void_when: false,
};
static HAS_LEFT: Caution = Caution::Flag {
    headings: Vocabulary::new(&[
        "is|date| dropped|drop|withdrawn|withdrawal|withdraw|cancelled|canceled|deleted|exempt date|dt|on|at|flag|",
        "is| debarred|barred|detained|ineligible|inactive|deferred|deregistered|suspended|exempted|waitlisted",
    ]),
    void_when: true,
};

pub static EXAMS: Schema = Schema {
    required: &[&ONE_EXAM],
    optional: &[&MINUTES, &TITLE],
    cautions: &[&FIXED, &SAME_PAPER, &NOT_HELD],
    choose_first: exam_keys::choose_listed_exam,
    ..Schema::new("exams", &["exam|module|course", "subject|paper"])
};

static FIXED: Caution = Caution::Unread {
    headings: Vocabulary::new(&["fixed|pinned|exam| date|period|slot|timeslot|room|venue"]),
    meaning: "when or where exams must be held (use the rules \"in period\" and \"in room\")",
    neutral: &[],
};
static SAME_PAPER: Caution = Caution::Unread {
    headings: Vocabulary::new(&["same as; cross listed with|; together with|"]),
    meaning: "exams that are held together (use the rule \"together\")",
    neutral: &["no"],
};
static NOT_HELD: Caution = Caution::Flag {
    headings: Vocabulary::new(&["is| not schedule|scheduled; no exam; is| cancelled|canceled"]),
    void_when: true,
};

pub static PERIODS: Schema = Schema {
    required: &[&PERIOD],
    optional: &[&DATE, &START, &MINUTES, &END, &PENALTY],
    cautions: &[&IS_OPEN],
    choose_first: choose_period,
    ..Schema::new("periods", &["period|slot|timeslot|session", "exam period|slot|session"])
};

/// "Morning" needs its date in front, and a period with no name is called by its date and start.
fn choose_period(table: &mut Table) -> Result<()> {
    static DAY: Vocabulary = Vocabulary::new(&["exam| date", "day #|; weekday"]);
    table.qualify(&PERIOD, &DAY)?;
    table.bind_by_heading(&DATE)?;
    if !table.has(&PERIOD) && table.has(&DATE) {
        table.bind_by_heading(&START)?;
        let parts = Vec::from_iter(table.place(&DATE).into_iter().chain(table.place(&START)));
        let joined = table.join(&parts);
        table.bind(&PERIOD, joined);
    }
    Ok(())
}

pub static ROOMS: Schema = Schema {
    required: &[&ROOM, &SEATS],
    optional: &[&PENALTY, &GROUP, &UNAVAILABLE, &ROWS, &PER_ROW],
    cautions: &[&IS_OPEN, &CLOSED, &RESERVED],
    choose_first: choose_room,
    ..Schema::new("rooms", &["room|venue|hall", "exam|class room|venue|hall"])
};

/// Where no column gives the seats, they may be given as rows of so many.
fn choose_room(table: &mut Table) -> Result<()> {
    static BUILDING: Vocabulary =
        Vocabulary::new(&["building|bldg|block #|name|", "site|campus|floor"]);
    table.qualify(&ROOM, &BUILDING)?;
    table.bind_by_heading(&SEATS)?;
    let has_grid =
        [&ROWS, &PER_ROW].iter().all(|side| table.has(side) || !table.candidates(side).is_empty());
    if table.has(&SEATS) || !has_grid {
        table.rule_out(&ROWS);
        table.rule_out(&PER_ROW);
    } else {
        table.rule_out(&SEATS);
    }
    Ok(())
}

static IS_OPEN: Caution = Caution::Flag {
    headings: Vocabulary::new(&["is| available|active|usable|open|enabled; availability; in use"]),
    void_when: false,
};
static CLOSED: Caution = Caution::Status {
    headings: Vocabulary::new(&["room| status; state; availability"]),
    void: Vocabulary::new(&[
        "closed|unavailable|inactive|occupied|booked; not available; under| maintenance|repair|renovation",
    ]),
    sound: Vocabulary::new(&[]),
};
static RESERVED: Caution = Caution::Unread {
    headings: Vocabulary::new(&["reserved for|; available period|slot|date|day"]),
    meaning: "limits on a room's use (use the columns \"group\" and \"unavailable\")",
    neutral: &["no", "0", "false", "all"],
};

pub static STUDENTS: Schema = Schema {
    required: &[&ONE_STUDENT],
    optional: &[&GROUP, &EXTRA_TIME],
    cautions: &[&ARRANGEMENT],
    ..Schema::new("students", &["student|candidate"])
};

static ARRANGEMENT: Caution = Caution::Unread {
    headings: Vocabulary::new(&[
        "rest break|; separate|own|private room; unavailable; max per day",
        "special|exam|access| arrangement|accommodation|needs",
    ]),
    meaning: "students' arrangements (use the columns \"group\" and \"extra time\")",
    neutral: &["no", "n", "0", "false"],
};

pub static RULES: Schema = Schema {
    required: &[&ONE_EXAM, &RULE],
    optional: &[&VALUE],
    cautions: &[&WISH, &IS_OPEN],
    ..Schema::new("rules", &["rule|constraint"])
};

static WISH: Caution = Caution::Unread {
    headings: Vocabulary::new(&["weight|soft|strength|penalty"]),
    meaning: "that a rule is only a wish",
    neutral: &["hard", "no", "false"],
};

/// A saved timetable.
pub static TIMETABLE: Schema = Schema {
    required: &[&ONE_EXAM, &PERIOD],
    optional: &[
        &ROOM_IF_ANY,
        &SEATS_TAKEN,
        &DATE,
        &START,
        &NAMES,
        &LENGTH_SHOWN,
        &END_SHOWN,
        &TITLE_SHOWN,
        &CAPACITY,
        &STAMP,
    ],
    choose_first: let_times_name_periods,
    max_rows: MAX_SHEET_ROWS,
    ..Schema::new("timetable", &[])
};

/// With dates, a timetable needs no column of periods.
fn let_times_name_periods(table: &mut Table) -> Result<()> {
    table.bind_by_heading(&PERIOD)?;
    if !table.has(&PERIOD) && !table.candidates(&DATE).is_empty() {
        table.rule_out(&PERIOD);
    }
    Ok(())
}
