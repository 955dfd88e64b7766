//! Random enrolments, written in random layouts and spellings, are read back as they were.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::io::table::Request;
use crate::io::table::disguise::{Draft, pick, read_with_offers};
use crate::seeds;

const SUBJECTS: [&str; 3] = ["MATH", "ENGL", "BIO"];
const NAMES: [&str; 6] = ["Ann Lee", "José Gil", "Roy, Bo", "Cy Dunn", "Di Fox", "Eve O'Hara"];

struct Session {
    students: Vec<String>,
    exams: Vec<String>,
    /// By student.
    taken: Vec<Vec<usize>>,
}

impl Session {
    /// The first student takes two exams, and each exam is taken.
    fn random(rng: &mut Rng) -> Self {
        let style = rng.u8(..3);
        let identifier = |number: usize| match style {
            0 => format!("S{}", 3 * number + 10),
            1 => format!("{:06}", 7 * number + 120),
            _ => format!("22B{:03}", 2 * number + 1),
        };
        let students: Vec<String> = (0..rng.usize(4..40)).map(identifier).collect();
        let code = |exam: usize| format!("{} {}", SUBJECTS[exam % 3], 101 + exam / 3);
        let exams: Vec<String> = (0..rng.usize(4..10)).map(code).collect();
        let mut taken = vec![BTreeSet::new(); students.len()];
        taken[0].extend([0, 1]);
        for exam in 0..exams.len() {
            taken[rng.usize(..students.len())].insert(exam);
        }
        for own in &mut taken {
            own.extend((0..rng.usize(1..5)).map(|_| rng.usize(..exams.len())));
        }
        Session { students, exams, taken: taken.into_iter().map(Vec::from_iter).collect() }
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        let own = |student: usize| self.taken[student].iter().map(move |&exam| (student, exam));
        (0..self.students.len()).flat_map(own).collect()
    }

    fn class(&self, exam: usize) -> Vec<&str> {
        let own = self.pairs().into_iter().filter(|pair| pair.1 == exam);
        own.map(|pair| self.students[pair.0].as_str()).collect()
    }

    /// Beside the identifiers, perhaps a running number and names that students share.
    fn add_students(&self, rng: &mut Rng, draft: &mut Draft, students: &[usize]) {
        if rng.bool() {
            draft.add(rng, &["S.No", "#", "Row"], (1..=students.len()).map(|row| row.to_string()));
        }
        let headings =
            ["student", "Student ID", "Roll No", "Matric Number", "Candidate No", "EMPLID"];
        draft.add(rng, &headings, students.iter().map(|&student| self.students[student].clone()));
        if rng.bool() {
            let names = students.iter().map(|&student| NAMES[student % NAMES.len()].to_owned());
            draft.add(rng, &["Name", "Student Name"], names);
        }
    }

    fn as_pairs(&self, rng: &mut Rng) -> Draft {
        let mut pairs = self.pairs();
        rng.shuffle(&mut pairs);
        let has_status = rng.u8(..4) == 0;
        let sound = pairs.len();
        if has_status {
            pairs.extend((0..3).map(|exam| (rng.usize(..self.students.len()), exam)));
        }
        let mut draft = Draft::default();
        self.add_students(rng, &mut draft, &Vec::from_iter(pairs.iter().map(|pair| pair.0)));
        let codes = || pairs.iter().map(|pair| self.exams[pair.1].as_str());
        if rng.bool() {
            let halves = || codes().map(|code| code.split_once(' ').unwrap());
            draft.add(rng, &["Subject", "Subj Code"], halves().map(|half| half.0.to_owned()));
            let headings = ["Course Number", "Catalog Nbr", "Course"];
            draft.add(rng, &headings, halves().map(|half| half.1.to_owned()));
        } else {
            draft.add(rng, &["exam", "Module Code", "Course", "Paper"], codes().map(str::to_owned));
        }
        if rng.bool() {
            let titles =
                pairs.iter().map(|pair| ["Law, Ethics and Society", "Algebra"][pair.1 % 2]);
            draft.add(rng, &["Course Title", "Module Name"], titles.map(str::to_owned));
        }
        if has_status {
            let status = |row| if row < sound { "Registered" } else { "Dropped" }.to_owned();
            draft.add(rng, &["Status", "Reg Status"], (0..pairs.len()).map(status));
        }
        draft.add_harmless_columns(rng);
        rng.shuffle(&mut draft.0);
        draft
    }

    fn with_a_row_each(&self, rng: &mut Rng) -> Draft {
        let mut draft = Draft::default();
        self.add_students(rng, &mut draft, &Vec::from_iter(0..self.students.len()));
        draft
    }

