//! Shops with several machines across each row: `Job, M1, M2` over times, or
//! `Job, Machine 1, Time 1, Machine 2, Time 2`. A row may need all of them in turn, or any one.

use anyhow::Result;

use super::columns::{DEADLINE, DUE, DURATION, JOB, NEEDS, STEP, TASK, WEIGHT};
use super::columns::{OPTIONAL_OF_TASKS, REQUIRED_OF_TASKS};
use crate::io::table::heading::Heading;
use crate::io::table::source::Sheet;
use crate::io::table::values::{Unit, is_blank, is_numeral};
use crate::io::table::{Choice, Choices, Column, Kind, Place, Table, Topic};

const MACHINE_WORDS: [&str; 9] =
    ["m", "mc", "mach", "machine", "station", "stage", "wc", "resource", "workstation"];
const TIME_WORDS: [&str; 5] = ["time", "duration", "dur", "t", "pt"];

/// A field of times, and the one that names its machine unless its heading does.
#[derive(Clone, Copy)]
struct Station {
    time: Place,
    machine: Option<Place>,
}

/// Those that numbered headings show: at least two, or none.
fn numbered_stations(headings: &[Heading]) -> Vec<Station> {
    let numbered = (0..headings.len()).filter(|&place| headings[place].series.is_some());
    let (times, others): (Vec<Place>, Vec<Place>) =
        numbered.partition(|&place| headings[place].has_word(&TIME_WORDS));
    let is_machine = |&place: &Place| headings[place].has_word(&MACHINE_WORDS);
    let machines: Vec<Place> = others.into_iter().filter(is_machine).collect();
    let stations: Vec<Station> = if times.len() == machines.len() {
        let pairs = times.into_iter().zip(machines);
        pairs.map(|(time, machine)| Station { time, machine: Some(machine) }).collect()
    } else {
        let timed = if times.is_empty() { machines } else { times };
        timed.into_iter().filter(is_machine).map(|time| Station { time, machine: None }).collect()
    };
    if stations.len() > 1 { stations } else { vec![] }
}

/// Stops at a table that has such stations in place of durations.
pub fn check(table: &Table) -> Result<()> {
    if table.is_settled(&DURATION) || !table.candidates(&DURATION).is_empty() {
        return Ok(());
    }
    let width = table.own_places().last().map_or(0, |last| last + 1);
    let headings: Vec<Heading> = (0..width).map(|place| table.heading(place).clone()).collect();
    let stations = numbered_stations(&headings);
    let Some(first) = stations.first() else { return Ok(()) };
    if !table.holds(first.time, Kind::Length) {
        return Ok(());
    }
    let has_rows_for_steps =
        table.candidates(&JOB).first().is_some_and(|&job| table.grouping(job).has_repeats());
    let [likely, other] = if has_rows_for_steps { ["any", "all"] } else { ["all", "any"] };
    let doubt = format!(
        "a row has times on several machines, and could need all of them in turn or any one. \
        The other choice is --machines {other}"
    );
    Err(table.ask(first.time, doubt, [Choice::offered(Topic::Machines, likely)]))
}

/// A wide sheet, under its header.
struct Wide<'a> {
    sheet: &'a Sheet,
    header: usize,
    headings: Vec<Heading>,
    stations: Vec<Station>,
}

/// Applies `--machines`: the sheet as a table of tasks.
pub fn reshape(sheet: &Sheet, choices: &Choices) -> Option<Sheet> {
    choices.last(Topic::Machines)?;
    let wide = sheet.first_rows().find_map(|header| Wide::under(sheet, header))?;
    Some(if choices.says(Topic::Machines, "all") { wide.as_steps() } else { wide.as_choices() })
}

