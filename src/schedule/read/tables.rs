//! A plan from a planner's own tables: which there are, and what their times mean.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;

use super::hours::parse_hours;
use super::links::split_wait;
use super::resources::{DOWNTIME, RESOURCES, Resources, SETUPS};
use super::tasks::{self, AFTER, DEADLINE, DUE, DURATION, NEEDS, PIN, RELEASE, read_tasks};
use super::times::{Edge, Times, is_date, is_whole, unit_in};
use super::{Input, MAX_TASKS, Settings, items};
use crate::input::nearest_name;
use crate::schedule::clock::Clock;
use crate::schedule::goal::Goal;
use crate::schedule::problem::Problem;
use crate::table::{Book, Column, Row, Sheet, Table, plain, span};

const SETTINGS: [Column; 2] = [&["setting", "name", "key"], &["value"]];
const DOWNTIME_TABLES: [Column; 3] =
    [&["downtime", "breaks", "unavailable"], &["holidays"], &["absences", "leave"]];

struct Tables {
    tasks: Table,
    resources: Option<Table>,
    downtime: Vec<Table>,
    setups: Option<Table>,
    settings: Option<Table>,
}

/// The first `required` columns must be there.
fn table(sheet: Sheet, columns: &[Column], required: usize) -> Result<Table> {
    let table = Table::new(sheet, &columns[..required], &columns[required..])?;
    table.check_shape(MAX_TASKS as usize).map(|()| table)
}

pub fn read(path: &Path, given: &Settings) -> Result<Input> {
    let mut book = Book::open(path)?;
    let tasks = table(book.take_main(&["tasks", "activities", "operations"])?, &tasks::COLUMNS, 2)?;
    let mut take = |names, columns: &[Column], required| {
        book.take(names)?.map(|sheet| table(sheet, columns, required)).transpose()
    };
    let tables = Tables {
        tasks,
        resources: take(&["resources"], &RESOURCES, 1)?,
        downtime: DOWNTIME_TABLES
            .iter()
            .flat_map(|names| take(names, &DOWNTIME, 1).transpose())
            .collect::<Result<_>>()?,
        setups: take(&["setups", "changeovers"], &SETUPS, 1)?,
        settings: take(&["settings"], &SETTINGS, 2)?,
    };
    let mut remarks = Vec::from_iter(tables.all().filter_map(Table::remark));
    remarks.extend(book.remark());
    tables.check_settings()?;
    let hours = tables.setting("hours", given.hours.as_deref(), parse_hours)?.flatten();
    let mut resources = Resources::read(tables.resources.as_ref(), hours.clone())?;
    let has_hours = hours.is_some() || resources.list.iter().any(|r| r.hours.is_some());
    let times = tables.times(given, has_hours, &mut remarks)?;
    let mut problem = Problem { clock: times.clock, hours, ..Problem::default() };
    let families = read_tasks(&tables.tasks, times, &mut resources, &mut problem)?;
    for table in &tables.downtime {
        resources.read_downtime(table, times, &mut problem.downtimes)?;
    }
    if let Some(table) = &tables.setups {
        remarks.extend(resources.read_setups(table, times, &families, problem.families)?);
    }
    problem.resources = resources.list;
    problem.unroll_calendars().with_context(|| path.display().to_string())?;
    let goals = tables.setting("minimise", None, goals)?.unwrap_or_default();
    Ok(Input { problem, goals, files: book.files, remarks })
}

fn goals(text: &str) -> Result<Vec<Goal>, String> {
    let names = || Vec::from_iter(Goal::value_variants().iter().map(|goal| goal.name())).join(", ");
    let goals = items(text, &[',', ';']).map(|name| Goal::from_str(name, true));
    goals.collect::<Result<_, _>>().map_err(|_| format!("must be among {}", names()))
}

fn setting_of(row: &Row) -> String {
    match plain(row.text(0)).as_str() {
        "startdate" | "planstart" => "start".to_owned(),
        "workinghours" => "hours".to_owned(),
        "minimize" | "goal" | "objective" => "minimise".to_owned(),
        other => other.to_owned(),
    }
}

