use fastrand::Rng;

use super::*;

const SAMPLE: &str = include_str!("../roster.txt");

/// It has one optimal roster.
const TINY: &str = "days 3\nstaff A 2\nstaff B 2\nstaff C 2\nshift day 1\nshift night 1 1 0\n\
    forbid night day\noff A 3\noff C 1\nwants A 1-2 night\nwants B 3\nwants C 1\n";

/// Many rosters are optimal, so only the cost is fixed.
#[test]
fn sample() {
    insta::assert_snapshot!(report(SAMPLE).unwrap().lines().next().unwrap());
}

#[test]
fn prints_the_roster() {
    insta::assert_snapshot!(report(TINY).unwrap());
}

#[test]
fn reads_files_as_they_are_typed() {
    let typed = TINY.replace("staff", "\n Staff").replace("off A", "OFF a").replace("1 1", "1, 1,");
    let typed = typed.replace(' ', "\t").replace('\n', " # a note\r\n");
    assert_eq!(report(&format!("\u{feff}{typed}")).unwrap(), report(TINY).unwrap());
}

/// Each has one minimal conflict.
#[test]
fn explains_shortages() {
    let texts = [
        "days 5\nstaff A 2\nstaff B 2\nshift exam 1",
        "days 2\nstaff A 9\nstaff B 9\nstaff C 9\nshift early 1\nshift late 1 2\noff B 1-2",
        "days 2\nstaff A 9\nshift early 0 1\nshift night 1 0\nforbid night early",
        "days 3\nstaff A 9\nshift exam 1\nmost-in-a-row 2",
        "days 1\nstaff A 9\nshift exam 2",
    ];
    insta::assert_snapshot!(texts.map(|text| report(text).unwrap()).join("\n"));
}

#[test]
fn bad_files_are_refused() {
    let lines = [
        "days 3",
        "staff a 1",
        "staff Nurse 1 5",
        "staff B -1",
        "shift late 1 2",
        "shift late",
        "forbid early late",
        "most-in-a-row 0",
        "off B 1",
        "off A 0",
        "off A 3-2",
        "wants A 99999999999999999999",
        "avoids A",
        "nurse B 1",
    ];
    let texts = lines.map(|line| format!("days 3\nstaff A 3\nshift early 1\n{line}"));
    let texts = texts.iter().map(String::as_str).chain(["", "staff A 1", "shift early 1"]);
    let faults = Vec::from_iter(texts.map(|text| report(text).unwrap_err().to_string()));
    insta::assert_snapshot!(faults.join("\n"));
}

fn random_ward(rng: &mut Rng) -> Ward {
    let mut text = format!("days 3\nmost-in-a-row {}\n", rng.u8(1..=4));
    for shift in ["x", "y"] {
        text += &format!("shift {shift} {} 1 {}\n", rng.u8(..2), rng.u8(..2));
    }
    for name in ["A", "B", "C"] {
        text += &format!("staff {name} {}\n", rng.u8(1..=3));
    }
    for _ in 0..rng.u8(..8) {
        let name = rng.char('A'..='C');
        let day = rng.u8(1..=3);
        let shift = rng.char('x'..='y');
        text += &match rng.u8(..6) {
            0 => format!("off {name} {day}\n"),
            1 => format!("forbid {shift} {}\n", rng.char('x'..='y')),
            2 => format!("wants {name} {day}\n"),
            3 => format!("wants {name} {day} {shift}\n"),
            4 => format!("avoids {name} {day}\n"),
            _ => format!("avoids {name} {day} {shift}\n"),
        };
    }
    Ward::read(&text).unwrap()
}

/// The least cost of any way to go on from this cell of the roster.
fn least_cost(ward: &Ward, roster: &mut Roster, cell: usize) -> Option<i64> {
    let person = cell / ward.days;
    if person == ward.staff.len() {
        return check(ward, roster);
    }
    let cost_with = |shift| {
        roster[person][cell % ward.days] = shift;
        least_cost(ward, roster, cell + 1)
    };
    (0..ward.shifts.len()).map(Some).chain([None]).filter_map(cost_with).min()
}

#[test]
fn agrees_with_brute_force() {
    for seed in 0..100 {
        let ward = random_ward(&mut Rng::with_seed(seed));
        let cost = match solve(&ward).unwrap() {
            Answer::Roster(status, roster) => {
                assert_eq!(status, Status::Optimal, "seed {seed}");
                Some(check(&ward, &roster).expect("it keeps the rules"))
            }
            Answer::Shortage { .. } => None,
        };
        let mut roster = vec![vec![None; ward.days]; ward.staff.len()];
        assert_eq!(cost, least_cost(&ward, &mut roster, 0), "seed {seed}");
    }
}
