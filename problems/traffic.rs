//! Times the lights of a junction: the shortest cycle that gives every movement its green.
//!
//!     cargo run --release --example traffic [FILE]
//!
//! `traffic.txt` shows the format.

use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use csp::{Model, Status, all_of, sum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MAX_MOVEMENTS: usize = 100;
const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Junction {
    /// Each with its least seconds of green.
    movements: Vec<(String, i64)>,
    conflicts: Vec<Conflict>,
}

/// Two movements that must not be green together.
struct Conflict {
    pair: [usize; 2],
    /// For each of them, the seconds from the end of its green to the start of the other's.
    clearances: [i64; 2],
}

struct Plan {
    cycle: i64,
    /// When each movement's green starts, and how long it lasts. It may run into the next cycle.
    greens: Vec<(i64, i64)>,
}

fn solve(Junction { movements, conflicts }: &Junction) -> Result<(Status, Plan)> {
    let mut model = Model::new();
    let slowest = conflicts.iter().flat_map(|conflict| conflict.clearances).max().unwrap_or(0);
    let longest = movements.iter().map(|(_, least)| least + slowest).sum();
    let cycle = model.int(1..=longest);
    let start = model.ints(movements.len(), 0..longest);
    let green = Vec::from_iter(movements.iter().map(|&(_, least)| model.int(least..=longest)));

    // A cycle can be read from any point, so let the first movement begin it.
    model.require(start[0].eq(0));
    model.require(all_of(start.iter().zip(&green).map(|(s, g)| s.lt(cycle) & g.le(cycle))));
    for &Conflict { pair: [a, b], clearances } in conflicts {
        let clear = [start[a] + green[a] + clearances[0], start[b] + green[b] + clearances[1]];
        // Whichever comes second must be clear before the first comes round again.
        let a_first = clear[0].le(start[b]) & clear[1].le(start[a] + cycle);
        let b_first = clear[1].le(start[a]) & clear[0].le(start[b] + cycle);
        model.require(a_first | b_first);
    }
    model.minimise(cycle);
    let outcome = model.solver().time_limit(TIME_LIMIT).solve()?;
    let shortest = outcome.solution.ok_or("no plan was found in time")?;

    // With the cycle and the starts settled, spare seconds go to longer greens.
    model.require(all_of(start.iter().chain([&cycle]).map(|&time| time.eq(shortest[time]))));
    model.maximise(sum(&green));
    let best = model.solver().solve()?.solution.ok_or("the plan was lost")?;
    let greens = start.iter().zip(&green).map(|(&start, &green)| (best[start], best[green]));
    Ok((outcome.status, Plan { cycle: best[cycle], greens: greens.collect() }))
}

impl Plan {
    fn is_green(&self, movement: usize, second: i64) -> bool {
        let (start, length) = self.greens[movement];
        (second - start).rem_euclid(self.cycle) < length
    }

    /// Watches the lights second by second. This knows nothing of the model.
    fn is_safe(&self, Junction { movements, conflicts }: &Junction) -> bool {
        let greens = |movement| (0..self.cycle).filter(move |&now| self.is_green(movement, now));
        let waits = |a, b, clearance| {
            greens(a).all(|now| (now..=now + clearance).all(|then| !self.is_green(b, then)))
        };
        (0..movements.len()).all(|m| greens(m).count() as i64 >= movements[m].1)
            && conflicts.iter().all(|&Conflict { pair: [a, b], clearances }| {
                waits(a, b, clearances[0]) && waits(b, a, clearances[1])
            })
    }

    fn diagram(&self, junction: &Junction) -> String {
        let width = junction.movements.iter().map(|m| m.0.chars().count()).max().unwrap_or(0);
        let scale =
            String::from_iter((0..self.cycle).step_by(10).map(|time| format!("{time:<10}")));
        let mut text = format!("{:width$} {}\n", "", scale.trim_end());
        for (movement, (name, _)) in junction.movements.iter().enumerate() {
            let light = |second| if self.is_green(movement, second) { '█' } else { '·' };
            let (lights, green) =
                (String::from_iter((0..self.cycle).map(light)), self.greens[movement]);
            text += &format!("{name:width$} {lights} {:2} s from {}\n", green.1, green.0);
        }
        text
    }
}

impl Junction {
    fn add(&mut self, words: &[&str]) -> Result<()> {
        let seconds =
            |word: &str| word.parse::<u8>().map(i64::from).or(Err("expected 0 to 255 seconds"));
        let find = |name| self.movements.iter().position(|movement| movement.0 == name);
        let known = |name| find(name).ok_or(format!("there is no movement {name}"));
        match *words {
            [] => {}
            ["movement", name, _] if find(name).is_some() => Err("this is listed twice")?,
            ["movement", ..] if self.movements.len() == MAX_MOVEMENTS => Err("too many movements")?,
            ["movement", name, least] => self.movements.push((name.into(), seconds(least)?.max(1))),
            ["conflict", a, b, after_a, after_b] if a != b => self.conflicts.push(Conflict {
                pair: [known(a)?, known(b)?],
                clearances: [seconds(after_a)?, seconds(after_b)?],
            }),
            _ => Err("expected `movement NAME SECONDS` or `conflict NAME OTHER SECONDS SECONDS`")?,
        }
        Ok(())
    }

    pub fn read(text: &str) -> Result<Self> {
        let mut junction = Junction::default();
        for (number, line) in (1..).zip(text.lines()) {
            let words = Vec::from_iter(line.split_whitespace().take_while(|w| !w.starts_with('#')));
            junction.add(&words).map_err(|fault| format!("line {number}: {fault}"))?;
        }
        junction.movements.first().ok_or("there is no movement")?;
        Ok(junction)
    }
}

fn report(text: &str) -> Result<String> {
    let junction = Junction::read(text)?;
    let (status, plan) = solve(&junction)?;
    plan.is_safe(&junction).then_some(()).ok_or("the plan is not safe")?;
    Ok(format!("{status:?}: a cycle of {} s\n{}", plan.cycle, plan.diagram(&junction)))
}

fn main() -> Result<()> {
    let text =
        env::args().nth(1).map_or(Ok(include_str!("traffic.txt").into()), fs::read_to_string)?;
    print!("{}", report(&text)?);
    Ok(())
}

#[cfg(test)]
#[path = "tests/traffic.rs"]
mod tests;
