//! Sheets without a header, which go on from one that has it. Exports overflow so.

use super::evidence::is_numbered_code;
use super::header::Start;

impl Start {
    /// For each row under the header, the places of its codes and numbers.
    fn patterns(&self) -> impl Iterator<Item = Vec<usize>> {
        (self.header + 1..self.rows.row_count()).map(|row| self.pattern(row))
    }

    fn pattern(&self, row: usize) -> Vec<usize> {
        let codes = self.rows.cells(row).enumerate().filter(|(_, cell)| is_numbered_code(cell));
        codes.map(|(place, _)| place).collect()
    }

    /// Whether this has no headings, and begins as the rows under the other's header do.
    pub fn continues(&self, other: &Start) -> bool {
        let own = self.pattern(self.header);
        self.fit.required == 0
            && other.fit.required > 0
            && !own.is_empty()
            && other.patterns().any(|pattern| pattern == own)
    }

    pub fn headings(&self) -> Vec<String> {
        self.rows.cells(self.header).map(str::to_owned).collect()
    }
}