    fn as_lists(&self, rng: &mut Rng) -> Draft {
        let mut draft = self.with_a_row_each(rng);
        let joint = pick(rng, &[", ", ";", "; ", " | ", "\n"]);
        let list = |own: &Vec<usize>| {
            Vec::from_iter(own.iter().map(|&exam| &*self.exams[exam])).join(joint)
        };
        draft.add(rng, &["Exams", "Courses", "Modules"], self.taken.iter().map(list));
        draft.add_harmless_columns(rng);
        draft
    }

    fn as_numbered_columns(&self, rng: &mut Rng) -> Draft {
        let mut draft = self.with_a_row_each(rng);
        let stem = pick(rng, &["Exam ", "subject_", "Course", "Option "]);
        for place in 0..self.taken.iter().map(Vec::len).max().unwrap() {
            let cell = |own: &Vec<usize>| {
                own.get(place).map_or(String::new(), |&exam| self.exams[exam].clone())
            };
            draft.add_exactly(&format!("{stem}{}", place + 1), self.taken.iter().map(cell));
        }
        draft.add_harmless_columns(rng);
        draft
    }

    fn as_ticks(&self, rng: &mut Rng) -> Draft {
        let mut draft = self.with_a_row_each(rng);
        let marks = [["", "x"], ["0", "1"], ["No", "Yes"], ["", "1"]][rng.usize(..4)];
        for (exam, code) in self.exams.iter().enumerate() {
            let mark = |own: &Vec<usize>| marks[usize::from(own.contains(&exam))].to_owned();
            draft.add_exactly(code, self.taken.iter().map(mark));
        }
        draft.add_harmless_columns(rng);
        draft
    }

    fn as_class_rows(&self, rng: &mut Rng) -> Draft {
        let mut draft = Draft::default();
        draft.add(rng, &["Exam", "Course Code"], self.exams.iter().cloned());
        let joint = pick(rng, &[", ", ";"]);
        let classes = (0..self.exams.len()).map(|exam| self.class(exam).join(joint));
        draft.add(rng, &["Students", "Roll Nos"], classes);
        draft
    }

    fn as_class_columns(&self) -> Draft {
        let mut draft = Draft::default();
        for (exam, code) in self.exams.iter().enumerate() {
            let class = self.class(exam).into_iter().chain(std::iter::repeat(""));
            draft.add_exactly(code, class.take(self.students.len()).map(str::to_owned));
        }
        draft
    }
}

/// The same columns, with the rows in two files.
fn halves(draft: &Draft) -> [Draft; 2] {
    let middle = 1 + draft.row_count() / 2;
    let first = draft.0.iter().map(|column| column[..middle].to_vec());
    let second = draft.0.iter().map(|column| [&column[..1], &column[middle..]].concat());
    [Draft(first.collect()), Draft(second.collect())]
}

/// Returns whether a question was asked that the layout does not call for.
fn write_and_read(seed: u64) -> bool {
    let rng = &mut Rng::with_seed(seed);
    let session = Session::random(rng);
    let layout = rng.u8(..8);
    let draft = match layout {
        0..=2 => session.as_pairs(rng),
        3 => session.as_lists(rng),
        4 => session.as_numbered_columns(rng),
        5 => session.as_ticks(rng),
        6 => session.as_class_rows(rng),
        _ => session.as_class_columns(),
    };
    let folder = tempfile::tempdir().unwrap();
    let path = if layout == 0 && draft.row_count() > 40 {
        for (half, faculty) in halves(&draft).iter().zip(["arts", "science"]) {
            half.save(rng, folder.path(), faculty);
        }
        folder.path().to_owned()
    } else {
        draft.save(rng, folder.path(), "export")
    };
    let (read, was_asked) =
        read_with_offers(|choices| super::read(&Request::of_path(&path), choices))
            .unwrap_or_else(|error| panic!("seed {seed}: {error:#}\n{draft:?}"));
    let problem = &read.problem;
    let mut found = BTreeSet::new();
    for student in &problem.students {
        let exams = student.exams.iter().map(|&exam| &problem.exams[exam as usize].name);
        found.extend(exams.map(|exam| (&student.name, exam)));
    }
    let named =
        |(student, exam): (usize, usize)| (&session.students[student], &session.exams[exam]);
    let expected = BTreeSet::from_iter(session.pairs().into_iter().map(named));
    assert_eq!(found, expected, "seed {seed}: {:?}\n{draft:?}", read.book.account.lines());
    let has_status = draft.0.iter().flatten().any(|cell| cell == "Dropped");
    was_asked && !has_status && layout != 7
}

#[test]
fn every_layout_gives_the_same_enrolments() {
    let questions = seeds(400).filter(|&seed| write_and_read(seed)).count();
    assert!(questions <= seeds(400).count() / 50, "{questions} needless questions");
}
