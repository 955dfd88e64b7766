//! Rows of totals, which are left out, and rows that are merely called Total, which stay.

use super::values::{Decimal, is_blank, number};
use super::{Kind, Place, Table, Vocabulary};

static TOTAL: Vocabulary = Vocabulary::new(&[
    "sub|grand| total; sum; summe; gesamt; totale; toplam; итого; всего; 合计",
    "total number|no| of| student|task|row|record|seat|capacity|hour|day|duration|time|count",
]);
/// How those in Latin letters begin.
const STARTS: [&str; 6] = ["tot", "sub", "gra", "sum", "ges", "top"];
/// Longer than any of them, with a number after it.
const MAX_LABEL_BYTES: usize = 40;
/// Notes may stand under a row of totals.
const MAX_ROWS_BELOW: usize = 2;

/// A row that looks like one of totals, and the field that says so.
pub struct Total {
    row: u32,
    label: Place,
}

fn says_total(cell: &str) -> bool {
    // Every row is tested, and few pass this.
    let starts_so = match cell.get(..3) {
        Some(start) if cell.is_ascii() => STARTS.iter().any(|own| own.eq_ignore_ascii_case(start)),
        _ => !cell.is_ascii(),
    };
    starts_so
        && cell.len() <= MAX_LABEL_BYTES
        && TOTAL.has_text(cell.trim_end_matches(|c: char| !c.is_alphabetic()))
}

impl Table {
    /// Keeps rows of totals from being taken for evidence, until the columns are known.
    pub(super) fn set_totals_aside(&mut self) -> Vec<Total> {
        let mut totals = vec![];
        self.rows.retain(|&row| {
            let mut cells =
                self.sheet.cells(row as usize).enumerate().filter(|(_, text)| !is_blank(text));
            let Some((label, first)) = cells.next() else { return true };
            let is_total = says_total(first) && cells.all(|(_, text)| Kind::Length.admits(text));
            totals.extend(is_total.then_some(Total { row, label }));
            !is_total
        });
        totals
    }

    /// A job may be called Total, and so may a task that is not the sum of the rest.
    pub(super) fn settle_totals(&mut self, totals: Vec<Total>) {
        let Some(first) = self.bindings.first() else { return };
        let name = self.place(self.schema.required[0]).unwrap_or(first.place);
        let is_repeated = totals.len() > 1;
        let is_total = |total: &Total| {
            let is_no_name = if self.fields[name].sources.contains(&total.label) {
                is_repeated || self.rows_below(total.row) == 0
            } else {
                is_blank(self.text(total.row, name))
            };
            is_no_name || self.adds_up(total.row)
        };
        let (totals, names): (Vec<Total>, Vec<Total>) = totals.into_iter().partition(is_total);
        self.leave_out(totals.len(), "of totals");
        if !names.is_empty() {
            let mut rows = self.rows.clone();
            rows.extend(names.iter().map(|name| name.row));
            rows.sort_unstable();
            self.set_rows(rows);
        }
    }

    fn rows_below(&self, row: u32) -> usize {
        self.rows.len() - self.rows.partition_point(|&other| other < row)
    }

    /// Whether this row is at the end, with a number that is the sum of several above it.
    fn adds_up(&self, total: u32) -> bool {
        let value = |row, place| number(&Decimal::Point.normalise(self.text(row, place)));
        let is_sum = |place| {
            let parts: Vec<f64> = self.rows.iter().filter_map(|&row| value(row, place)).collect();
            let sum: f64 = parts.iter().sum();
            parts.len() > 1 && value(total, place).is_some_and(|own| (own - sum).abs() < 1e-6)
        };
        self.rows_below(total) <= MAX_ROWS_BELOW && self.own_places().any(is_sum)
    }
}
