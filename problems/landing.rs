//! Lands aircraft as near to their target times as their separations allow.
//!
//!     cargo run --release --example landing [FILE] [RUNWAYS]
//!
//! The format is the OR-Library's (Beasley and others, 2000): the number of planes and a freeze
//! time; then for each plane its appearance, earliest, target and latest time, its costs per unit of
//! time early and late, and the time that must pass before each other plane lands behind it.

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use csp::{Model, Status, max, sum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_PLANES: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Plane {
    earliest: i64,
    target: i64,
    latest: i64,
    /// In hundredths.
    early_cost: i64,
    late_cost: i64,
    separations: Vec<i64>,
}

struct Landing {
    time: i64,
    runway: i64,
}

/// The cheapest landings that are found in time, and what is proved of them.
fn solve(planes: &[Plane], runways: i64) -> Result<(Status, Vec<Landing>)> {
    let mut model = Model::new();
    let time = Vec::from_iter(planes.iter().map(|plane| model.int(plane.earliest..=plane.latest)));
    // Runways are alike, so the first plane may as well take the first, and so on.
    let runway = Vec::from_iter((1..=planes.len() as i64).map(|n| model.int(1..=runways.min(n))));

    let follows = |a: usize, b: usize| time[b].ge(time[a] + planes[a].separations[b]);
    for b in 0..planes.len() {
        for a in 0..b {
            model.require(runway[a].ne(runway[b]) | follows(a, b) | follows(b, a));
        }
    }
    model.minimise(sum(planes.iter().zip(&time).map(|(plane, time)| {
        plane.early_cost * max([plane.target - time, 0.into()])
            + plane.late_cost * max([time - plane.target, 0.into()])
    })));

    let outcome = model.solver().time_limit(TIME_LIMIT).solve()?;
    let solution = outcome.solution.ok_or(format!("no landings: {:?}", outcome.status))?;
    let landing = |(&time, &runway)| Landing { time: solution[time], runway: solution[runway] };
    Ok((outcome.status, time.iter().zip(&runway).map(landing).collect()))
}

/// The cost of the landings, if they break no rule. This knows nothing of the model.
fn check(planes: &[Plane], landings: &[Landing]) -> Option<i64> {
    let mut cost = 0;
    for (a, (plane, first)) in planes.iter().zip(landings).enumerate() {
        let clashes = |(b, second): (usize, &Landing)| {
            let gap = second.time - first.time;
            let is_near = -planes[b].separations[a] < gap && gap < plane.separations[b];
            a != b && first.runway == second.runway && is_near
        };
        let is_in_window = (plane.earliest..=plane.latest).contains(&first.time);
        if !is_in_window || landings.iter().enumerate().any(clashes) {
            return None;
        }
        let rate = if first.time < plane.target { plane.early_cost } else { plane.late_cost };
        cost += rate * (first.time - plane.target).abs();
    }
    Some(cost)
}

pub fn read(text: &str) -> Result<Vec<Plane>> {
    let hundredths = |word: &str| match word.parse::<f64>() {
        Ok(number @ 0.0..=1e6) => Ok((number * 100.0).round() as i64),
        _ => Err(format!("{word:?} is not a number from 0 to a million")),
    };
    let numbers =
        text.split_whitespace().map(hundredths).collect::<std::result::Result<Vec<_>, _>>()?;
    let count = numbers.first().ok_or("the file is empty")? / 100;
    let (count, width) = (count as usize, count as usize + 6);
    if count > MAX_PLANES || numbers.len() != 2 + count * width {
        return Err(format!("expected up to {MAX_PLANES} planes, each with {width} numbers").into());
    }
    let plane = |row: &[i64]| {
        if row[..4].iter().chain(&row[6..]).any(|time| time % 100 != 0) {
            return Err("times must be whole numbers".into());
        }
        let [earliest, target, latest] = [1, 2, 3].map(|field| row[field] / 100);
        let separations = row[6..].iter().map(|time| time / 100).collect();
        Ok(Plane { earliest, target, latest, early_cost: row[4], late_cost: row[5], separations })
    };
    numbers[2..].chunks(width).map(plane).collect()
}

fn report(text: &str, runways: i64) -> Result<String> {
    let planes = read(text)?;
    let (status, landings) = solve(&planes, runways)?;
    let cost = check(&planes, &landings).ok_or("the landings break a rule")?;
    let mut report =
        format!("{status:?}: cost {}\nplane  runway  time  late\n", cost as f64 / 100.0);
    let mut order = Vec::from_iter(landings.iter().enumerate());
    order.sort_by_key(|(_, landing)| landing.time);
    for (plane, Landing { time, runway }) in order {
        let late = time - planes[plane].target;
        report += &format!("{:5}  {runway:6}  {time:4}  {late:4}\n", plane + 1);
    }
    Ok(report)
}

fn main() -> Result<()> {
    let text =
        env::args().nth(1).map_or(Ok(include_str!("landing.txt").into()), fs::read_to_string)?;
    let runways = env::args().nth(2).map_or(Ok(1), |runways| runways.parse())?;
    print!("{}", report(&text, runways)?);
    Ok(())
}

#[cfg(test)]
#[path = "tests/landing.rs"]
mod tests;
