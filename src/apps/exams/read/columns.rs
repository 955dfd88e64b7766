//! The columns of an exam session's tables, and the headings that exports give them.

use crate::io::table::{Column, Kind, Vocabulary};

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

pub static ONE_STUDENT: Column = Column::new("student", Kind::Name, STUDENT_HEADINGS);
pub static EXTRA_TIME: Column = Column::new("extra time", Kind::Allowance, EXTRA_TIME_HEADINGS)
    .hinted_by(&["extratime", "extension"]);

pub static RULE: Column = Column::new("rule", Kind::Text, &["constraint", "type"]);
pub static VALUE: Column = Column::new("value", Kind::Text, &["other", "target"]);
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
