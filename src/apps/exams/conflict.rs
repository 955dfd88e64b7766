//! Why a session has no timetable, in an exam officer's words.

use anyhow::Result;

use super::clique::{Shared, large_clique};
use super::model::{Demand, ExamModel, Scope};
use super::problem::times::Length;
use super::problem::{Problem, lines_in_words};
use crate::apps::limits::Limits;
use crate::io::report::{NOT_MINIMAL, counted, indented, listed};

const MAX_LINES: usize = 30;
const MAX_PERIODS_LISTED: usize = 6;
/// Rules that contradict each other are found long before this.
const RULE_NODES: u64 = 200_000;

#[derive(Debug)]
pub struct Conflict {
    pub words: String,
    /// Those that take part, if the engine found the conflict.
    pub demands: Vec<Demand>,
}

impl Conflict {
    pub fn rules(&self) -> impl Iterator<Item = usize> {
        self.demands.iter().filter_map(|demand| demand.rule())
    }
}

/// What is quick to prove, before any search for a timetable.
pub fn quick_conflict(
    problem: &Problem,
    shared: &Shared,
    limits: &Limits,
) -> Result<Option<Conflict>> {
    let by_counting = too_long(problem)
        .or_else(|| (0..=problem.groups).find_map(|group| too_few_seats(problem, group)))
        .or_else(|| too_few_periods(problem, shared));
    match by_counting {
        Some(words) => Ok(Some(Conflict { words, demands: vec![] })),
        None => among_rules(problem, shared, limits),
    }
}

pub fn among_rules(
    problem: &Problem,
    shared: &Shared,
    limits: &Limits,
) -> Result<Option<Conflict>> {
    if problem.rules.is_empty() {
        return Ok(None);
    }
    among_demands(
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
        let students = counted(size, "student");
        let seats = counted(at_once, "seat");
        return Some(format!(
            "{name} has {students}{whose}, and their rooms can give it at most {seats}."
        ));
    }
    let open = |period| rooms().filter(move |room| !room.unavailable.contains(&period));
    let offered: usize =
        (0..problem.periods.len()).flat_map(open).map(|room| room.seats as usize).sum();
    let needed: usize = sizes.map(|(size, _)| size).sum();
    let need = format!("Students{whose} need {needed} seats over the whole session");
    let when = if rooms().all(|room| room.unavailable.is_empty()) {
        ""
    } else {
        " while they are available"
    };
    (needed > offered).then(|| format!("{need}, and their rooms offer {offered}{when}."))
}

/// The most sittings of this length that can follow one another.
fn most_in_a_row(problem: &Problem, length: Length) -> usize {
    let mut sittings: Vec<_> =
        (0..problem.periods.len()).map(|period| problem.moments_of(period, length)).collect();
    sittings.sort_by_key(|moments| moments.end);
    let mut count = 0;
    let mut free_from = 0;
    for moments in sittings {
        if moments.start >= free_from {
            count += 1;
            free_from = moments.end;
        }
    }
    count
}

fn too_few_periods(problem: &Problem, shared: &Shared) -> Option<String> {
    let clique = large_clique(shared);
    let minutes = || clique.iter().map(|&exam| problem.exams[exam].minutes);
    // Exams with no length fill their periods, which may be shorter than any other exam.
    let shortest = if minutes().max()? == 0 { 0 } else { minutes().min()?.max(1) };
    let most = most_in_a_row(problem, Length::of(shortest));
    if clique.len() <= most {
        return None;
    }
    let names: Vec<&str> = clique.iter().map(|&exam| problem.exams[exam].name.as_str()).collect();
    let limit = match most {
        _ if most < problem.periods.len() => {
            format!("the periods let only {most} of them be sat without overlapping")
        }
        1 => "there is 1 period".to_owned(),
        _ => format!("there are {most} periods"),
    };
    Some(format!(
        "These {} exams share students pairwise, and {limit}: {}.",
        names.len(),
        names.join(", ")
    ))
}

/// "LAW and TAX share 3 students", and how long for if that matters.
fn sharing_in_words(problem: &Problem, shared: &Shared, [first, second]: [usize; 2]) -> String {
    let pair = shared[first].iter().find(|pair| pair.0 as usize == second);
    let students = counted(pair.map_or(0, |pair| pair.1 as usize), "student");
    let names = [first, second].map(|exam| problem.exams[exam].name.as_str()).join(" and ");
    let mut words = format!("{names} share {students}");
    for (own, other) in [(first, second), (second, first)] {
        let exam = &problem.exams[own];
        let minutes = problem.lengths_beside(own)(other).minutes_in(&problem.periods[0]);
        if exam.minutes > 0 && problem.can_overlap() {
            let why = if minutes > exam.minutes { " with extra time" } else { "" };
            words += &format!("; {} takes {minutes} minutes{why}", exam.name);
        }
    }
    words
}

fn demand_in_words(problem: &Problem, shared: &Shared, demand: Demand) -> String {
    match demand {
        Demand::Rule(rule) => problem.rule_in_words(&problem.rules[rule]),
        Demand::NoClash(first, second) => sharing_in_words(problem, shared, [first, second]),
        Demand::Length(exam) => {
            let exam = &problem.exams[exam];
            let why = if exam.minutes_needed > exam.minutes { " with extra time" } else { "" };
            format!("{} needs a period of {} minutes{why}", exam.name, exam.minutes_needed)
        }
        Demand::Seats(room) => {
            let room = &problem.rooms[room];
            format!("{} has {}", room.name, counted(room.seats as usize, "seat"))
        }
        Demand::Unavailable(room) => {
            let room = &problem.rooms[room];
            let periods = room.unavailable.iter().filter_map(|&period| problem.periods.get(period));
            let names: Vec<String> = periods.map(|period| period.name.clone()).collect();
            format!("{} is unavailable in {}", room.name, listed(&names, MAX_PERIODS_LISTED))
        }
        Demand::Pool(group) => {
            let rooms = problem.rooms.iter().filter(|room| room.group == group);
            let seats = counted(rooms.map(|room| room.seats as usize).sum(), "seat");
            if problem.groups == 0 {
                format!("the rooms have at most {seats} together")
            } else {
                let rooms = problem.rooms_in_words(group);
                format!("some students can sit only in {rooms}, with {seats} in all")
            }
        }
    }
}

/// A set of the model's demands that cannot all be met, if the engine finds one within the limits.
pub fn among_demands(
    problem: &Problem,
    shared: &Shared,
    model: &ExamModel,
    limits: &Limits,
) -> Result<Option<Conflict>> {
    let Some(found) = limits.solver(&model.model).conflict()? else { return Ok(None) };
    let mut demands: Vec<Demand> =
        found.rules.iter().map(|rule| model.demands[rule.index]).collect();
    demands.sort_by_key(|demand| demand.rule().is_none());
    let conflict = Conflict { words: String::new(), demands };
    let mut lines: Vec<usize> =
        conflict.rules().flat_map(|rule| problem.rules[rule].lines.clone()).collect();
    lines.sort_unstable();
    let headline = match lines.len() {
        0 => format!("In {}, these cannot all hold:", counted(problem.periods.len(), "period")),
        1 => format!("The rule on {} cannot be kept:", lines_in_words(&lines)),
        _ => format!("The rules on {} conflict:", lines_in_words(&lines)),
    };
    let details = conflict.demands.iter().map(|&demand| demand_in_words(problem, shared, demand));
    let details = indented(details, MAX_LINES);
    let caveat = if found.minimal { "" } else { NOT_MINIMAL };
    Ok(Some(Conflict { words: format!("{headline}{details}{caveat}"), ..conflict }))
}
