//! Rounds the rows of the tableau whose basic variables are not whole (Gomory, 1960). Each is made
//! afresh in integers, from about the multiples that the simplex gives.

use super::Separator;
use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;

/// What stands for 1 among whole multiples. Every number up to 16 divides it, so that small
/// fractions are exact.
const ONE: i64 = 720_720 << 16;
/// No further row of the tableau is taken after this many steps.
const TABLEAU_STEPS: usize = 3_000_000;
/// Dense rows slow every pivot. A cut may have this many terms, and one for so many columns.
const MIN_ALLOWED_TERMS: usize = 300;
const COLUMNS_PER_TERM: usize = 10;

impl Separator<'_> {
    pub(super) fn round_tableau(&mut self) -> Vec<Sum> {
        let mut rows = Vec::from_iter(self.program.fractional(self.point));
        let closeness = |var: usize| (self.point.0[var].rem_euclid(1.0) - 0.5).abs();
        // The rounding of a wide variable changes little.
        let is_wide = |var: usize| self.root.width(Signed::of(var)) > 1;
        let rank = |&(_, var): &(usize, usize)| closeness(var) + f64::from(is_wide(var));
        rows.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let most_terms = MIN_ALLOWED_TERMS + self.program.variables.len() / COLUMNS_PER_TERM;
        let end = self.program.simplex.steps + TABLEAU_STEPS;
        let mut cuts = vec![];
        for (row, var) in rows {
            if self.program.simplex.steps < end {
                cuts.extend(self.round_tableau_row(row, var));
            }
        }
        cuts.retain(|cut| cut.terms.len() <= most_terms);
        cuts
    }

    fn round_tableau_row(&mut self, row: usize, var: usize) -> Option<Sum> {
        let multiples = self.program.tableau_multiples(row, var);
        let whole = |multiple: f64| (multiple * ONE as f64 + 0.5_f64.copysign(multiple)) as i64;
        let multiples = multiples.into_iter().map(whole).enumerate();
        let base = self.base(&Vec::from_iter(multiples.filter(|&(_, own)| own != 0)))?;
        self.round(&base, ONE.into())
    }
}
