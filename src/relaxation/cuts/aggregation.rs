//! Which sums of rows to round: those of the tableau (Gomory, 1960), and short paths of rows that
//! share wide variables (Marchand and Wolsey, 2001).

use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::Separator;
use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Source};

/// What stands for 1 among whole multiples. Every number up to 16 divides it, so that small
/// fractions are exact.
const ONE: i64 = 720_720 << 16;
/// No further row of the tableau is taken after this many steps.
const TABLEAU_STEPS: usize = 3_000_000;
/// Dense rows slow every pivot. A cut may have this many terms, and one for so many columns.
const MIN_ALLOWED_TERMS: usize = 300;
const COLUMNS_PER_TERM: usize = 10;

const MAX_PATHS: usize = 500;
const MAX_PATH_ROWS: usize = 8;
/// A row that is further than this from the solution starts no path.
const MAX_START_DISTANCE: f64 = 0.1;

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

    /// Starts from each tight row of the model, and adds rows until the rounding gives a cut.
    pub(super) fn round_paths(&mut self) -> Vec<Sum> {
        // By wide variable: the tight rows that have it, and its coefficient there.
        let mut holders = FxHashMap::<usize, Vec<(usize, i64)>>::default();
        let mut starts = vec![];
        for (place, active) in self.program.rows.iter().enumerate() {
            let sum = &active.row.sum;
            if active.row.source != Source::Cut && self.point.distance(sum) > -MAX_START_DISTANCE {
                for &(a, x) in sum.terms.iter().filter(|&&(_, x)| self.freedom(x) > 0.0) {
                    holders.entry(x.var()).or_default().push((place, x.orient(a)));
                }
                starts.push((place, 1));
                starts.extend(active.row.is_equation.then_some((place, -1)));
            }
        }
        fastrand::Rng::with_seed(self.program.rows.len() as u64).shuffle(&mut starts);
        starts.truncate(MAX_PATHS);
        starts.into_iter().filter_map(|start| self.round_path(start, &holders)).collect()
    }

    /// For a wide variable: how far it is from its nearer bound. That much spoils a rounding.
    fn freedom(&self, x: Signed) -> f64 {
        let distance = self.point.height(x, &self.root).min(self.point.height(-x, &self.root));
        if self.root.width(x) > 1 && distance > INTEGRALITY_TOLERANCE { distance } else { 0.0 }
    }

    fn round_path(
        &mut self,
        start: (usize, i64),
        holders: &FxHashMap<usize, Vec<(usize, i64)>>,
    ) -> Option<Sum> {
        let mut path = vec![start];
        loop {
            let base = self.base(&path)?;
            if let Some(divisor) = base.best_divisor(&mut self.program.simplex.steps)
                && let Some(cut) = self.round(&base, divisor)
            {
                return Some(cut);
            }
            if path.len() == MAX_PATH_ROWS {
                return None;
            }
            // The freest variable goes, by the shortest row that has it.
            let next_row = |var: usize| {
                let unused = holders.get(&var)?.iter();
                let unused = unused.filter(|(row, _)| path.iter().all(|(own, _)| own != row));
                unused.min_by_key(|(row, _)| self.program.rows[*row].row.sum.terms.len()).copied()
            };
            let options = base.variables().filter(|&(_, x)| self.freedom(x) > 0.0);
            let options = options.filter_map(|(a, x)| Some((a, x, next_row(x.var())?)));
            let (own, x, (row, theirs)) =
                options.max_by(|a, b| self.freedom(a.1).total_cmp(&self.freedom(b.1)))?;
            let own = x.orient(i64::try_from(own).ok().filter(|&own| own > i64::MIN)?);
            let factor = gcd(own, theirs) * theirs.signum();
            for (_, multiple) in &mut path {
                *multiple = multiple.checked_mul(theirs / factor)?;
            }
            path.push((row, -own / factor));
        }
    }
}
