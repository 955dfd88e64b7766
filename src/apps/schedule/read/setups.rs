//! The table of setups between families.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::columns::{FROM_FAMILY, RESOURCE, TIME, TO_FAMILY};
use super::resources::{Resources, WHOLE, is_any};
use super::times::Times;
use crate::io::table::{Cell, Choice, Names, Table, Topic, key};
use crate::schedule::problem::Resource;
use crate::schedule::setups::{SetupRows, Setups};

/// Over all resources that differ in their setups.
const MAX_SETUP_CELLS: usize = 20_000_000;
/// Each is compared with every family that the table lacks.
const MAX_UNKNOWN_COMPARED: usize = 1_000;
const WORD_LENGTHS: Range<usize> = 4..60;

/// Gives each resource its setups. Returns remarks on rows that never count.
pub fn read_setups(
    table: &Table,
    times: Times,
    families: &Names,
    resources: &mut Resources,
) -> Result<Vec<String>> {
    let mut remarks = Vec::from_iter(check_families(table, families)?);
    let mut own = vec![SetupRows::new(); resources.list.len()];
    let mut common = SetupRows::new();
    let mut seen = HashMap::new();
    let family = |cell: Cell| match families.get(cell.text) {
        Some(family) => Some(Some(family + 1)),
        None => is_any(cell.text).then_some(None),
    };
    for row in table.rows() {
        let cell = row.get(&TIME);
        let time = cell.required(times.work(cell)?)?;
        let named = resources.listed(row.get(&RESOURCE))?;
        let Some(change) = family(row.get(&FROM_FAMILY)).zip(family(row.get(&TO_FAMILY))) else {
            continue;
        };
        let (first_time, _) = *seen.entry((change, named.clone())).or_insert((time, row.line()));
        ensure!(
            first_time == time,
            cell.error("an earlier row gives another time for this change")
        );
        if named.is_none() {
            common.insert(change, time);
        }
        let is_shared_machine = |&index: &usize| {
            resources.list[index].is_shared && resources.list[index].capacity <= WHOLE
        };
        for index in named.unwrap_or_else(|| (0..own.len()).filter(is_shared_machine).collect()) {
            let name = &resources.list[index].name;
            let cause = || format!("{name} has no setups, as it does not take one task at a time");
            ensure!(resources.list[index].is_machine, row.get(&RESOURCE).error(cause()));
            let longest = own[index].entry(change).or_default();
            *longest = time.max(*longest);
        }
    }
    let outranked = seen.iter().filter(|&(((from, to), named), &(time, _))| {
        let general = || seen.get(&((None, None), named.clone()));
        from.is_some() != to.is_some() && general().is_some_and(|general| general.0 > time)
    });
    remarks.extend(outranked.map(|(_, &(_, line))| line).min().map(|line| {
        format!(
            "{}, line {line} never counts, since the row for any change is longer. Name both \
            families to shorten a setup.",
            table.name()
        )
    }));
    share_out(table, own, common.into(), families.len() + 1, &mut resources.list)?;
    Ok(remarks)
}

/// A family that no task has need not be a mistake, and gets a remark. It is one if it looks like
/// a family that the table lacks, or if no task has any.
fn check_families(table: &Table, families: &Names) -> Result<Option<String>> {
    let cells = table.rows().flat_map(|row| [row.get(&FROM_FAMILY), row.get(&TO_FAMILY)]);
    let named: BTreeSet<usize> = cells.clone().filter_map(|cell| families.get(cell.text)).collect();
    let lacking = (0..families.len()).filter(|family| !named.contains(family));
    let lacking = Vec::from_iter(lacking.map(|family| families.spelling(family)));
    let mut seen = BTreeSet::new();
    let mut remark = None;
    for cell in cells.filter(|cell| !is_any(cell.text) && families.get(cell.text).is_none()) {
        if families.len() == 0 {
            let doubt =
                "no task has a family. Give the tasks a column \"family\", or go on without setups";
            return Err(cell.ask(doubt, [Choice::offered(Topic::Table, "setups=none")]));
        }
        let is_new = seen.len() < MAX_UNKNOWN_COMPARED && seen.insert(cell.text);
        if is_new && let Some(meant) = lacking.iter().find(|own| is_misspelling(cell.text, own)) {
            return Err(cell.error(format!(
                "no task has the family {:?}, and no row names {meant:?}. If they are two families, \
                give that one a row as well",
                cell.text
            )));
        }
        remark.get_or_insert_with(|| {
            format!("{}: {}", cell.address(), families.complaint(cell.text))
        });
    }
    Ok(remark)
}

/// Codes such as `A` and `B`, or `PVC1` and `PVC2`, differ by one sign on purpose.
fn is_misspelling(typed: &str, name: &str) -> bool {
    let is_word =
        |text: &str| WORD_LENGTHS.contains(&text.len()) && !text.contains(char::is_numeric);
    is_word(typed) && is_word(name) && strsim::osa_distance(&key(typed), &key(name)) == 1
}

/// Resources with the same rows share one table of times.
fn share_out(
    table: &Table,
    own: Vec<SetupRows>,
    common: Arc<SetupRows>,
    families: usize,
    resources: &mut [Resource],
) -> Result<()> {
    let mut known = HashMap::<SetupRows, Arc<Setups>>::new();
    for (resource, rows) in resources.iter_mut().zip(own).filter(|own| own.0.is_machine) {
        let is_within = known.len() * families * families <= MAX_SETUP_CELLS;
        ensure!(is_within, "{}: too many resources differ in their setups", table.name());
        let setups = known
            .entry(rows)
            .or_insert_with_key(|rows| Setups::new(rows.clone(), common.clone(), families).into());
        resource.setups = (setups.longest() > 0).then(|| setups.clone());
    }
    Ok(())
}
