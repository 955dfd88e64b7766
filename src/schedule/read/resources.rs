//! The tables of resources, downtime and setups.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::hours::parse_hours;
use super::times::{Edge, Times};
use super::{MAX_AMOUNT, MAX_RESOURCES, items};
use crate::schedule::calendar::Hours;
use crate::schedule::problem::{Downtime, Resource};
use crate::table::{Column, Names, Row, Table};

const RESOURCE: Column = &["resource", "resources", "resource name", "machine", "person", "who"];
pub const RESOURCES: [Column; 4] = [
    &["resource", "resource name", "resource id", "machine", "person", "name", "id"],
    &["capacity", "units", "quantity", "count", "amount", "number"],
    &["hours", "working hours", "calendar", "shifts", "shift"],
    &["skills", "skill"],
];
pub const DOWNTIME: [Column; 4] = [
    &["from", "start", "date", "start date", "first day"],
    &["to", "end", "until", "end date", "last day"],
    RESOURCE,
    &["reason", "note", "why", "holiday", "description"],
];
pub const SETUPS: [Column; 4] = [
    &["time", "duration", "setup", "setup time", "minutes", "hours"],
    &["from", "from family"],
    &["to", "to family"],
    RESOURCE,
];
const MAX_DOWNTIMES: usize = 100_000;
/// Over all resources that differ in their setups.
const MAX_SETUP_CELLS: usize = 20_000_000;

pub struct Resources {
    pub list: Vec<Resource>,
    /// For a resource with none of its own.
    pub hours: Option<Arc<Hours>>,
    names: Names,
    skills: Names,
    holders: Vec<Vec<usize>>,
    /// Without a table, each new name is a new resource.
    is_open: bool,
}

fn is_any(text: &str) -> bool {
    ["", "*", "all", "any", "everyone"].contains(&text.to_lowercase().as_str())
}

impl Resources {
    pub fn read(table: Option<&Table>, hours: Option<Arc<Hours>>) -> Result<Self> {
        let [names, skills] =
            ["resource", "skill"].map(|noun| Names::new(noun, MAX_RESOURCES as usize));
        let mut this = Resources {
            list: vec![],
            hours,
            names,
            skills,
            holders: vec![],
            is_open: table.is_none(),
        };
        for row in table.iter().flat_map(|table| table.rows()) {
            let capacity = row.integer(1, 0..=MAX_AMOUNT)?.unwrap_or(1);
            let resource = this.add(row.name(0)?, capacity, &row, 0)?;
            if let Some(hours) = row.parse(2, parse_hours)? {
                this.list[resource].hours = hours;
            }
            for skill in items(row.text(3), &[';', ',', '|', '\n']) {
                let skill = this.skills.get_or_add(skill, &row, 3)?;
                this.holders.resize(this.holders.len().max(skill + 1), vec![]);
                this.holders[skill].push(resource);
                this.holders[skill].dedup();
            }
        }
        Ok(this)
    }

    fn add(&mut self, name: &str, capacity: i64, row: &Row, column: usize) -> Result<usize> {
        let (name, hours, is_machine) = (name.to_owned(), self.hours.clone(), capacity == 1);
        let place = self.names.add(&name, row, column)?;
        self.list.push(Resource { name, capacity, is_machine, hours, ..Resource::default() });
        Ok(place)
    }

    pub fn knows(&self, name: &str) -> bool {
        self.names.get(name).or(self.skills.get(name)).is_some()
    }

    /// The resource of this name, and those that have it as a skill.
    fn find(&self, name: &str, row: &Row, column: usize) -> Result<Vec<usize>> {
        let mut found = self.skills.get(name).map_or(vec![], |skill| self.holders[skill].clone());
        found.extend(self.names.get(name).filter(|named| !found.contains(named)));
        if found.is_empty() {
            let [resource, skill] = [&self.names, &self.skills].map(|names| names.complaint(name));
            return Err(row.error(
                column,
                if skill.ends_with("?)") && !resource.ends_with("?)") { skill } else { resource },
            ));
        }
        Ok(found)
    }

    pub fn find_or_add(&mut self, name: &str, row: &Row, column: usize) -> Result<Vec<usize>> {
        if self.is_open && !self.knows(name) {
            if name.contains(',') {
                return Err(row.error(
                    column,
                    format!("{name:.60?} could be several resources: separate them with ; or |"),
                ));
            }
            self.add(name, 1, row, column)?;
        }
        self.find(name, row, column)
    }

