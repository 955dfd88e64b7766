//! What a task needs, such as `Drill A=90m | Drill B=2h; Fitter*2`, spelt out as modes.

use std::collections::BTreeMap;

use anyhow::Result;
use smallvec::SmallVec;

use super::resources::Resources;
use super::times::Times;
use super::{MAX_AMOUNT, items};
use crate::schedule::calendar::day_and_week;
use crate::schedule::problem::Mode;
use crate::table::{Row, Span, integer};

const MAX_WAYS: usize = 2_000;

/// Some resources, and the durations that come with them.
#[derive(Clone, Default)]
struct Way {
    demands: BTreeMap<usize, i64>,
    spans: Vec<Span>,
}

pub struct Needs<'a> {
    pub row: &'a Row<'a>,
    pub column: usize,
    /// That of the column of durations.
    pub heading: &'a str,
    pub times: Times,
}

impl Needs<'_> {
    /// Every way to meet the needs. One with no duration of its own takes `usual`.
    pub fn modes(
        &self,
        resources: &mut Resources,
        usual: Option<Span>,
    ) -> Result<SmallVec<[Mode; 1]>> {
        let mut ways = vec![Way::default()];
        for item in items(self.row.text(self.column), &[';', '\n']).filter(|&item| item != "-") {
            let mut choices = vec![];
            for alternative in items(item, &['|']) {
                choices.extend(self.alternative(alternative, resources)?);
                self.check_size(ways.len() * choices.len())?;
            }
            ways =
                ways.iter().flat_map(|way| choices.iter().map(|choice| way.with(choice))).collect();
            let excess = |way: &Way| {
                way.demands
                    .iter()
                    .map(|(&r, &amount)| (&resources.list[r], amount))
                    .find(|(r, amount)| *amount > r.capacity)
            };
            let first_excess = ways.first().and_then(excess);
            ways.retain(|way| excess(way).is_none());
            if ways.is_empty() {
                let cause = first_excess.map_or(
                    format!("too few resources can meet {item:?}"),
                    |(resource, amount)| {
                        format!(
                            "this needs {amount} of {}, whose capacity is {}",
                            resource.name, resource.capacity
                        )
                    },
                );
                return Err(self.row.error(self.column, cause));
            }
        }
        let mut modes = SmallVec::<[Mode; 1]>::new();
        for way in ways {
            let hours = way.demands.keys().filter_map(|&r| resources.list[r].hours.as_deref());
            let own_hours = resources.hours.as_deref().filter(|_| way.demands.is_empty());
            let spans = if way.spans.is_empty() { usual.as_slice() } else { &way.spans };
            let has_days = spans.iter().any(|span| span.days + span.weeks > 0.0);
            let lengths = if has_days { day_and_week(hours.chain(own_hours)) } else { (0, 0) };
            let duration = spans.iter().map(|span| span.counted(lengths)).max();
            let duration =
                duration.ok_or_else(|| self.row.error(1, "the cell for \"duration\" is empty"))?;
            let mode = Mode::new(duration, way.demands.into_iter().collect());
            modes.extend((!modes.contains(&mode)).then_some(mode));
        }
        Ok(modes)
    }

    fn check_size(&self, ways: usize) -> Result<()> {
        let cause = || {
            format!(
                "there are over {MAX_WAYS} ways to meet this: make a pool of those who are alike"
            )
        };
        if ways > MAX_WAYS { Err(self.row.error(self.column, cause())) } else { Ok(()) }
    }

    /// A resource or a skill, perhaps with an amount and a duration.
    fn alternative(&self, text: &str, resources: &mut Resources) -> Result<Vec<Way>> {
        let fault = |part: &str, fault: String| {
            self.row.error(self.column, format!("in {text:.60?}, {part:.40?} {fault}"))
        };
        let split = |text, sign| {
            Some(text)
                .filter(|&text| !resources.knows(text))
                .and_then(|text: &str| text.rsplit_once(sign))
                .filter(|parts| !parts.0.is_empty())
        };
        let (mut name, mut spans, mut amount) = (text, vec![], 1);
        if let Some((rest, span)) = split(name, '=') {
            spans.push(self.times.span(span.trim(), self.heading).map_err(|f| fault(span, f))?);
            name = rest.trim();
        }
        if let Some((rest, count)) = split(name, '*') {
            amount = integer(count.trim(), 1..=MAX_AMOUNT).map_err(|f| fault(count, f))?;
            name = rest.trim();
        }
        let holders = resources.find_or_add(name, self.row, self.column)?;
        // Each share so far, with what it still lacks. The last holder gives all of that.
        let mut shares = vec![(Way { spans, ..Way::default() }, amount)];
        let mut on_offer: i64 = holders.iter().map(|&r| resources.list[r].capacity).sum();
        if holders.len() > 1 && on_offer < amount {
            let cause = format!("this needs {amount} of {name}, and there are {on_offer}");
            return Err(self.row.error(self.column, cause));
        }
        for &holder in &holders {
            let (capacity, mut grown) = (resources.list[holder].capacity, vec![]);
            on_offer -= capacity;
            for (way, lacking) in shares {
                let least = (lacking - on_offer).max(0);
                for given in (least..=lacking.min(capacity).max(least)).rev() {
                    let mut way = way.clone();
                    way.demands.extend((given > 0).then_some((holder, given)));
                    grown.push((way, lacking - given));
                    self.check_size(grown.len())?;
                }
            }
            shares = grown;
        }
        Ok(shares.into_iter().map(|share| share.0).collect())
    }
}

impl Way {
    fn with(&self, other: &Way) -> Way {
        let mut both = self.clone();
        other.demands.iter().for_each(|(&r, amount)| *both.demands.entry(r).or_default() += amount);
        both.spans.extend(&other.spans);
        both
    }
}
