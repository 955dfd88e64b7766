//! Rounds short paths of rows, each added so that it cancels a wide variable (Marchand and Wolsey,
//! 2001). With `stock + make − next stock = demand` and `make ≤ M·setup`, that finds
//! `stock + demand·setup ≥ demand`, and the same over several periods.

use fastrand::Rng;
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::Separator;
use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;
use crate::relaxation::row::{INTEGRALITY_TOLERANCE, Source, is_fractional};

const MAX_PATHS: usize = 500;
const MAX_PATH_ROWS: usize = 8;
/// A row that is further than this from the solution is in no path.
const MAX_DISTANCE: f64 = 0.1;

/// Rows, each with its multiple.
type Path = Vec<(usize, i64)>;

/// A row that has a variable, and its coefficient there.
#[derive(Clone, Copy)]
struct Holder {
    row: usize,
    coefficient: i64,
}

/// The rows by which paths can go on, by variable.
#[derive(Default)]
struct Links {
    /// The shortest come first.
    tight: FxHashMap<usize, Vec<Holder>>,
    /// A row that bounds it by a Boolean alone, where that is not whole.
    switches: FxHashMap<usize, Holder>,
}

impl Separator<'_> {
    pub(super) fn round_paths(&mut self) -> Vec<Sum> {
        let mut starts = vec![];
        for (place, active) in self.program.rows.iter().enumerate() {
            let row = &active.row;
            if row.source != Source::Cut && self.point.distance(&row.sum) > -MAX_DISTANCE {
                starts.push((place, 1));
                starts.extend(row.is_equation.then_some((place, -1)));
            }
        }
        let links = self.links(starts.iter().filter(|start| start.1 == 1).map(|start| start.0));
        let rng = &mut Rng::with_seed(self.program.rows.len() as u64);
        rng.shuffle(&mut starts);
        starts.truncate(MAX_PATHS);
        starts.into_iter().filter_map(|start| self.follow(vec![start], &links, rng)).collect()
    }

    /// Extends the path until it gives a cut.
    fn follow(&mut self, mut path: Path, links: &Links, rng: &mut Rng) -> Option<Sum> {
        loop {
            let loose = self.loose_terms(&path)?;
            let cut = self.round_path(path.clone(), &loose, links);
            if cut.is_some() || path.len() == MAX_PATH_ROWS {
                return cut;
            }
            let without_switch =
                loose.into_iter().filter(|(_, var)| !links.switches.contains_key(var));
            let next_row = |(a, var): (i64, usize)| {
                let holders = links.tight.get(&var)?;
                Some((a, *holders.iter().find(|holder| !has_row(&path, holder.row))?))
            };
            let (coefficient, holder) =
                rng.choice(Vec::from_iter(without_switch.filter_map(next_row)))?;
            cancel(&mut path, coefficient, holder)?;
        }
    }

    /// Whether it is wide, and off its bounds. That spoils a rounding.
    fn is_loose(&self, x: Signed) -> bool {
        let distance = self.point.height(x, &self.root).min(self.point.height(-x, &self.root));
        self.root.width(x) > 1 && distance > INTEGRALITY_TOLERANCE
    }

    fn links(&self, tight_rows: impl Iterator<Item = usize>) -> Links {
        let mut links = Links::default();
        let mut tight_rows = Vec::from_iter(tight_rows);
        tight_rows.sort_by_key(|&row| self.row(row).sum.terms.len());
        for row in tight_rows {
            for &(a, x) in self.row(row).sum.terms.iter().filter(|&&(_, x)| self.is_loose(x)) {
                let holder = Holder { row, coefficient: x.orient(a) };
                links.tight.entry(x.var()).or_default().push(holder);
            }
        }
        for row in 0..self.program.rows.len() + self.waiting.len() {
            let [first, second] = self.row(row).sum.terms[..] else { continue };
            for ((a, x), (_, switch)) in [(first, second), (second, first)] {
                if self.is_loose(x)
                    && self.root.width(switch) == 1
                    && is_fractional(self.point.of(switch))
                {
                    let holder = Holder { row, coefficient: x.orient(a) };
                    links.switches.entry(x.var()).or_insert(holder);
                }
            }
        }
        links
    }

    /// The coefficients of its loose variables.
    fn loose_terms(&mut self, path: &Path) -> Option<Vec<(i64, usize)>> {
        let base = self.base(path)?;
        let loose = base.variables().filter(|&(_, x)| self.is_loose(x));
        loose
            .map(|(a, x)| Some((i64::try_from(a).ok()?.checked_mul(x.orient(1))?, x.var())))
            .collect()
    }

    /// Replaces loose variables by their switches, and rounds what is left.
    fn round_path(&mut self, mut path: Path, loose: &[(i64, usize)], links: &Links) -> Option<Sum> {
        // Each switch may multiply the rows that are there.
        let mut scale: i64 = 1;
        for &(a, var) in loose {
            if let Some(&switch) = links.switches.get(&var)
                && !has_row(&path, switch.row)
            {
                scale = scale.checked_mul(cancel(&mut path, a.checked_mul(scale)?, switch)?)?;
            }
        }
        let base = self.base(&path)?;
        let divisor = base.best_divisor(&mut self.program.simplex.steps)?;
        self.round(&base, divisor)
    }
}

fn has_row(path: &Path, row: usize) -> bool {
    path.iter().any(|&(own, _)| own == row)
}

/// Adds the holder's row so that a variable with this coefficient goes. Returns what the other
/// rows were multiplied by, which is positive.
fn cancel(path: &mut Path, coefficient: i64, holder: Holder) -> Option<i64> {
    let opposite = coefficient.checked_neg()?;
    let factor = gcd(opposite, holder.coefficient) * holder.coefficient.signum();
    let scale = holder.coefficient / factor;
    for (_, multiple) in path.iter_mut() {
        *multiple = multiple.checked_mul(scale)?;
    }
    path.push((holder.row, opposite / factor));
    Some(scale)
}
