//! Exams into periods, so that no student has a clash and every period has enough seats.
//!
//!     cargo run --example exams

use std::error::Error;

use csp::{Model, all_different, max, sum};

const EXAMS: [&str; 7] =
    ["Algebra", "Biology", "Chemistry", "Drama", "English", "French", "Geography"];
const PERIODS: i64 = 6;
const SEATS: i64 = 90;

/// How many students take each combination of exams.
const GROUPS: [(i64, &[&str]); 6] = [
    (30, &["Algebra", "Biology", "Chemistry"]),
    (25, &["Algebra", "English"]),
    (20, &["Drama", "English", "French"]),
    (15, &["Biology", "Geography"]),
    (10, &["French", "Geography", "English"]),
    (20, &["Chemistry", "Geography"]),
];

fn students(exam: &str) -> i64 {
    GROUPS.iter().filter(|(_, taken)| taken.contains(&exam)).map(|(size, _)| size).sum()
}

fn timetable() -> Result<String, Box<dyn Error>> {
    let mut model = Model::new();
    let periods = model.ints(EXAMS.len(), 1..=PERIODS);
    let exams = || EXAMS.into_iter().zip(&periods);

    // The exams of any one student are in different periods.
    for (_, taken) in GROUPS {
        let own = exams().filter(|(exam, _)| taken.contains(exam));
        model.require(all_different(own.map(|(_, period)| period)));
    }
    // A condition counts as 1 when it holds, so this sums the students in each period.
    for p in 1..=PERIODS {
        model.require(sum(exams().map(|(exam, period)| students(exam) * period.eq(p))).le(SEATS));
    }
    model.minimise(max(&periods));

    let outcome = model.solver().solve()?;
    let solution = outcome.solution.ok_or("there is no timetable")?;
    let mut text = format!("{:?}\n", outcome.status);
    for p in 1..=solution.value(max(&periods)) {
        let held = exams().filter(|&(_, &period)| solution[period] == p);
        let names: Vec<&str> = held.map(|(exam, _)| exam).collect();
        let seats: i64 = names.iter().map(|exam| students(exam)).sum();
        text += &format!("Period {p}: {} ({seats} of {SEATS} seats)\n", names.join(", "));
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", timetable()?);
    Ok(())
}

#[test]
fn prints_the_shortest_timetable() {
    insta::assert_snapshot!(timetable().unwrap());
}
