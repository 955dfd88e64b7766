//! Links as databases export them: a row for each, with the kind and the lag in columns of their
//! own. They are rewritten as Primavera lists them, as in `Dig: SS+2d; Permit`.

use super::columns::AFTER;
use crate::io::table::heading::plain;
use crate::io::table::lists::items;
use crate::io::table::values::{Decimal, Span, Unit, number, span};
use crate::io::table::{Place, Table, Vocabulary};

static KIND: Vocabulary = Vocabulary::new(&[
    "link|dependency|relationship|relation|rel|predecessor|pred type; relationship",
]);
static LAG: Vocabulary = Vocabulary::new(&["link|relationship| lag time|"]);

pub fn gather(table: &mut Table) {
    let [mut links] = Vec::from_iter(table.places(&AFTER))[..] else { return };
    let kind = table.headed(&KIND).first().copied();
    let lag = table.unread_places().find(|&place| LAG.has_loosely(table.heading(place)));
    if kind.is_some() || lag.is_some() {
        links = with_kind_and_lag(table, links, kind, lag);
    }
    let has_one_each = !table.values(links).any(|text| text.contains([',', ';']));
    if has_one_each {
        links = table.gather_repeats(links);
    }
    table.rule_out(&AFTER);
    table.bind(&AFTER, links);
}

fn with_kind_and_lag(
    table: &mut Table,
    links: Place,
    kind: Option<Place>,
    lag: Option<Place>,
) -> Place {
    let unit = lag.and_then(|place| table.unit(place));
    let sources: Vec<Place> = [links].into_iter().chain(kind).chain(lag).collect();
    table.compose(&sources, |row, cell| {
        let names: Vec<&str> = items(row.text(links), &[',', ';']).collect();
        // One value serves all the links of its row, and a list gives one to each.
        let value = |place: Option<Place>, link: usize| {
            let text = place.map_or("", |place| row.text(place));
            let values: Vec<&str> = text.split([',', ';']).collect();
            if values.len() == names.len() { values[link].trim() } else { text }
        };
        let written = names.iter().enumerate().map(|(link, name)| {
            match (kind_code(value(kind, link)).as_str(), wait(value(lag, link), unit).as_str()) {
                ("", "") => name.to_string(),
                ("", wait) => format!("{name}: FS{wait}"),
                (kind, wait) => format!("{name}: {kind}{wait}"),
            }
        });
        cell.push_str(&Vec::from_iter(written).join("; "));
    })
}

/// `SS`, from `Start to Start` or Primavera's `PR_SS` too.
fn kind_code(text: &str) -> String {
    let letters = plain(text).replace("finish", "f").replace("start", "s").replace("to", "");
    letters.trim_start_matches("pr").to_uppercase()
}

fn wait(lag: &str, unit: Option<Unit>) -> String {
    let sign = if lag.starts_with('-') { '-' } else { '+' };
    let length = lag.trim_start_matches(['+', '-']);
    let plain = Decimal::Point.normalise(length);
    if items(lag, &[]).next().is_none() || span(&plain) == Some(Span::default()) {
        return String::new();
    }
    let symbol = if number(&plain).is_some() { unit.map_or("", Unit::symbol) } else { "" };
    format!("{sign}{length}{symbol}")
}
