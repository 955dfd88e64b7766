//! Fields that are worked out from the file's own.

use super::field::Field;
use super::heading::Heading;
use super::source::Sheet;
use super::values::is_blank;
use super::{Place, Row, Table, Topic};

/// Stand for fields that no file has: the number of each row, and the title of the sheet or file.
pub const ROW_NUMBER: &str = "#row";
pub const ROW_NUMBER_FROM_0: &str = "#row0";
pub const SHEET_TITLE: &str = "#sheet";

impl Table {
    /// A cell for each row of the sheet.
    fn derive(&self, mut write: impl FnMut(u32, &mut String)) -> Sheet {
        let mut cells = Sheet::default();
        let mut text = String::new();
        for row in 0..self.sheet.row_count() {
            text.clear();
            write(row as u32, &mut text);
            cells.start_row(0);
            cells.push(&text);
        }
        cells
    }

    fn add_field(&mut self, reference: String, sources: Vec<Place>, cells: Sheet) -> Place {
        self.fields.push(Field {
            heading: Heading::label(&reference),
            reference,
            sources,
            derived: Some(cells),
            is_added: true,
            is_filled: true,
            ..Field::default()
        });
        self.fields.len() - 1
    }

    /// A field whose cells are written from those of these.
    pub fn compose(&mut self, places: &[Place], write: impl Fn(Row, &mut String)) -> Place {
        let cells = self.derive(|row, cell| write(Row::new(self, row), cell));
        let reference = Vec::from_iter(places.iter().map(|&place| self.label(place))).join("+");
        let sources = places.iter().flat_map(|&place| &self.fields[place].sources);
        self.add_field(reference, sources.copied().collect(), cells)
    }

    /// A field with the cells of these, parted by spaces.
    pub fn join(&mut self, places: &[Place]) -> Place {
        if let [only] = places {
            return *only;
        }
        self.compose(places, |row, joined| {
            let parts = places.iter().map(|&place| row.text(place));
            for part in parts.filter(|part| !is_blank(part)) {
                joined.push_str(part);
                joined.push(' ');
            }
        })
    }

    /// Makes one row of neighbours that differ only in a field. Returns the field that lists
    /// their values.
    pub fn gather_repeats(&mut self, list: Place) -> Place {
        let sources = self.fields[list].sources.clone();
        let others: Vec<Place> =
            self.own_places().filter(|place| !sources.contains(place)).collect();
        let is_repeat = |&first: &u32, &second: &u32| {
            let is_same = |place: Place| self.text(first, place) == self.text(second, place);
            others.iter().all(|&place| is_same(place)) && !is_same(list)
        };
        let firsts: Vec<u32> = self.rows.chunk_by(is_repeat).map(|run| run[0]).collect();
        if firsts.len() == self.rows.len() {
            return list;
        }
        let mut runs = self.rows.chunk_by(is_repeat).peekable();
        let cells = self.derive(|row, cell| match runs.next_if(|run| run[0] == row) {
            Some(run) => cell.extend(run.iter().flat_map(|&row| [self.text(row, list), ";"])),
            None => cell.push_str(self.text(row, list)),
        });
        self.leave_out(self.rows.len() - firsts.len(), "joined to the row above");
        self.set_rows(firsts);
        self.add_field(self.label(list).to_owned(), sources, cells)
    }

    /// The field that a user's text names, if it is one of those that no file has.
    pub(super) fn invent(&mut self, text: &str) -> Option<Place> {
        let reference = text.to_lowercase();
        let cells = match reference.as_str() {
            ROW_NUMBER => self.row_numbers(1),
            ROW_NUMBER_FROM_0 => self.row_numbers(0),
            SHEET_TITLE => self.derive(|_, cell| cell.push_str(&self.title)),
            _ => return None,
        };
        Some(self.add_field(reference, vec![self.fields.len()], cells))
    }

    fn row_numbers(&self, first: usize) -> Sheet {
        let mut counted = [&self.rows[..], &self.filtered].concat();
        counted.sort_unstable();
        self.derive(|row, cell| {
            cell.extend(counted.binary_search(&row).map(|index| (first + index).to_string()));
        })
    }

    /// Applies `--fill`: an empty cell stands for the one above it.
    pub(super) fn fill_down(&mut self) {
        let choices = self.choices.clone();
        for fill in choices.for_table(Topic::Fill, self.schema.name) {
            for place in self.find_all(fill.said) {
                fill.choice.mark_used(self.schema.name);
                let mut above = "";
                let cells = self.derive(|row, cell| {
                    let own = self.text(row, place);
                    if !own.is_empty() && self.rows.binary_search(&row).is_ok() {
                        above = own;
                    }
                    cell.push_str(if own.is_empty() { above } else { own });
                });
                self.fields[place].derived = Some(cells);
            }
        }
    }
}