impl Tables {
    fn all(&self) -> impl Iterator<Item = &Table> {
        [&self.tasks]
            .into_iter()
            .chain(&self.resources)
            .chain(&self.downtime)
            .chain(&self.setups)
            .chain(&self.settings)
    }

    fn check_settings(&self) -> Result<()> {
        let (known, mut seen) = (["start", "hours", "minimise"], BTreeSet::new());
        for row in self.settings.iter().flat_map(Table::rows) {
            let name = setting_of(&row);
            if !known.contains(&name.as_str()) {
                return Err(row.error(
                    0,
                    format!(
                        "there is no setting {:?}{}",
                        row.text(0),
                        nearest_name(&name, known.into_iter())
                    ),
                ));
            }
            if !seen.insert(name) {
                return Err(row.error(0, "this setting is given twice"));
            }
        }
        Ok(())
    }

    /// The command line's value, or else the table's.
    fn setting<T>(
        &self,
        name: &str,
        given: Option<&str>,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        if let Some(text) = given {
            return parse(text).map(Some).map_err(|fault| anyhow!("--{name} {text:.40?} {fault}"));
        }
        let row = self.settings.iter().flat_map(Table::rows).find(|row| setting_of(row) == name);
        row.map_or(Ok(None), |row| row.parse(1, parse))
    }

    /// Dates anywhere make the plan dated, and units anywhere make it count minutes.
    fn times(&self, given: &Settings, has_hours: bool, remarks: &mut Vec<String>) -> Result<Times> {
        let mut moments = vec![(&self.tasks, &[RELEASE, PIN, DUE, DEADLINE][..])];
        moments.extend(self.downtime.iter().map(|table| (table, &[0, 1][..])));
        let (mut has_dates, mut has_units, mut units, mut day_order) =
            (false, false, BTreeSet::new(), None);
        let is_timed = |text: &str| !is_whole(text.trim()) && span(text.trim()).is_some();
        for (table, columns) in
            moments.iter().copied().chain(self.setups.iter().map(|table| (table, &[0][..])))
        {
            for (place, row) in table.rows().enumerate() {
                let lengths = if std::ptr::eq(table, &self.tasks) { &[DURATION][..] } else { &[] };
                for &column in columns.iter().chain(lengths) {
                    let text = row.text(column);
                    units.extend((place == 0).then(|| unit_in(&row.heading(column))).flatten());
                    if !text.is_empty() && !is_whole(text) {
                        has_dates = has_dates || is_date(text);
                        has_units |= span(text).is_some();
                        day_order = day_order.or_else(|| crate::table::day_order(text));
                    }
                }
                if !lengths.is_empty() {
                    let own = items(row.text(NEEDS), &[';', '|'])
                        .filter_map(|item| item.rsplit_once('='));
                    let waits = items(row.text(AFTER), &[';'])
                        .filter_map(split_wait)
                        .flat_map(|(_, wait)| wait[1..].split(".."));
                    has_units |= own.map(|parts| parts.1).chain(waits).any(is_timed);
                }
            }
        }
        let written = self.setting("start", given.start.as_deref(), |text| Ok(text.to_owned()))?;
        let day_order = day_order.or_else(|| crate::table::day_order(written.as_deref()?));
        let clock = if has_units || units.len() > 1 { Clock::Minutes } else { Clock::Plain };
        let times = Times { clock, day_order };
        let mut start =
            self.setting("start", given.start.as_deref(), |text| times.date(text, Edge::Start))?;
        if start.is_none() && (has_dates || has_hours) {
            for (row, column) in
                self.tasks.rows().flat_map(|row| [(row.clone(), RELEASE), (row, PIN)])
            {
                let date = row.parse(column, |text| times.date(text, Edge::Start))?;
                start = start.into_iter().chain(date).min();
            }
            let fault = "a plan with dates or working hours needs a start";
            let first = start.with_context(|| {
                format!("{}: {fault}: add one, as in --start 2027-05-17", self.tasks.name())
            })?;
            remarks.push(format!(
                "The plan starts at its first release or pin, {}. --start changes that.",
                Clock::Dated(first).moment(0)
            ));
        }
        Ok(Times { clock: start.map_or(clock, Clock::Dated), day_order })
    }
}
