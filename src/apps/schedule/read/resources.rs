//! The tables of resources and of downtime.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::columns::{CAPACITY, FROM, HOURS, REASON, RESOURCE, RESOURCE_NAME, SKILLS, TO};
use super::hours::parse_hours;
use super::times::{Edge, Times};
use super::{MAX_AMOUNT, MAX_RESOURCES};
use crate::io::table::lists::items;
use crate::io::table::values::{integer, number};
use crate::io::table::{Cell, Choice, Choices, Names, Table, Topic};
use crate::schedule::calendar::Hours;
use crate::schedule::problem::{Downtime, Resource, Task};

/// While tasks are read, amounts are in hundredths, so that a task can need a share of someone.
pub const WHOLE: i64 = 100;
const MAX_DOWNTIMES: usize = 100_000;

pub struct Resources {
    pub list: Vec<Resource>,
    /// For a resource with none of its own.
    pub hours: Option<Arc<Hours>>,
    /// Those of the table that have none.
    without_hours: Vec<usize>,
    pub names: Names,
    skills: Names,
    holders: Vec<Vec<usize>>,
    /// Without a table, each new name is a new resource.
    pub is_open: bool,
    /// As `--capacity` gives them, and whether each has met its resource.
    chosen: Names,
    chosen_capacities: Vec<(i64, bool)>,
}

pub fn is_any(text: &str) -> bool {
    ["", "*", "all", "any", "everyone"].contains(&text.to_lowercase().as_str())
}

/// `2`, `0.5` or `50%`.
pub fn hundredths(cell: Cell) -> Result<Option<i64>> {
    let text = cell.normalised()?;
    let share = text.strip_suffix('%').map_or_else(|| Some(number(&text)? * WHOLE as f64), number);
    let share = share.filter(|&share| share <= (MAX_AMOUNT * WHOLE) as f64);
    cell.parse(|_| {
        share.map(|share| share.round() as i64).ok_or("is not an amount such as 2 or 50%")
    })
}

impl Resources {
    pub fn read(
        table: Option<&Table>,
        hours: Option<Arc<Hours>>,
        choices: &Choices,
    ) -> Result<Self> {
        let names = |noun| Names::new(noun, MAX_RESOURCES as usize);
        let mut this = Resources {
            list: vec![],
            hours,
            without_hours: vec![],
            names: names("resource"),
            skills: names("skill"),
            holders: vec![],
            is_open: table.is_none(),
            chosen: names("resource"),
            chosen_capacities: vec![],
        };
        for choice in choices.of(Topic::Capacity).collect::<Vec<_>>().into_iter().rev() {
            let (name, count) = choice.parts();
            let count = integer(count, 0..=MAX_AMOUNT)
                .map_err(|fault| anyhow!("{} {fault}", choice.origin()))?;
            if this.chosen.get(name).is_none() {
                this.chosen.push(name);
                this.chosen_capacities.push((count * WHOLE, false));
            }
        }
        for row in table.iter().flat_map(|table| table.rows()) {
            let name = row.get(&RESOURCE_NAME);
            if this.names.get_exactly(name.text).is_some() {
                let doubt = format!(
                    "the resource {:.60?} is listed twice: give it one row, or go on without this table",
                    name.text
                );
                return Err(name.ask(doubt, [Choice::offered(Topic::Table, "resources=none")]));
            }
            let resource = this.names.add(name)?;
            this.push(name.text, hundredths(row.get(&CAPACITY))?.unwrap_or(WHOLE));
            match row.get(&HOURS).parse(parse_hours)? {
                Some(hours) => this.list[resource].hours = hours,
                None => this.without_hours.push(resource),
            }
            for cell in row.each(&SKILLS) {
                for skill in items(cell.text, &[';', ',', '|', '\n']) {
                    let skill = this.skills.get_or_add(cell.part(skill))?;
                    this.holders.resize(this.holders.len().max(skill + 1), vec![]);
                    this.holders[skill].push(resource);
                    this.holders[skill].dedup();
                }
            }
        }
        Ok(this)
    }

    pub fn all_have_own_hours(&self) -> bool {
        !self.list.is_empty() && self.without_hours.is_empty()
    }

    /// Makes these the plan's hours, before any task is read.
    pub fn assume_hours(&mut self, hours: &Arc<Hours>) {
        self.hours = Some(hours.clone());
        for &resource in &self.without_hours {
            self.list[resource].hours = Some(hours.clone());
        }
    }