impl<'a> Wide<'a> {
    /// Where no headings are numbered, each that is unknown names a machine, if it is over times.
    fn under(sheet: &'a Sheet, header: usize) -> Option<Self> {
        let headings: Vec<Heading> = sheet.cells(header).map(Heading::new).collect();
        let mut stations = numbered_stations(&headings);
        if stations.is_empty() && !sheet.is_banner(header) {
            let is_machine = |&place: &Place| {
                let heading = &headings[place];
                let mut below = (header + 1..sheet.row_count()).map(|row| sheet.cell(row, place));
                let mut known = REQUIRED_OF_TASKS.iter().chain(OPTIONAL_OF_TASKS);
                !heading.text.is_empty()
                    && known.all(|column| column.rank(heading).is_none())
                    && below
                        .find(|text| !is_blank(text))
                        .is_some_and(|text| Kind::Length.admits(text))
            };
            let machines = (1..headings.len()).filter(is_machine);
            stations = machines.map(|time| Station { time, machine: None }).collect();
        }
        (stations.len() > 1).then_some(Wide { sheet, header, headings, stations })
    }

    fn other_places(&self) -> Vec<Place> {
        let is_station = |place| {
            self.stations
                .iter()
                .any(|station| station.time == place || station.machine == Some(place))
        };
        (0..self.headings.len()).filter(|&place| !is_station(place)).collect()
    }

    /// The machines that a row has a time on, each with that time.
    fn visits(&self, row: usize) -> Vec<(&str, String)> {
        let visit = |station: &Station| {
            let time = Some(self.sheet.cell(row, station.time)).filter(|time| !is_blank(time))?;
            let heading = &self.headings[station.time];
            let machine = match station.machine {
                Some(place) => self.sheet.cell(row, place),
                None => heading.text.split(['(', '[']).next()?.trim(),
            };
            let unit = if is_numeral(time) { heading.unit.map_or("", Unit::symbol) } else { "" };
            Some((machine, format!("{time}{unit}")))
        };
        self.stations.iter().filter_map(visit).collect()
    }

    /// Its header: the other headings, with `first` over the rows' names, then needs and duration.
    fn start_sheet(&self, others: &[Place], first: Option<&str>) -> Sheet {
        let mut table = Sheet::default();
        table.separator = self.sheet.separator;
        table.start_row(self.sheet.line(self.header));
        for (index, &place) in others.iter().enumerate() {
            table.push(if index == 0 { first } else { None }.unwrap_or(&self.headings[place].text));
        }
        table.push(NEEDS.name);
        table.push(DURATION.name);
        table
    }

    fn is_any_headed(&self, headings: &[&Column]) -> bool {
        self.headings.iter().any(|own| headings.iter().any(|column| column.rank(own).is_some()))
    }

    /// A row for each visit. What is due is the last of them.
    fn as_steps(&self) -> Sheet {
        let others = self.other_places();
        let first = (!self.is_any_headed(&[&JOB])).then_some(JOB.name);
        let mut table = self.start_sheet(&others, first);
        table.push(STEP.name);
        let is_about_the_end = |place: Place| {
            [&DUE, &DEADLINE, &WEIGHT].iter().any(|end| end.rank(&self.headings[place]).is_some())
        };
        let ends: Vec<Place> =
            others.iter().copied().filter(|&place| is_about_the_end(place)).collect();
        for row in self.header + 1..self.sheet.row_count() {
            let visits = self.visits(row);
            for (step, (machine, time)) in (1..).zip(&visits) {
                table.start_row(self.sheet.line(row));
                for &place in &others {
                    let applies = step == visits.len() || !ends.contains(&place);
                    table.push(if applies { self.sheet.cell(row, place) } else { "" });
                }
                [*machine, time, &step.to_string()].into_iter().for_each(|cell| table.push(cell));
            }
        }
        table
    }

    /// Each row as it is, with its visits as alternatives.
    fn as_choices(&self) -> Sheet {
        let others = self.other_places();
        let first = (!self.is_any_headed(&[&JOB, &TASK])).then_some(TASK.name);
        let mut table = self.start_sheet(&others, first);
        for row in self.header + 1..self.sheet.row_count() {
            table.start_row(self.sheet.line(row));
            others.iter().for_each(|&place| table.push(self.sheet.cell(row, place)));
            let visits =
                self.visits(row).into_iter().map(|(machine, time)| format!("{machine}={time}"));
            table.push(&Vec::from_iter(visits).join(" | "));
        }
        table
    }
}
