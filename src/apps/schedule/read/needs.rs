//! What a task needs, such as `Drill A=90m | Drill B=2h; Fitter*2` or `Ann[50%],Bob`, spelt out
//! as modes.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::MAX_AMOUNT;
use super::columns::{DURATION, EACH, NEEDS, RESOURCE, UNITS, WHO};
use super::resources::{Resources, WHOLE, hundredths};
use super::teams::Teams;
use super::times::Times;
use super::ways::{Way, check_count, shares};
use crate::io::table::values::Span;
use crate::io::table::{Cell, Choice, Row, Topic};
use crate::schedule::problem::{Mode, Problem};

/// Most plans repeat a few cells, which are parsed once.
const MAX_REMEMBERED: usize = 50_000;

/// How long a task takes: a setup, and a time for each of so many.
#[derive(Clone, Copy)]
pub struct Work {
    pub setup: Span,
    pub count: f64,
    /// Unless `needs` gives it.
    pub time: Option<Span>,
}

pub struct Needs<'a> {
    times: Times,
    teams: Teams,
    remembered: FxHashMap<SmallVec<&'a str, 2>, Rc<[Way]>>,
    /// The first task that needs more than there is, and the most that any needs of each resource.
    shortage: Option<(Cell<'a>, String)>,
    peaks: BTreeMap<usize, i64>,
}

impl<'a> Needs<'a> {
    pub fn new(times: Times) -> Self {
        Needs {
            times,
            teams: Teams::default(),
            remembered: FxHashMap::default(),
            shortage: None,
            peaks: BTreeMap::new(),
        }
    }

    /// Every way to meet a row's needs and assignments. Demands are in hundredths until `finish`.
    pub fn modes(
        &mut self,
        row: Row<'a>,
        assigned: &[Row<'a>],
        work: Work,
        resources: &mut Resources,
    ) -> Result<SmallVec<Mode, 1>> {
        let own = self.own_ways(row, resources)?;
        let mut ways = own.clone();
        for row in assigned.iter().filter(|row| !row.get(&RESOURCE).is_empty()) {
            let cell = row.get(&RESOURCE);
            let amount = hundredths(row.get(&UNITS))?.unwrap_or(WHOLE);
            let choices = shares(cell, amount, vec![], resources)?;
            if let [only] = &choices[..]
                && own.iter().all(|way| way.includes(only))
            {
                continue;
            }
            check_count(cell, ways.len() * choices.len())?;
            ways = self.combine(cell, &ways, &choices, resources)?.into();
        }
        let mut modes = SmallVec::<Mode, 1>::with_capacity(ways.len());
        for way in ways.iter() {
            let mode = Mode::new(self.duration(row, way, work)?, way.demands[..].into());
            modes.extend((!modes.contains(&mode)).then_some(mode));
        }
        Ok(modes)
    }

    fn own_ways(&mut self, row: Row<'a>, resources: &mut Resources) -> Result<Rc<[Way]>> {
        let cells = || row.each(&NEEDS).chain(row.each(&WHO));
        let texts: SmallVec<&str, 2> = cells().map(|cell| cell.text).collect();
        if let Some(ways) = self.remembered.get(&texts) {
            return Ok(ways.clone());
        }
        let mut ways = vec![Way::default()];
        for cell in cells().filter(|cell| !cell.is_empty()) {
            for alternatives in self.teams.read(cell, resources)? {
                let mut choices = vec![];
                for alternative in alternatives {
                    choices.extend(self.alternative(alternative, resources)?);
                    check_count(cell, ways.len() * choices.len())?;
                }
                ways = self.combine(cell, &ways, &choices, resources)?;
            }
        }
        let ways: Rc<[Way]> = ways.into();
        if self.remembered.len() < MAX_REMEMBERED {
            self.remembered.insert(texts, ways.clone());
        }
        Ok(ways)
    }

    /// Of several durations in one way, the longest counts.
    fn duration(&self, row: Row, way: &Way, work: Work) -> Result<i64> {
        let times = if way.spans.is_empty() { work.time.as_slice() } else { &way.spans };
        let spans = times.iter().map(|&time| work.setup.plus(time, work.count));
        let longest = spans.map(|span| span.counted(self.times.workday)).max();
        let cell = || row.get(if row.table().has(&EACH) { &EACH } else { &DURATION });
        let Some(duration) = longest else { return cell().required(None) };
        let excess = || cell().error(format!("the limit is a duration of {MAX_AMOUNT}"));
        ensure!(duration <= MAX_AMOUNT, excess());
        Ok(duration)
    }

    /// Keeps those that there is enough for. If there are none, it notes what is lacking.
    fn combine(
        &mut self,
        cell: Cell<'a>,
        ways: &[Way],
        choices: &[Way],
        resources: &Resources,
    ) -> Result<Vec<Way>> {
        let mut all: Vec<Way> =
            ways.iter().flat_map(|way| choices.iter().map(|choice| way.with(choice))).collect();
        let is_excess =
            |&(resource, amount): &(usize, i64)| amount > resources.list[resource].capacity;
        let is_possible = |way: &Way| !way.demands.iter().any(is_excess);
        if all.iter().any(is_possible) {
            all.retain(is_possible);
            return Ok(all);
        }
        all.truncate(1);
        let Some(first) = all.first() else {
            return Err(cell.error(format!("too few resources can meet {:.60?}", cell.text)));
        };
        for (resource, amount) in first.demands.iter().copied().filter(is_excess) {
            let peak = self.peaks.entry(resource).or_default();
            *peak = amount.max(*peak);
            let own = &resources.list[resource];
            let [amount, capacity] =
                [amount, own.capacity].map(|hundredths| hundredths as f64 / WHOLE as f64);
            self.shortage.get_or_insert_with(|| {
                (cell, format!("this needs {amount} of {}, whose capacity is {capacity}", own.name))
            });
        }
        Ok(all)
    }

    /// A resource or a skill, perhaps with an amount and a duration.
    fn alternative(&self, cell: Cell<'a>, resources: &mut Resources) -> Result<Vec<Way>> {
        let split = |text: &'a str, sign| {
            let (name, rest) = text.rsplit_once(sign)?;
            (!name.is_empty() && !resources.knows(text)).then(|| (name.trim(), rest.trim()))
        };
        let mut name = cell.text;
        let mut spans = vec![];
        let mut amount = WHOLE;
        if let Some((rest, time)) = split(name, '=') {
            let time = cell.part(time);
            spans.push(time.required(self.times.span(time)?)?);
            name = rest;
        }
        let is_amount =
            |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(']');
        let in_brackets = split(name, '[').filter(|parts| is_amount(parts.1));
        if let Some((rest, count)) = in_brackets.or(split(name, '*')) {
            let count = cell.part(count.trim_end_matches(']').trim());
            amount = count.required(hundredths(count)?)?;
            name = rest;
        }
        shares(cell.part(name), amount, spans, resources)
    }

    /// Refuses what no capacity meets, and counts whole resources again where none is shared out.
    pub fn finish(self, resources: &mut Resources, problem: &mut Problem) -> Result<()> {
        let Some((cell, cause)) = self.shortage else {
            return resources.count_whole(&mut problem.tasks);
        };
        let enough = |(&resource, peak): (&usize, &i64)| {
            let name = &resources.list[resource].name;
            Choice::offered(Topic::Capacity, format_args!("{name}={}", (peak + WHOLE - 1) / WHOLE))
        };
        Err(cell.ask(cause, self.peaks.iter().map(enough)))
    }
}