    pub fn have_hours(&self) -> bool {
        self.hours.is_some() || self.list.iter().any(|resource| resource.hours.is_some())
    }

    fn push(&mut self, name: &str, mut capacity: i64) {
        if let Some(chosen) = self.chosen.get(name) {
            capacity = self.chosen_capacities[chosen].0;
            self.chosen_capacities[chosen].1 = true;
        }
        let hours = self.hours.clone();
        self.list.push(Resource { name: name.to_owned(), capacity, hours, ..Resource::default() });
    }

    /// Ends the counting in hundredths, except for resources that some task has a share of.
    pub fn count_whole(&mut self, tasks: &mut [Task]) -> Result<()> {
        if let Some(chosen) = self.chosen_capacities.iter().position(|chosen| !chosen.1) {
            return Err(anyhow!(
                "--capacity: {}",
                self.names.complaint(self.chosen.spelling(chosen))
            ));
        }
        let demands = tasks.iter().flat_map(|task| &task.modes).flat_map(|mode| &mode.demands);
        demands
            .for_each(|&(resource, amount)| self.list[resource].is_shared |= amount % WHOLE != 0);
        for resource in &mut self.list {
            resource.capacity /= if resource.is_shared { 1 } else { WHOLE };
            resource.is_machine = resource.capacity == 1 && !resource.is_shared;
            ensure!(resource.capacity <= MAX_AMOUNT, "{} is too large to share out", resource.name);
        }
        for demand in
            tasks.iter_mut().flat_map(|task| &mut task.modes).flat_map(|mode| &mut mode.demands)
        {
            demand.1 /= if self.list[demand.0].is_shared { 1 } else { WHOLE };
        }
        Ok(())
    }

    pub fn knows(&self, name: &str) -> bool {
        self.names.get(name).or(self.skills.get(name)).is_some()
    }

    /// The resource of this name, and those that have it as a skill.
    fn find(&self, cell: Cell) -> Result<Vec<usize>> {
        let mut found =
            self.skills.get(cell.text).map_or(vec![], |skill| self.holders[skill].clone());
        found.extend(self.names.get(cell.text).filter(|named| !found.contains(named)));
        if found.is_empty() {
            let [resource, skill] =
                [&self.names, &self.skills].map(|names| names.complaint(cell.text));
            let is_near_a_skill = skill.ends_with("?)") && !resource.ends_with("?)");
            return Err(cell.error(if is_near_a_skill { skill } else { resource }));
        }
        Ok(found)
    }

    pub fn find_or_add(&mut self, cell: Cell) -> Result<Vec<usize>> {
        if self.is_open && self.names.get_or_add(cell)? == self.list.len() {
            self.push(cell.text, WHOLE);
        }
        self.find(cell)
    }

    /// `None` for all of them.
    pub fn listed(&self, cell: Cell) -> Result<Option<Vec<usize>>> {
        if is_any(cell.text) && !self.knows(cell.text) {
            return Ok(None);
        }
        let mut found = vec![];
        for item in items(cell.text, &[';', '|', '\n']) {
            for name in items(item, if self.knows(item) { &[] } else { &[','] }) {
                found.extend(self.find(cell.part(name))?);
            }
        }
        Ok(Some(found))
    }

    pub fn read_downtime(
        &self,
        table: &Table,
        times: Times,
        downtimes: &mut Vec<Downtime>,
    ) -> Result<()> {
        for row in table.rows() {
            let [first, last] = [&FROM, &TO].map(|column| row.get(column));
            let from = first.required(times.moment(first, Edge::Start)?)?;
            let to = if last.is_empty() {
                times.end_of_day(first)?
            } else {
                times.moment(last, Edge::End)?
            };
            let to = to
                .filter(|&to| to > from)
                .ok_or_else(|| last.error("this needs an end that is after its start"))?;
            let reason = row.get(&REASON).text;
            let reason = if reason.is_empty() { String::new() } else { format!("{reason}; ") };
            let source = format!("{reason}{}, line {}", table.name(), row.line());
            let resources = self
                .listed(row.get(&RESOURCE))?
                .map_or(vec![None], |own| own.into_iter().map(Some).collect());
            downtimes.extend(resources.into_iter().map(|resource| Downtime {
                resource,
                during: (from, to),
                source: source.clone(),
            }));
            let excess = || format!("the limit is {MAX_DOWNTIMES} stretches of downtime");
            ensure!(downtimes.len() <= MAX_DOWNTIMES, first.error(excess()));
        }
        Ok(())
    }
}
