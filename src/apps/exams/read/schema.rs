//! The tables of an exam session, and the headings that exports give their columns.

use anyhow::Result;

use super::{exam_keys, layout};
use crate::io::table::write::MAX_SHEET_ROWS;
use crate::io::table::{Caution, Column, Kind, SETTINGS, Schema, Table, Vocabulary};

pub static ALL: [&Schema; 8] =
    [&ENROLMENTS, &EXAMS, &PERIODS, &ROOMS, &STUDENTS, &RULES, &SETTINGS, &TIMETABLE];

/// Tables that would change the answer, but are not read.
pub static UNREAD_TABLES: Vocabulary = Vocabulary::new(&["sitting|arrangement|accommodation"]);

/// Facts about a student or an enrolment that are neither exams nor keys.
pub static BESIDE_THE_POINT: Vocabulary = Vocabulary::new(&[
    "academic|study| term|semester|sem|year|level|session|stage #|",
    "note|comment|remark; total|count|sum; credit|unit hours|; grade|mark|score|gpa; date",
    "gender|sex|age|dob|phone|mobile|address|paid|photo|campus|section|batch; fee paid|",
    "first|last|given|family|middle|full|student| name; surname|forename; e mail address|",
    "s|sl|sr|serial|row no|number; no|index|stt; class|form|group|cohort|programme|program|branch",
]);

/// Identifiers come before names, and `student_keys` tells the two apart.
const STUDENT_HEADINGS: &[&str] = &[
    "student|stud|stu|std #",
    "student; enrolled|registered student; student list",
    "candidate #|; cand #; pupil|learner #|",
    "roll|rol|matric|matriculation|mat #|; hall ticket #|; ht #; index|seat #",
    "reg|regn|regd|register|registration|adm|admn|admission|enrol|enroll|enrolment|enrollment #",
    // Banner, PeopleSoft, SITS and school systems.
    "spriden|banner|campus|empl|net|person|school|university|user #; pidm|emplid|sid|uin|usn|prn|nim|npm|nis; spr|scj #; upn|uln|uci",
    "matrikel nummer|nr|; matrícula|matricule|matricola|legajo|carné; öğrenci no|numarası; mã sv; mssv; mã số| sinh viên; 学号|學號|학번|学籍番号; رقم الطالب; شماره دانشجویی",
    "id; id #",
    "email|mail; student| e mail address|; user name; login",
    "student|candidate|pupil|learner|full name; name of the| student|candidate",
    "name; alumno|aluno|estudiante|étudiant|élève|studente|öğrenci|schüler|студент; الطالب; 姓名|学生",
];
pub static STUDENT: Column =
    Column::new("student", Kind::List, STUDENT_HEADINGS).hinted_by(&["stud", "roll", "matric"]);

/// Codes come before titles, and a section is the last resort.
const EXAM_HEADINGS: &[&str] = &[
    "exam|examination code",
    "exam|examination #|",
    "module|mod code",
    "module|mod #",
    "module",
    "course|crs|crse code",
    "course id",
    "course",
    "paper code|id",
    "paper",
    "subject|subj|sub code|id",
    "subject",
    "unit code|id",
    "code",
    "exam|module|course|subject|sub|paper|unit name|title; name of the| exam|course|subject|paper",
    "enrolled|registered|selected|chosen course|subject|module|exam; course|subject|module|exam taken|enrolled|registered|list; unit|subj",
    "mã hp|mh|môn; mã môn học; mã học phần; ders kodu|; kode mk|matakuliah; asignatura|materia|disciplina|matière|fach|prüfung|modul|дисциплина|предмет; المادة|المقرر; 课程|科目 号|代码|编号|名称|",
    "crn; class #; section #",
];
pub static EXAM: Column = Column::new("exam", Kind::List, EXAM_HEADINGS)
    .hinted_by(&["exam", "course", "subj", "modul", "paper"]);
/// Where a row is about one exam.
pub static ONE_EXAM: Column = Column::new("exam", Kind::Text, EXAM_HEADINGS);

/// The columns of a matrix, each headed by an exam or a student.
pub static TICKS: Column = Column::new("ticks", Kind::List, &[]);
/// Columns that each list the students of the exam at their head.
pub static CLASS_LISTS: Column = Column::new("class lists", Kind::List, &[]);

const EXTRA_TIME_HEADINGS: &[&str] = &[
    "extra|additional|extended time percent|allowance|; extra percent|minutes|",
    "time allowance|extension|multiplier",
];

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

