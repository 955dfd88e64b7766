//! The columns of a plan's tables, and the headings that planning tools and ERP exports give them.

use crate::io::table::{Column, Kind, Vocabulary};

/// Columns that say nothing about how the work can be placed.
pub static BESIDE_THE_POINT: Vocabulary = Vocabulary::new(&[
    "note|comment|remark|description|status|category|type|phase|term|color|colour|label|tag; e mail",
    "cost|price|budget|risk|customer|client|milestone|critical|slack|float|summary|mode",
    "planned|baseline|early|late| start|finish|end|begin date|time|",
]);

/// An identifier beats a name, unless the heading is our own.
pub static TASK: Column = Column::new(
    "task",
    Kind::Text,
    &[
        "task #",
        "id",
        "activity|act #",
        "task name",
        "activity",
        "operation",
        "name",
        "activity|operation|op|step|process name",
        "operation|oper|op|opr|step #; op|oper|step",
        "code; wbs #|",
        "task|activity|operation|op|work| description|desc|descr|title; work item",
        "tarea|tarefa|tâche|aufgabe|vorgang|actividad|atividade|activité|attività|görev|задача|работа|任务|작업",
        "nombre|nome|nom de|da| la| tarea|tarefa|tâche|; vorgangsname; название задачи|; 任务名称; 이름",
    ],
);
/// What links may call a task instead.
pub static ID: Column = Column::new(
    "id",
    Kind::Text,
    &[
        "task|activity|act #",
        "no|nr|num|number; row #|; s|sl|sr no; line",
        "code",
        "unique id; uid",
    ],
);
pub static NAME: Column = Column::new(
    "name",
    Kind::Text,
    &[
        "task|activity|operation|op name; task|activity|operation",
        "task|activity|operation|op| description|desc|descr|title",
        "nombre|nome|nom de|da| la| tarea|tarefa|tâche|; vorgangsname; название задачи|; 任务名称; 이름",
        "descripción|descrição|beschreibung|bezeichnung",
    ],
);

pub static DURATION: Column = Column::new(
    "duration",
    Kind::Length,
    &[
        "task|activity|original|orig|planned|estimated|est|expected|normal|total| duration; dur",
        "at completion duration",
        "length",
        "time",
        "minutes",
        "hours",
        "days",
        "total|task| processing|process|proc|run|machining|machine|operation|op|cycle|task|activity time",
        "expected|estimated|normal|standard|total time; weeks; work|working day",
        "dias de trabalho; dias úteis; días laborables|hábiles; jours ouvrés; arbeitstage",
        "run|machine|process|processing hours|hrs|minutes|min|mins",
        "duración|duração|durée|dauer|durata|durasi|süre|длительность|продолжительность|工期|기간; tiempo|tempo|temps|zeit",
    ],
)
.hinted_by(&["durat", "likely", "time", "effort", "estimat", "hours", "days", "work", "week"]);
pub static EACH: Column = Column::new(
    "each",
    Kind::Length,
    &[
        "run|cycle|process|processing|machine| time|min|minutes|hours|hrs|sec|seconds| each",
        "run|cycle|process|processing|machine| time|min|minutes|hours|hrs|sec|seconds| per unit|piece|part|pc|item",
        "unit|piece time",
    ],
);
pub static QUANTITY: Column = Column::new(
    "quantity",
    Kind::Count,
    &[
        "order|job|lot|batch|planned|required|op|operation| quantity|qty",
        "lot|batch size; pieces|pcs; menge|cantidad|quantité|количество|数量",
    ],
)
.hinted_by(&["qty", "quantit", "количество"]);
pub static SETUP: Column = Column::new(
    "setup",
    Kind::Length,
    &["std|standard|planned| set up time|; changeover time|; rüstzeit"],
)
.hinted_by(&["setup", "changeover"]);

pub static NEEDS: Column = Column::new(
    "needs",
    Kind::List,
    &[
        "resources",
        "resource",
        "requires",
        "machine",
        "resource name; resourcing",
        "required|assigned|eligible|possible|primary| resource|machine #|name|required|needed|",
        "work center|centre|station|cell #|name|; wc|wrkctr|station|equipment #|",
        "recurso|ressource|risorse|máquina|maschine|arbeitsplatz|ресурсы|자원|资源|设备; nombres de los recursos; nomes dos recursos; noms ressources; ressourcennamen; названия ресурсов; 资源名称; рабочий центр",
    ],
)
.hinted_by(&["machine", "resourc", "workcent", "equipment"]);
/// People who are needed as well.
pub static WHO: Column = Column::new(
    "who",
    Kind::List,
    &[
        "assigned to; assignee; atribuído|atribuída|asignado|asignada|assigné|assegnato a; zugewiesen an|",
        "operator|worker|employee|technician|person|staff|team #|name|",
    ],
)
.hinted_by(&["actor", "member", "personnel", "operator", "technician"]);

