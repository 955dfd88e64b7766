//! A plan from a planner's own tables.

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashSet;

use super::Input;
use super::columns::*;
use super::hours::parse_hours;
use super::resources::Resources;
use super::schema::*;
use super::setups::read_setups;
use super::survey::settle_times;
use super::tasks::TaskReader;
use super::teams::TEAM;
use crate::io::table::lists::items;
use crate::io::table::{Book, Choice, Schema, Table, Topic, key};
use crate::schedule::goal::Goal;
use crate::schedule::problem::Problem;

/// Beside the common ones.
pub const TOPICS: [Topic; 6] =
    [Topic::Start, Topic::Hours, Topic::Day, Topic::Capacity, Topic::Machines, Topic::Priorities];

pub fn read(mut book: Book) -> Result<Input> {
    let settings = book.take_settings(&TOPICS, &["minimise"])?;
    let tasks = book.take_main(&TASKS)?.swap_remove(0);
    // MS Project's own column only repeats its sheet of assignments.
    let lists_team = |place| tasks.is_filled(place) && TEAM.has(tasks.heading(place));
    let is_repeated = tasks.places(&NEEDS).any(lists_team);
    let assignments = if is_repeated { None } else { book.take(&ASSIGNMENTS)? };
    let listed = take_resources(&mut book, &tasks, assignments.as_ref())?;
    let mut downtime: Vec<(Table, &Schema)> = vec![];
    for schema in [&DOWNTIME, &HOLIDAYS, &ABSENCES] {
        downtime.extend(book.take(schema)?.map(|table| (table, schema)));
    }
    let setups = book.take(&SETUPS)?;
    book.close(&UNREAD_TABLES)?;

    let parse = |chosen: &Choice| {
        parse_hours(&chosen.value).map_err(|fault| anyhow!("{} {fault}", chosen.origin()))
    };
    let hours = book.choices().last(Topic::Hours).map(parse).transpose()?.flatten();
    let mut resources = Resources::read(listed.as_ref(), hours, book.choices())?;
    let timed = downtime
        .iter()
        .map(|(table, schema)| (table, *schema))
        .chain(setups.iter().map(|table| (table, &SETUPS)));
    let account = &mut book.account;
    let (times, workday) =
        settle_times(&tasks, &Vec::from_iter(timed), &mut resources, &mut account.remarks)?;

    let mut problem = Problem {
        clock: times.clock,
        hours: resources.hours.clone(),
        wait_hours: workday.hours,
        ..Problem::default()
    };
    let has_calendar =
        resources.have_hours() || downtime.iter().any(|(table, _)| table.row_count() > 0);
    let reader =
        TaskReader { table: &tasks, assignments: assignments.as_ref(), times, has_calendar };
    let families = reader.read(&mut resources, &mut problem, account)?;
    account.remarks.extend(resources.names.remark().into_iter().chain(families.remark()));
    for table in listed.iter().chain(&assignments) {
        account.add(table);
    }
    for (table, _) in &downtime {
        resources.read_downtime(table, times, &mut problem.downtimes)?;
        account.add(table);
    }
    if let Some(table) = &setups {
        account.remarks.extend(read_setups(table, times, &families, &mut resources)?);
        account.add(table);
    }
    problem.resources = resources.list;
    problem.unroll_calendars().with_context(|| book.name())?;
    let goals = settings.value("minimise")?.map_or(Ok(None), |cell| cell.parse(goals))?;
    Ok(Input { problem, goals: goals.unwrap_or_default(), unit: times.sole_unit, book })
}

/// Its rows are named as the tasks name them.
fn take_resources(
    book: &mut Book,
    tasks: &Table,
    assignments: Option<&Table>,
) -> Result<Option<Table>> {
    let Some(mut listed) = book.take(&RESOURCES)? else { return Ok(None) };
    let own = tasks.places(&NEEDS).chain(tasks.places(&WHO)).flat_map(|place| tasks.sample(place));
    let assigned = assignments
        .iter()
        .flat_map(|table| table.places(&RESOURCE).flat_map(|place| table.sample(place)));
    let used: FxHashSet<String> = own
        .chain(assigned)
        .flat_map(|text| items(text, &[';', ',', '|', '=', '*', '[']).chain([text]))
        .map(key)
        .collect();
    if used.is_empty() && !tasks.is_settled(&NEEDS) && !tasks.has(&WHO) && listed.row_count() > 0 {
        let doubt = "no column of the tasks says which of these each needs. Going on without them may change the answer";
        return Err(listed.ask(0, doubt, [Choice::offered(Topic::Table, "resources=none")]));
    }
    listed.prefer_known(&RESOURCE_NAME, |name| used.contains(&key(name)));
    Ok(Some(listed))
}

fn goals(text: &str) -> Result<Vec<Goal>, String> {
    let goal = |name| Goal::offered().find(|goal| goal.name().eq_ignore_ascii_case(name));
    let goals: Option<Vec<Goal>> = items(text, &[',', ';']).map(goal).collect();
    let names = || Vec::from_iter(Goal::offered().map(Goal::name)).join(", ");
    goals.ok_or_else(|| format!("must be among {}", names()))
}