/// These matter only where periods have a length or a time.
pub static LENGTHS_IN_ENROLMENTS: [(Vocabulary, &str); 2] = [
    (Vocabulary::new(EXTRA_TIME_HEADINGS), "students"),
    (Vocabulary::new(&["exam| duration|length|minutes"]), "exams"),
];

pub static MINUTES: Column = Column::new(
    "minutes",
    Kind::Length,
    &["exam|paper|period|slot| duration", "exam| length", "mins", "hours", "dauer|durée|duración"],
)
.hinted_by(&["durat"]);
pub static TITLE: Column = Column::new(
    "title",
    Kind::Text,
    &[
        "exam|module|course|subject|paper title",
        "name",
        "exam|module|course|subject|sub name",
        "description",
    ],
);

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

pub static PERIOD: Column = Column::new(
    "period",
    Kind::Text,
    &["period #", "period name", "time| slot #|name|", "session #|name|", "id|name"],
);
pub static DATE: Column =
    Column::new("date", Kind::Date, &["exam date", "day; fecha|datum|data"]).shared();
pub static START: Column =
    Column::new("start", Kind::Time, &["start|begin time|; starts|begins at|", "time", "from"]);
pub static END: Column =
    Column::new("end", Kind::Time, &["end|finish time|; ends at|", "to|until"]);
pub static PENALTY: Column = Column::new("penalty", Kind::Count, &["cost"]);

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

pub static ROOM: Column = Column::new(
    "room",
    Kind::Text,
    &[
        "room #",
        "room name",
        "exam|class|lecture| venue|hall|room",
        "exam|class|lecture| venue|hall|room #",
        "exam|class|lecture| venue|hall|room name",
        "location #|name|; auditorium|lab|facility #|name|",
        "raum|salle|sala|aula|salón|ruang|ruangan|аудитория|教室|考场; mã| phòng thi|; derslik kodu|",
        "name",
        "id|code|no|number",
    ],
)
.hinted_by(&["room", "hall", "venue"]);
pub static SEATS: Column = Column::new(
    "seats",
    Kind::Count,
    &[
        "exam|examination capacity|cap|seat|size; capacity|seats for|in| exam; sınav kapasitesi",
        "room|hall|venue|seat|seating|total|max|maximum| capacity|cap; no|number|total|max of| seat",
        "room| size",
        "places|desks; kapazität|plätze|capacité|capacidad|capacidade|kapasite|kapasitas|вместимость|容量|座位数; sức chứa",
    ],
)
.hinted_by(&["capac", "seat"]);
pub static ROWS: Column = Column::new("rows", Kind::Count, &["no|num|number|total| of| row"]);
pub static PER_ROW: Column =
    Column::new("per row", Kind::Count, &["no|num|number|total| of| col|column; seats per row"]);
pub static GROUP: Column = Column::new("group", Kind::Name, &["seating group"]);
pub static UNAVAILABLE: Column =
    Column::new("unavailable", Kind::List, &["unavailable period; not available", "closed"])
        .hinted_by(&["unavail"]);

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

pub static ONE_STUDENT: Column = Column::new("student", Kind::Name, STUDENT_HEADINGS);
pub static EXTRA_TIME: Column = Column::new("extra time", Kind::Allowance, EXTRA_TIME_HEADINGS)
    .hinted_by(&["extratime", "extension"]);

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

pub static RULE: Column = Column::new("rule", Kind::Text, &["constraint", "type"]);
pub static VALUE: Column = Column::new("value", Kind::Text, &["other", "target"]);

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
pub static ROOM_IF_ANY: Column =
    Column::new("room", Kind::Text, &["room #|name", "venue|hall|location"]);
pub static SEATS_TAKEN: Column = Column::new("seats", Kind::Count, &["capacity", "size|places"]);
pub static NAMES: Column =
    Column::new("students", Kind::Text, &["student; students for staff only"]);
pub static LENGTH_SHOWN: Column = Column::new("minutes", Kind::Length, &[]);
pub static END_SHOWN: Column = Column::new("end", Kind::Time, &[]);
pub static TITLE_SHOWN: Column = Column::new("title", Kind::Text, &[]);
pub static CAPACITY: Column = Column::new("capacity", Kind::Count, &[]);
pub static STAMP: Column = Column::new("stamp", Kind::Text, &[]);

/// With dates, a timetable needs no column of periods.
fn let_times_name_periods(table: &mut Table) -> Result<()> {
    table.bind_by_heading(&PERIOD)?;
    if !table.has(&PERIOD) && !table.candidates(&DATE).is_empty() {
        table.rule_out(&PERIOD);
    }
    Ok(())
}
