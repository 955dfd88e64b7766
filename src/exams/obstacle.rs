//! Why a session has no timetable, in an exam officer's words.

use anyhow::Result;

use super::clique::{Shared, large_clique};
use super::model::{Demand, ExamModel, Scope};
use super::problem::{Problem, lines_in_words};
use crate::limits::Limits;
use crate::report::counted;

const MAX_LINES: usize = 30;
/// Rules that contradict each other are found long before this.
const RULE_NODES: u64 = 200_000;

#[derive(Debug)]
pub struct Obstacle {
    pub words: String,
    /// The rules that take part.
    pub rules: Vec<usize>,
}

/// What is quick to prove, before any search for a timetable.
pub fn quick_obstacle(
    problem: &Problem,
    shared: &Shared,
    limits: &Limits,
) -> Result<Option<Obstacle>> {
    let by_counting = too_long(problem)
        .or_else(|| (0..=problem.groups.len()).find_map(|group| too_few_seats(problem, group)))
        .or_else(|| too_few_periods(problem, shared));
    match by_counting {
        Some(words) => Ok(Some(Obstacle { words, rules: vec![] })),
        None => among_rules(problem, shared, limits),
    }
}

pub fn among_rules(
    problem: &Problem,
    shared: &Shared,
    limits: &Limits,
) -> Result<Option<Obstacle>> {
    if problem.rules.is_empty() {
        return Ok(None);
    }
    conflict(
        problem,
        shared,
        &ExamModel::new(problem, shared, Scope::Rules),
        &Limits { work: Some(RULE_NODES), ..limits.clone() },
    )
}

fn too_long(problem: &Problem) -> Option<String> {
    let exam = problem
        .exams
        .iter()
        .find(|exam| !problem.periods.iter().any(|period| period.fits(exam)))?;
    let longest = problem.periods.iter().filter_map(|period| period.minutes).max()?;
    let why = if exam.minutes <= longest { " with extra time" } else { "" };
    Some(format!(
        "{} needs {} minutes{why}, and the longest period has {longest}.",
        exam.name, exam.minutes_needed
    ))
}

fn too_few_seats(problem: &Problem, group: usize) -> Option<String> {
    let rooms = || problem.rooms.iter().filter(|room| room.group == group);
    let seats = rooms().map(|room| room.seats as usize);
    let at_once = if problem.can_split() { seats.sum() } else { seats.max().unwrap_or(0) };
    let sizes = problem.exams.iter().filter_map(|exam| {
        Some((exam.sittings.iter().find(|sitting| sitting.0 == group)?.1 as usize, &exam.name))
    });
    let whose = problem.group_in_words(group);
    if let Some((size, name)) = sizes.clone().max().filter(|&(size, _)| size > at_once) {
        let (students, seats) = (counted(size, "student"), counted(at_once, "seat"));
        return Some(format!(
            "{name} has {students}{whose}, and their rooms can give it at most {seats}."
        ));
    }
    let open = |period| rooms().filter(move |room| !room.unavailable.contains(&period));
    let offered: usize =
        (0..problem.periods.len()).flat_map(open).map(|room| room.seats as usize).sum();
    let needed: usize = sizes.map(|(size, _)| size).sum();
    let need = format!("Students{whose} need {needed} seats over the whole session");
    (needed > offered).then(|| format!("{need}, and their rooms offer {offered}."))
}

fn too_few_periods(problem: &Problem, shared: &Shared) -> Option<String> {
    let clique = Some(large_clique(shared)).filter(|clique| clique.len() > problem.moments())?;
    let names: Vec<&str> = clique.iter().map(|&exam| problem.exams[exam].name.as_str()).collect();
    let apart = if problem.moments() < problem.periods.len() { " that do not overlap" } else { "" };
    let periods = if problem.moments() == 1 {
        "is 1 period".to_owned()
    } else {
        format!("are {} periods{apart}", problem.moments())
    };
    Some(format!(
        "These {} exams share students pairwise, and there {periods}: {}.",
        names.len(),
        names.join(", ")
    ))
}

/// A set of the model's demands that cannot all be met, if the engine finds one within the limits.
pub fn conflict(
    problem: &Problem,
    shared: &Shared,
    model: &ExamModel,
    limits: &Limits,
) -> Result<Option<Obstacle>> {
    let Some(conflict) = limits.solver(&model.model).conflict()? else { return Ok(None) };
    let (mut rules, mut facts) = (vec![], vec![]);
    for demand in conflict.rules.iter().map(|rule| model.demands[rule.index]) {
        let exam = |exam: usize| &problem.exams[exam];
        match demand {
            Demand::Rule(rule) => rules.push(rule),
            Demand::NoClash(first, second) => {
                let students = shared[first]
                    .iter()
                    .find(|pair| pair.0 as usize == second)
                    .map_or(0, |pair| pair.1);
                facts.push(format!(
                    "{} and {} share {}",
                    exam(first).name,
                    exam(second).name,
                    counted(students as usize, "student")
                ));
            }
            Demand::Length(long) => facts.push(format!(
                "{} needs a period of {} minutes",
                exam(long).name,
                exam(long).minutes_needed
            )),
            Demand::Seats(room) => facts.push(format!(
                "{} has {}",
                problem.rooms[room].name,
                counted(problem.rooms[room].seats as usize, "seat")
            )),
            Demand::Unavailable(room) => {
                facts.push(format!("{} is unavailable in some periods", problem.rooms[room].name))
            }
            Demand::Pool(group) => {
                let seats = problem
                    .rooms
                    .iter()
                    .filter(|room| room.group == group)
                    .map(|room| room.seats as usize)
                    .sum();
                facts.push(format!(
                    "the rooms{} have at most {} together",
                    problem.group_in_words(group),
                    counted(seats, "seat")
                ));
            }
        }
    }
    let mut lines: Vec<usize> =
        rules.iter().flat_map(|&rule| problem.rules[rule].lines.clone()).collect();
    lines.sort_unstable();
    let headline = match lines.len() {
        0 => format!("In {}, these cannot all hold:", counted(problem.periods.len(), "period")),
        1 => format!("The rule on {} cannot be kept:", lines_in_words(&lines)),
        _ => format!("The rules on {} conflict:", lines_in_words(&lines)),
    };
    let mut details: Vec<String> = rules
        .iter()
        .map(|&rule| problem.rule_in_words(&problem.rules[rule]))
        .chain(facts)
        .collect();
    if details.len() > MAX_LINES {
        let hidden = details.drain(MAX_LINES..).len();
        details.push(format!("… and {hidden} more"));
    }
    details.extend(
        (!conflict.minimal)
            .then(|| "(Some of these may play no part: the search was cut short.)".to_owned()),
    );
    Ok(Some(Obstacle { words: format!("{headline}\n  {}", details.join("\n  ")), rules }))
}
