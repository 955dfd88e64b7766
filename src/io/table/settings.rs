//! The table of settings, in which options can be saved.

use anyhow::Result;

use super::heading::plain;
use super::{Cell, Choice, Column, Kind, Schema, Table, Topic};
use crate::io::input::nearest_name;

static SETTING: Column = Column::new("setting", Kind::Text, &["name", "key", "option|parameter"]);
static VALUE: Column = Column::new("value", Kind::Text, &[]);
pub static SETTINGS: Schema =
    Schema { required: &[&SETTING, &VALUE], ..Schema::new("settings", &["setting"]) };

const SYNONYMS: [(&str, &str); 6] = [
    ("startdate", "start"),
    ("planstart", "start"),
    ("workinghours", "hours"),
    ("minimize", "minimise"),
    ("goal", "minimise"),
    ("objective", "minimise"),
];

#[derive(Default)]
pub struct Settings(pub(super) Option<Table>);

fn name_of(cell: Cell) -> String {
    let name = plain(cell.text.split(['(', '[']).next().unwrap_or_default());
    SYNONYMS.iter().find(|synonym| synonym.0 == name).map_or(name, |synonym| synonym.1.to_owned())
}

impl Settings {
    /// The cells that give a setting its values.
    pub fn values(&self, name: &str) -> impl Iterator<Item = Cell<'_>> {
        let name = plain(name);
        let rows = self.0.iter().flat_map(Table::rows);
        let own = rows.filter(move |row| name_of(row.get(&SETTING)) == name);
        own.map(|row| row.get(&VALUE)).filter(|cell| !cell.is_empty())
    }

    pub fn value(&self, name: &str) -> Result<Option<Cell<'_>>> {
        let mut values = self.values(name);
        match (values.next(), values.next()) {
            (_, Some(second)) => Err(second.error("this setting is given twice")),
            (first, None) => Ok(first),
        }
    }

    /// The choices that are saved. Any other setting must be one of the command's `own`.
    pub(super) fn choices(&self, topics: &[Topic], own: &[&str]) -> Result<Vec<Choice>> {
        let known: Vec<String> = topics
            .iter()
            .map(|topic| topic.name())
            .chain(own.iter().map(|&name| name.to_owned()))
            .collect();
        for cell in self.0.iter().flat_map(Table::rows).map(|row| row.get(&SETTING)) {
            if !known.iter().any(|known| plain(known) == name_of(cell)) {
                let hint = nearest_name(cell.text, known.iter().map(String::as_str));
                let cause = format!("there is no setting {:.60?}{hint}", cell.text);
                return Err(cell.error(format!("{cause}. The settings are: {}", known.join(", "))));
            }
        }
        let mut choices = vec![];
        for &topic in topics {
            if topic.is_single() {
                self.value(&topic.name())?;
            }
            for cell in self.values(&topic.name()) {
                let choice = cell.parse(|text| Choice::new(topic, text))?;
                choices.extend(choice.map(|choice| choice.saved_at(cell.address())));
            }
        }
        Ok(choices)
    }
}