pub static AFTER: Column = Column::new(
    "after",
    Kind::List,
    &[
        // Primavera's, which have the kinds and lags that its plain list lacks.
        "predecessor details",
        "predecessors",
        "predecessor",
        "depends on",
        "dependencies",
        "follows",
        "immediate|direct| predecessor|pred|preceding|previous|prerequisite task|activity|activities|operation|job| #|list|",
        "dependency|deps|precedence|preceded by|on|; blocked by",
        "predecesora|predecesor|predecessora|antecessores|dependencia|prédécesseur|antériorité|antécédent|vorgänger|предшественники|前置任务|紧前工作; 선행 작업",
    ],
)
.hinted_by(&["predec", "depend", "preced", "prereq"]);
pub static BEFORE: Column = Column::new(
    "before",
    Kind::List,
    &["successor details", "immediate| successor #|; sucesora|nachfolger; blocks"],
);
/// The steps of a job run in the order of these numbers.
pub static STEP: Column = Column::new(
    "step",
    Kind::Count,
    &[
        "operation|oper|op|opr|step|routing| seq|sequence #|; operation|oper|op|opr|step #|order|index|; номер операции"],
).shared();
pub static OUTLINE: Column = Column::new(
    "outline level",
    Kind::Text,
    &[
        "wbs|indent level; nivel de esquema; gliederungsebene",
        "outline #|; wbs #|; edt|eap|сдр; 개요 번호",
    ],
)
.shared();
pub static PARENT: Column = Column::new("parent", Kind::Name, &["parent task|activity| #|name|"]);

pub static RELEASE: Column = Column::new(
    "release",
    Kind::Moment,
    &[
        "release date",
        "release time",
        "earliest start",
        "not before",
        "ready|available date|time|from|at; start no earlier than",
        "arrival date|time|",
    ],
)
.hinted_by(&["release"]);
pub static DUE: Column = Column::new(
    "due",
    Kind::Moment,
    &[
        "due date",
        "due time",
        "due by",
        "order|job|task due date|; delivery|promised|promise|required|need|ship date|by",
    ],
)
.hinted_by(&["due"]);
pub static DEADLINE: Column = Column::new(
    "deadline",
    Kind::Moment,
    &["hard deadline", "latest end", "latest finish", "finish no later than"],
)
.hinted_by(&["deadline"]);
pub static PIN: Column =
    Column::new("pin", Kind::Moment, &["pinned", "pinned start", "fixed start", "must start on"]);
pub static WEIGHT: Column = Column::new("weight", Kind::Count, &[]);
pub static JOB: Column = Column::new(
    "job",
    Kind::Text,
    &[
        "order",
        "project",
        "job #",
        "work|production|prod|shop|sales|manufacturing| order #|; wo|mo #|; job|project name|#",
        "lot|batch|part|item|product #|",
    ],
);
pub static FAMILY: Column =
    Column::new("family", Kind::Text, &["product family", "setup family|group"]);
pub static PAUSE: Column =
    Column::new("pause", Kind::Name, &["pauses", "can pause", "interruptible"]);
pub static OPTIONAL: Column = Column::new("optional", Kind::Name, &[]);
pub static PRIORITY: Column = Column::new("priority", Kind::Name, &[]);

pub static REQUIRED_OF_TASKS: &[&Column] = &[&TASK, &DURATION];
pub static OPTIONAL_OF_TASKS: &[&Column] = &[
    &ID, &NAME, &NEEDS, &WHO, &AFTER, &BEFORE, &JOB, &STEP, &OUTLINE, &PARENT, &SETUP, &QUANTITY,
    &EACH, &RELEASE, &DUE, &DEADLINE, &PIN, &WEIGHT, &FAMILY, &PAUSE, &OPTIONAL, &PRIORITY,
];

pub static RESOURCE_NAME: Column = Column::new(
    "resource",
    Kind::Text,
    &[
        "resource name",
        "resource #",
        "machine",
        "person",
        "name",
        "machine #",
        "machine name",
        "work center|centre|station #|name|",
        "id",
        "code",
    ],
);
pub static CAPACITY: Column = Column::new(
    "capacity",
    Kind::Count,
    &[
        "units",
        "quantity",
        "count",
        "amount",
        "number",
        "max|maximum units; qty; available|availability|limit",
    ],
)
.hinted_by(&["capac"]);
pub static HOURS: Column =
    Column::new("hours", Kind::Name, &["working hours", "calendar", "shifts", "shift"]);
pub static SKILLS: Column = Column::new("skills", Kind::List, &["skill"]);

pub static ASSIGNED_TASK: Column =
    Column::new("task", Kind::Text, &["task|activity #", "task|activity name|"]);
pub static RESOURCE: Column = Column::new(
    "resource",
    Kind::Text,
    &["resources", "resource name|#", "machine", "person", "who"],
);
pub static UNITS: Column = Column::new("units", Kind::Count, &["amount|quantity|qty|demand"]);

pub static FROM: Column =
    Column::new("from", Kind::Moment, &["start", "date", "start date|time", "first day"]);
pub static TO: Column =
    Column::new("to", Kind::Moment, &["end", "until", "end date|time; finish", "last day"]);
pub static REASON: Column =
    Column::new("reason", Kind::Text, &["note", "why", "holiday", "description"]);

pub static TIME: Column = Column::new(
    "time",
    Kind::Length,
    &["duration", "setup", "setup|changeover time", "minutes", "hours"],
);
pub static FROM_FAMILY: Column =
    Column::new("from", Kind::Text, &["from family"]).hinted_by(&["from", "prev"]);
pub static TO_FAMILY: Column =
    Column::new("to", Kind::Text, &["to family"]).hinted_by(&["to", "next"]);

pub static START: Column = Column::new("start", Kind::Text, &[]);
pub static END: Column = Column::new("end", Kind::Text, &["finish"]);

/// The end as we wrote it, which shows whether the other was edited.
pub static PLANNED_END: Column = Column::new("planned end", Kind::Text, &[]);
pub static NOTE: Column = Column::new("note", Kind::Text, &[]);
/// These are read only to be compared with the tasks' own.
pub static SHOWN_DUE: Column = Column::new("due", Kind::Text, &[]);
pub static SHOWN_JOB: Column = Column::new("job", Kind::Text, &[]);
