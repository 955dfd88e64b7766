//! Which row is under which, as levels, codes such as `1.2`, indents or a column `parent` show.

use anyhow::Result;

use super::columns::{DURATION, ID, NAME, OUTLINE, PARENT, TASK};
use super::network::Network;
use crate::io::table::{Cell, Kind, Place, Row, Table};
use crate::schedule::clock::{DAY, WEEK};

/// A stray space is no outline.
const MIN_INDENT: usize = 2;
/// Codes that repeat more name the groups that tasks are in, as Primavera's do.
const MIN_VARIETY_OF_CODES: f64 = 0.8;

/// How a field shows an outline.
#[derive(Clone, Copy)]
enum Style {
    Levels,
    Codes,
    Indents,
}

/// For each row of the network, or none at all if the table has no outline.
pub fn parents(network: &Network) -> Result<Vec<Option<u32>>> {
    let table = network.table;
    if let Some(field) = table.place(&OUTLINE) {
        return Ok(parents_by(network, field));
    }
    let mut parents = vec![];
    if table.has(&PARENT) {
        parents.resize(network.rows.len(), None);
        for tie in network.parents()? {
            parents[tie.after] = Some(tie.before as u32);
        }
    } else if !table.is_settled(&OUTLINE) {
        check_unannounced(table)?;
    }
    Ok(parents)
}

/// `1.2` is within `1` and `1.0`. And `1.10.1` is within `1.1`, as a spreadsheet saves `1.10`.
fn is_within(code: &str, outer: &str) -> bool {
    let outer = outer.trim_end_matches(".0").trim_end_matches('.');
    let Some(mut rest) = code.strip_prefix(outer) else { return false };
    if outer.matches('.').count() == 1 {
        rest = rest.trim_start_matches('0');
    }
    !outer.is_empty() && rest.starts_with('.') && ![".", ".0"].contains(&rest)
}

fn level(cell: Cell) -> Option<u32> {
    cell.text.trim_end_matches(".0").parse().ok()
}

impl Style {
    fn of(table: &Table, field: Place, cells: &[Cell]) -> Self {
        let heading = table.heading(field);
        let could_be_levels = heading.has_word(&["level"])
            || !heading.has_word(&["wbs", "number", "id"]) && table.grouping(field).has_repeats();
        if could_be_levels && cells.iter().all(|&cell| level(cell).is_some()) {
            Style::Levels
        } else if table.grouping(field).variety() >= MIN_VARIETY_OF_CODES
            && cells.windows(2).any(|pair| is_within(pair[1].text, pair[0].text))
        {
            Style::Codes
        } else {
            Style::Indents
        }
    }

    fn is_under(self, cell: Cell, outer: Cell) -> bool {
        match self {
            Style::Levels => level(cell) > level(outer),
            Style::Codes => is_within(cell.text, outer.text),
            Style::Indents => cell.indent() > outer.indent(),
        }
    }
}

fn parents_by(network: &Network, field: Place) -> Vec<Option<u32>> {
    let rows = network.rows;
    let cell = |row: usize| rows[row].at(&OUTLINE, field);
    let mut order: Vec<usize> = (0..rows.len()).filter(|&row| !cell(row).is_empty()).collect();
    order.sort_by_key(|&row| rows[row].line());
    let style =
        Style::of(network.table, field, &Vec::from_iter(order.iter().map(|&row| cell(row))));
    // MS Project gives the whole project the code 0.
    let is_project = |&row: &usize| {
        matches!(style, Style::Codes) && cell(row).text == "0" && is_longest(network, rows[row])
    };
    let project = order.first().copied().filter(is_project);
    let mut parents = vec![None; rows.len()];
    let mut open: Vec<usize> = vec![];
    for row in order {
        let has_ended =
            |outer: &mut usize| Some(*outer) != project && !style.is_under(cell(row), cell(*outer));
        while open.pop_if(has_ended).is_some() {}
        parents[row] = open.last().map(|&outer| outer as u32);
        open.push(row);
    }
    parents
}

fn is_longest(network: &Network, row: Row) -> bool {
    let length = |row: Row| {
        let span = network.times.span(row.get(&DURATION)).ok()??;
        Some(span.counted((DAY, WEEK)))
    };
    let own = length(row);
    network.rows.iter().all(|&other| length(other) <= own)
}

/// An outline that no heading announces: codes within each other, levels, or indented names.
fn check_unannounced(table: &Table) -> Result<()> {
    let neighbours = |place| table.sample(place).zip(table.sample(place).skip(1));
    let has_codes = |&place: &Place| {
        neighbours(place).any(|(outer, code)| is_within(code, outer))
            && !table.grouping(place).has_repeats()
    };
    let has_levels = |&place: &Place| {
        let rises_by_one = |(outer, inner): (&str, &str)| match (outer.parse(), inner.parse()) {
            (Ok::<u16, _>(outer), Ok::<u32, _>(inner)) => inner <= u32::from(outer) + 1,
            _ => false,
        };
        table.heading(place).hints_at(&["level", "indent", "outline", "nivel", "niveau", "ebene"])
            && neighbours(place).all(rises_by_one)
            && table.grouping(place).count > 1
    };
    let has_indents = |&place: &Place| {
        let indents = || table.rows().map(|row| row.at(&NAME, place).indent());
        indents().zip(indents().skip(1)).any(|(outer, inner)| inner >= outer + MIN_INDENT)
            && !table.holds(place, Kind::Count)
    };
    let naming = || [&TASK, &ID, &NAME].into_iter().flat_map(|column| table.places(column));
    let found = naming().chain(table.unread_places()).find(has_codes);
    let found = found.or_else(|| table.unread_places().find(has_levels));
    let Some(place) = found.or_else(|| naming().find(has_indents)) else { return Ok(()) };
    let doubt = format!(
        "{:?} shows an outline, whose summary rows are not work. If every row is a task, use \
        --column 'outline level='",
        table.label(place)
    );
    Err(table.ask(place, doubt, [table.choose(&OUTLINE, &[place])]))
}
