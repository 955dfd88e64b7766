//! The names in a cell of needs. `;` and `|` part them for sure, and commas and the like may.

use anyhow::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::NEEDS;
use super::resources::Resources;
use crate::io::table::lists::{Commas, bracketed, items};
use crate::io::table::{Cell, Kind, Place, Table, Vocabulary, key};

/// Planning tools part a task's people by commas. A list of machines may be a choice.
pub static TEAM: Vocabulary = Vocabulary::new(&[
    "resource name; resourcing; assigned to; assignee",
    "ressourcennamen; nombres de los recursos; nomes dos recursos; noms ressources",
]);
static NOBODY: Vocabulary = Vocabulary::new(&["tbd|tba|tbc|unassigned|nobody; not assigned"]);
/// These also stand within names, as in `R & D` and `A/C unit`.
const LOOSE_JOINTS: [&str; 4] = [" & ", " and ", "/", "+"];

/// Resources that are all needed. Any one cell of an inner list will do.
pub type Team<'a> = Vec<Vec<Cell<'a>>>;

/// What the whole of a field shows.
struct Spelling {
    /// Whether its heading is not our own, so that its writer knew no rules of ours.
    is_foreign: bool,
    commas: Option<Commas>,
    /// The keys of the names that stand in it by themselves, and of those in varied company.
    sure_names: FxHashSet<String>,
}

#[derive(Default)]
pub struct Teams(FxHashMap<Place, Spelling>);

impl Spelling {
    fn of(table: &Table, place: Place) -> Self {
        let all = table.sample(place).flat_map(|cell| items(cell, &[';', ',', '|', '\n']));
        let mut seen = FxHashSet::default();
        let mut sure_names = FxHashSet::default();
        for item in FxHashSet::from_iter(all) {
            let parts = split_loosely(item);
            // A word that many names share, as `Lathe` in `Lathe/1`, is no name.
            let can_recur = !item.contains('/');
            for part in &parts {
                if parts.len() == 1 || can_recur && !seen.insert(key(part)) {
                    sure_names.insert(key(part));
                }
            }
        }
        let usual = TEAM.has(table.heading(place)).then_some(Commas::And);
        Spelling {
            is_foreign: !table.bears_name_of(&NEEDS, place),
            commas: table.chosen_commas(place).or(usual),
            sure_names,
        }
    }

    /// The names in an item: one, unless something shows that there are several.
    fn names<'t>(&self, item: &'t str, resources: &Resources) -> Vec<&'t str> {
        if resources.knows(item) {
            return vec![item];
        }
        let is_sure = |part: &str| self.sure_names.contains(&key(part)) || resources.knows(part);
        let mut names = vec![];
        for name in split_at_commas(item, resources) {
            let parts = split_loosely(name);
            let sure = parts.iter().filter(|part| is_sure(part)).count();
            let are_names = sure == parts.len() || sure > 0 && self.is_foreign;
            if are_names && !resources.knows(name) && !name.contains('|') {
                names.extend(parts);
            } else {
                names.push(name);
            }
        }
        names
    }
}

impl Teams {
    pub fn read<'a>(&mut self, cell: Cell<'a>, resources: &Resources) -> Result<Team<'a>> {
        let Some(place) = cell.place else { return Ok(vec![]) };
        let table = cell.table();
        check_not_a_count(cell, place, resources)?;
        let spelling = self.0.entry(place).or_insert_with(|| Spelling::of(table, place));
        let is_nobody =
            |name: &str| spelling.is_foreign && NOBODY.has_text(name) && !resources.knows(name);
        let alternatives = |text: &'a str| items(text, &['|']).map(move |name| cell.part(name));
        let mut team = vec![];
        for item in items(cell.text, &[';', '\n']) {
            let mut names = match bracketed(item) {
                Some(names) if !resources.knows(item) => names.collect(),
                _ => spelling.names(item, resources),
            };
            names.retain(|name| !is_nobody(name));
            match if names.len() > 1 { spelling.commas } else { Some(Commas::And) } {
                Some(Commas::And) => {
                    team.extend(names.into_iter().map(|name| alternatives(name).collect()));
                }
                Some(Commas::Or) => team.push(names.into_iter().flat_map(alternatives).collect()),
                Some(Commas::Name) => team.push(alternatives(item).collect()),
                None => return Err(ask_about_commas(cell.part(item), place)),
            }
        }
        Ok(team)
    }
}

fn ask_about_commas(item: Cell, place: Place) -> Error {
    let table = item.table();
    let is_choice =
        table.heading(place).hints_at(&["machine", "eligible", "possible", "alternat", "station"]);
    let [likely, other] = if is_choice { ["or", "and"] } else { ["and", "or"] };
    let doubt = format!(
        "{:.60?} could be several resources that are all needed (part them with ;), a choice \
        (part them with |), or one name. The other choices are {} and =name",
        item.text,
        table.choose_commas(place, other)
    );
    item.ask(doubt, [table.choose_commas(place, likely)])
}

/// "Workers" over numbers says how many, not who.
fn check_not_a_count(cell: Cell, place: Place, resources: &Resources) -> Result<()> {
    const COUNTED: [&str; 9] =
        ["res", "recur", "worker", "operator", "staff", "team", "employee", "machines", "equip"];
    /// Larger numbers are identifiers.
    const MAX_COUNT: f64 = 1_000.0;
    let is_small_number = cell.text.parse().is_ok_and(|number: f64| number <= MAX_COUNT);
    if !is_small_number || resources.knows(cell.text) {
        return Ok(());
    }
    let table = cell.table();
    let heading = table.heading(place);
    let could_count =
        heading.hints_at(&COUNTED) && !heading.has_word(&["id", "no", "code", "name"]);
    if !could_count || table.is_chosen(cell.column) || !table.holds(place, Kind::Count) {
        return Ok(());
    }
    let doubt = format!(
        "{:?} seems to count resources, which is not read: write it in needs, as Fitters*2. \
        If the numbers are names, use {}",
        heading.text,
        table.choose(cell.column, &[place])
    );
    Err(cell.ask(doubt, [table.ignore(place)]))
}

fn split_loosely(text: &str) -> Vec<&str> {
    let mut parts = vec![text];
    for joint in LOOSE_JOINTS {
        parts = parts.into_iter().flat_map(|part| part.split(joint)).map(str::trim).collect();
    }
    // As in `C++`.
    if parts.contains(&"") { vec![text] } else { parts }
}

/// A decimal comma parts nothing, and nor does one in a name that the table of resources has.
fn split_at_commas<'t>(text: &'t str, resources: &Resources) -> Vec<&'t str> {
    let is_listed = |text: &str| {
        let name = text.split(['=', '*', '[', '|']).next().unwrap_or_default();
        !resources.is_open && resources.knows(name.trim())
    };
    let has_amounts = text.contains(['=', '[']);
    let mut names = vec![];
    let mut start = 0;
    let mut alternative = 0;
    for (place, mark) in text.match_indices([',', '|']) {
        if mark == "|" {
            alternative = place + 1;
            continue;
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let is_decimal = has_amounts
            && text[..place].ends_with(is_digit)
            && text[place + 1..].starts_with(is_digit);
        let is_in_name = !is_listed(&text[alternative..place]) && is_listed(&text[alternative..]);
        if !is_decimal && !is_in_name {
            names.push(text[start..place].trim());
            start = place + 1;
            alternative = start;
        }
    }
    names.push(text[start..].trim());
    names.retain(|name| !name.is_empty());
    names
}
