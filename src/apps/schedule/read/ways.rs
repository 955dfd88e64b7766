//! The ways to draw on resources, which multiply as a task needs more.

use anyhow::{Result, ensure};
use smallvec::SmallVec;

use super::resources::{Resources, WHOLE};
use crate::io::table::Cell;
use crate::io::table::values::Span;

const MAX_WAYS: usize = 2_000;

/// Some resources in hundredths, and the durations that come with them.
#[derive(Clone, Default)]
pub struct Way {
    pub demands: SmallVec<(usize, i64), 2>,
    pub spans: Vec<Span>,
}

impl Way {
    /// Demands stay in the order of their resources.
    fn plus(&self, resource: usize, amount: i64) -> Way {
        let mut more = self.clone();
        match more.demands.binary_search_by_key(&resource, |demand| demand.0) {
            Ok(place) => more.demands[place].1 += amount,
            Err(place) if amount > 0 => more.demands.insert(place, (resource, amount)),
            Err(_) => {}
        }
        more
    }

    /// Whether it draws on every resource of another.
    pub fn includes(&self, other: &Way) -> bool {
        other.demands.iter().all(|wanted| self.demands.iter().any(|own| own.0 == wanted.0))
    }

    pub fn with(&self, other: &Way) -> Way {
        let mut both = self.clone();
        for &(resource, amount) in &other.demands {
            both = both.plus(resource, amount);
        }
        both.spans.extend(&other.spans);
        both
    }
}

pub fn check_count(cell: Cell, ways: usize) -> Result<()> {
    let excess = || {
        format!("there are over {MAX_WAYS} ways to meet this: make a pool of those who are alike")
    };
    ensure!(ways <= MAX_WAYS, cell.error(excess()));
    Ok(())
}

/// The ways to draw an amount from the resource of a name, or from those with it as a skill.
pub fn shares(
    name: Cell,
    amount: i64,
    spans: Vec<Span>,
    resources: &mut Resources,
) -> Result<Vec<Way>> {
    let holders = resources.find_or_add(name)?;
    let first = Way { spans, ..Way::default() };
    if amount == 0 {
        return Ok(vec![first]);
    }
    if holders.len() == 1 || amount < WHOLE {
        return Ok(holders.iter().map(|&holder| first.plus(holder, amount)).collect());
    }
    ensure!(
        amount % WHOLE == 0,
        name.error("those with a skill are needed whole, or one of them in part")
    );
    let capacity = |holder: usize| resources.list[holder].capacity / WHOLE;
    let mut on_offer: i64 = holders.iter().map(|&holder| capacity(holder)).sum();
    let count = amount / WHOLE;
    ensure!(
        on_offer >= count,
        name.error(format!("this needs {count} of {}, and there are {on_offer}", name.text))
    );
    // Each share so far, with what it still lacks. The last holder gives all of that.
    let mut shares = vec![(first, count)];
    for &holder in &holders {
        let mut grown = vec![];
        on_offer -= capacity(holder);
        for (way, lacking) in shares {
            let least = (lacking - on_offer).max(0);
            let most = lacking.min(capacity(holder)).max(least);
            for given in (least..=most).rev() {
                grown.push((way.plus(holder, given * WHOLE), lacking - given));
                check_count(name, grown.len())?;
            }
        }
        shares = grown;
    }
    Ok(shares.into_iter().map(|share| share.0).collect())
}