    /// `None` for all of them.
    fn listed(&self, row: &Row, column: usize) -> Result<Option<Vec<usize>>> {
        let mut found = vec![];
        if is_any(row.text(column)) && !self.knows(row.text(column)) {
            return Ok(None);
        }
        for name in items(row.text(column), &[';', '|', '\n']) {
            found.extend(self.find(name, row, column)?);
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
            let from = row.required(0, times.cell(&row, 0, Edge::Start)?)?;
            let to = times.cell(&row, if row.text(1).is_empty() { 0 } else { 1 }, Edge::End)?;
            let to = to
                .filter(|&to| to > from)
                .ok_or_else(|| row.error(1, "this needs an end that is after its start"))?;
            let reason =
                if row.text(3).is_empty() { String::new() } else { format!("{}; ", row.text(3)) };
            let source = format!("{reason}{}, line {}", table.name(), row.line());
            let resources =
                self.listed(&row, 2)?.map_or(vec![None], |own| own.into_iter().map(Some).collect());
            downtimes.extend(resources.into_iter().map(|resource| Downtime {
                resource,
                during: (from, to),
                source: source.clone(),
            }));
            if downtimes.len() > MAX_DOWNTIMES {
                return Err(
                    row.error(0, format!("the limit is {MAX_DOWNTIMES} stretches of downtime"))
                );
            }
        }
        Ok(())
    }

    /// Of the rows that fit a change, the one that names most of it counts. Returns a remark on
    /// the first family that no task has, which need not be a mistake.
    pub fn read_setups(
        &mut self,
        table: &Table,
        times: Times,
        families: &Names,
        count: usize,
    ) -> Result<Option<String>> {
        let (mut own, mut common) = (vec![vec![]; self.list.len()], vec![]);
        let (mut seen, mut remark) = (HashMap::new(), None);
        for row in table.rows() {
            let time = row.required(0, row.parse(0, |text| times.wait(text, &row.heading(0)))?)?;
            let family = |column| match families.get(row.text(column)) {
                None if is_any(row.text(column)) => Some(None),
                found => found.map(|family| Some(family + 1)),
            };
            let resources = self.listed(&row, 3)?;
            let Some((from, to)) = family(1).zip(family(2)) else {
                let column = if family(1).is_none() { 1 } else { 2 };
                remark.get_or_insert_with(|| {
                    row.error(column, families.complaint(row.text(column))).to_string()
                });
                continue;
            };
            let rule = (
                u8::from(from.is_some()) + u8::from(to.is_some()),
                resources.is_some(),
                from,
                to,
                time,
            );
            if *seen.entry((from, to, resources.clone())).or_insert(time) != time {
                return Err(row.error(0, "an earlier row gives another time for this change"));
            }
            common.extend(resources.is_none().then_some(rule));
            for resource in resources.into_iter().flatten() {
                if self.list[resource].capacity != 1 {
                    return Err(row.error(
                        3,
                        format!(
                            "{} has no setups, as its capacity is not 1",
                            self.list[resource].name
                        ),
                    ));
                }
                own[resource].push(rule);
            }
        }
        let mut matrices = HashMap::<_, Arc<[i64]>>::new();
        for (resource, rules) in self.list.iter_mut().zip(own).filter(|(r, _)| r.capacity == 1) {
            ensure!(
                matrices.len() * count * count <= MAX_SETUP_CELLS,
                "{}: too many resources differ in their setups",
                table.name()
            );
            let matrix = matrices.entry(rules).or_insert_with_key(|own| {
                let (mut rules, mut matrix) =
                    ([&own[..], &common].concat(), vec![0; count * count]);
                rules.sort_by_key(|&(named, is_own, .., time)| (is_own, named, time));
                for (named, _, from, to, time) in rules {
                    let span = |family: Option<usize>| family.map_or(0..count, |f| f..f + 1);
                    let cells = span(from).flat_map(|from| span(to).map(move |to| (from, to)));
                    cells
                        .filter(|(from, to)| from != to || named == 2)
                        .for_each(|(from, to)| matrix[from * count + to] = time);
                }
                matrix.into()
            });
            resource.setups = matrix.iter().any(|&time| time > 0).then(|| matrix.clone());
        }
        Ok(remark)
    }
}
