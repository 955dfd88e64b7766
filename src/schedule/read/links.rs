//! What a task comes after, such as `Cut; Pour +2d; Prime +1h..4h; Dig SS+1d`.

use std::collections::BTreeSet;

use anyhow::Result;

use super::times::Times;
use super::{MAX_MODES, items};
use crate::schedule::problem::{Link, Problem};
use crate::table::Row;

pub struct After<'a> {
    pub row: &'a Row<'a>,
    pub column: usize,
    /// That of the column of durations.
    pub heading: &'a str,
    pub times: Times,
}

/// An item as a name, and what may be a wait: the text from the last `+`, or from a `-` that
/// cannot be a hyphen.
pub fn split_wait(item: &str) -> Option<(&str, &str)> {
    let is_sign = |&(place, sign): &(usize, &str)| {
        let before = item[..place].to_lowercase();
        sign == "+" || [" ", "ss", "fs"].iter().any(|ending| before.ends_with(ending))
    };
    item.rmatch_indices(['+', '-']).find(is_sign).map(|(place, _)| item.split_at(place))
}

impl After<'_> {
    /// `find` gives the task of a name, or else says that there is none.
    pub fn links(
        &self,
        after: usize,
        find: impl Fn(&str) -> Option<usize>,
        complain: impl Fn(&str) -> String,
    ) -> Result<Vec<Link>> {
        let mut links = vec![];
        for item in items(self.row.text(self.column), &[';', '\n']).filter(|&item| item != "-") {
            let listed = || items(item, &[',']).map(|part| self.link(part, &find).ok()).collect();
            match self
                .link(item, &find)
                .map(|link| vec![link])
                .or_else(|fault| Option::ok_or(listed(), fault))
            {
                Ok(found) => links.extend(found.into_iter().map(|link| Link { after, ..link })),
                Err((name, fault)) => {
                    return Err(self
                        .row
                        .error(self.column, fault.unwrap_or_else(|| complain(name))));
                }
            }
        }
        Ok(links)
    }

    /// An error holds the name, and a fault unless it is that the name is unknown.
    fn link<'a>(
        &self,
        item: &'a str,
        find: impl Fn(&str) -> Option<usize>,
    ) -> Result<Link, (&'a str, Option<String>)> {
        if let Some(before) = find(item) {
            return Ok(Link { before, ..Link::default() });
        }
        let (name, wait) =
            split_wait(item).map_or((item, "+0"), |(name, wait)| (name.trim(), wait));
        let (stem, kind) =
            name.split_at_checked(name.len().saturating_sub(2)).unwrap_or((name, ""));
        let is_set_off = stem.ends_with(|c: char| c.is_whitespace() || c.is_numeric());
        let (before, is_from_start) = match (find(name), find(stem), kind.to_lowercase().as_str()) {
            (Some(before), ..) => (before, false),
            (_, Some(before), kind @ ("fs" | "ss")) if is_set_off => (before, kind == "ss"),
            (_, Some(_), "ff" | "sf") => {
                return Err((name, Some(format!("in {item:.60?}, only FS and SS are known"))));
            }
            _ => return Err((name, None)),
        };
        let length = |text: &str| {
            let fault =
                |fault| (name, Some(format!("in {item:.60?}, the wait {:?} {fault}", text.trim())));
            self.times.wait(text.trim(), self.heading).map_err(fault)
        };
        let (least, most) =
            wait[1..].split_once("..").map_or((&wait[1..], None), |(a, b)| (a, Some(b)));
        let least = length(least)? * if wait.starts_with('-') { -1 } else { 1 };
        let most = most.map(length).transpose()?;
        if most.is_some_and(|most| most < least) {
            return Err((
                name,
                Some(format!("in {item:.60?}, the longest wait is below the shortest")),
            ));
        }
        Ok(Link { before, after: 0, is_from_start, least, most })
    }
}

/// Links each task that must take place to what its optional predecessors follow, so that the
/// order holds when they are left out.
pub fn bridge_optional_tasks(problem: &mut Problem) -> Result<()> {
    let (incoming, mut work) = (problem.incoming_links(), 0);
    let is_optional = |task: usize| problem.tasks[task].is_optional();
    let ended = |task: usize| {
        incoming[task].iter().filter(|l| !l.is_from_start && l.least >= 0).map(|l| l.before)
    };
    for after in (0..incoming.len()).filter(|&task| !is_optional(task)) {
        let mut open = Vec::from_iter(ended(after).filter(|&task| is_optional(task)));
        let mut seen = BTreeSet::from_iter(ended(after));
        while let Some(task) = open.pop() {
            for before in ended(task).filter(|&before| seen.insert(before)) {
                problem.links.push(Link::new(before, after));
                open.extend(is_optional(before).then_some(before));
                work += 1;
            }
            anyhow::ensure!(work <= MAX_MODES, "too many tasks follow chains of optional ones");
        }
    }
    Ok(())
}
