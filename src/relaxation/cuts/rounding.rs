//! Mixed-integer rounding (Nemhauser and Wolsey, 1990; Marchand and Wolsey, 2001).
//!
//! Take `Σ a·z ≤ b` over whole z ≥ 0, and a divisor d with b = q·d + r. Then `Σ f(a)·z ≤ f(b)`,
//! where `f(a) = (d − r)·⌊a/d⌋ + max(0, a mod d − r)`. Each z is a variable's distance from its
//! nearer bound, or the slack of a row.

use num_integer::{Integer, gcd};

use super::{Separator, row_at};
use crate::literal::{LowerBounds, Signed, View};
use crate::model::Sum;
use crate::relaxation::exact::WideSum;
use crate::relaxation::row::INTEGRALITY_TOLERANCE;

/// The remainder r must be at least this share of d from either end, or the cut is unstable.
const MIN_REMAINDER: f64 = 0.005;
/// Within this, no step of a rounding can overflow.
const MAX_TOTAL_MULTIPLE: u128 = 1 << 56;
const MAX_DIVISORS: usize = 6;
/// A cut's largest coefficient is the first of these at which it keeps enough of its depth.
const MAX_COEFFICIENTS: [i128; 3] = [1 << 13, 1 << 20, 1 << 27];
const KEPT_DEPTH: f64 = 0.9;
/// A coefficient is rounded up if that costs the limit less than one over this.
const CHEAP_ROUNDING: i128 = 1 << 10;

#[derive(Clone, Copy)]
enum Unknown {
    /// How far this is above its lower bound.
    Height(Signed),
    /// How far this row is below zero.
    Slack(usize),
}

struct Term {
    coefficient: i128,
    unknown: Unknown,
    value: f64,
}

/// `Σ coefficient · unknown ≤ limit`.
pub struct Base {
    terms: Vec<Term>,
    limit: i128,
}

struct Rounding {
    divisor: i128,
    remainder: i128,
}

impl Rounding {
    fn apply(&self, coefficient: i128) -> i128 {
        let (quotient, rest) = coefficient.div_mod_floor(&self.divisor);
        (self.divisor - self.remainder) * quotient + (rest - self.remainder).max(0)
    }
}

impl Base {
    /// Its terms that are not slacks.
    pub fn variables(&self) -> impl Iterator<Item = (i128, Signed)> {
        self.terms.iter().filter_map(|term| match term.unknown {
            Unknown::Height(x) => Some((term.coefficient, x)),
            Unknown::Slack(_) => None,
        })
    }

    fn rounding(&self, divisor: i128) -> Option<Rounding> {
        let remainder = self.limit.rem_euclid(divisor);
        let share = remainder as f64 / divisor as f64;
        (MIN_REMAINDER < share && share < 1.0 - MIN_REMAINDER)
            .then_some(Rounding { divisor, remainder })
    }

    /// How far the cut with this divisor would be from the solution.
    fn depth(&self, divisor: i128) -> f64 {
        let Some(rounding) = self.rounding(divisor) else { return 0.0 };
        let mut violation = -rounding.apply(self.limit) as f64;
        let mut squares = 0.0;
        for term in &self.terms {
            let rounded = rounding.apply(term.coefficient) as f64;
            violation += rounded * term.value;
            squares += rounded * rounded;
        }
        violation / squares.sqrt()
    }

    /// The best of the coefficients of variables that are off their bounds, and its halves.
    pub fn best_divisor(&self, steps: &mut usize) -> Option<i128> {
        let is_inside = |term: &&Term| {
            term.value > INTEGRALITY_TOLERANCE && matches!(term.unknown, Unknown::Height(_))
        };
        let inside = self.terms.iter().filter(is_inside);
        let mut divisors = Vec::from_iter(inside.map(|term| term.coefficient.abs()));
        divisors.sort_unstable_by(|a, b| b.cmp(a));
        divisors.dedup();
        divisors.retain(|&divisor| divisor > 1);
        divisors.truncate(MAX_DIVISORS);
        let mut deepest = |divisors: Vec<i128>| {
            *steps += 20 * divisors.len() * self.terms.len();
            let depths = divisors.into_iter().map(|divisor| (self.depth(divisor), divisor));
            depths.filter(|&(depth, _)| depth > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (_, best) = deepest(divisors)?;
        let halves = [best, best / 2, best / 4, best / 8].into_iter().filter(|&half| half > 1);
        Some(deepest(halves.collect())?.1)
    }
}

impl Separator<'_> {
    /// The sum of these multiples of the rows, each with its slack. `None` if they are
    /// too large.
    pub(super) fn base(&mut self, multiples: &[(usize, i64)]) -> Option<Base> {
        let total: u128 = multiples.iter().map(|&(_, own)| u128::from(own.unsigned_abs())).sum();
        if total > MAX_TOTAL_MULTIPLE {
            return None;
        }
        let mut slacks = vec![];
        for &(place, multiple) in multiples {
            let row = row_at(self.program, self.waiting, place);
            self.accumulator.add(multiple, &row.sum);
            if !row.is_equation {
                let value = -self.point.value(&row.sum);
                let unknown = Unknown::Slack(place);
                slacks.push(Term { coefficient: multiple.into(), unknown, value });
            }
        }
        let sum = self.accumulator.take();
        let mut base = self.heights(&sum);
        base.terms.append(&mut slacks);
        Some(base)
    }

    /// `sum ≤ 0`, with each variable measured from its nearer bound.
    fn heights(&mut self, sum: &WideSum) -> Base {
        self.program.simplex.steps += 20 * sum.terms.len();
        let mut base = Base { terms: Vec::with_capacity(sum.terms.len()), limit: -sum.constant };
        for &(a, x) in &sum.terms {
            let (above, below) =
                (self.point.height(x, &self.root), self.point.height(-x, &self.root));
            let (coefficient, x, value) =
                if above <= below { (a, x, above) } else { (-a, -x, below) };
            base.limit -= coefficient * i128::from(self.root.lower(x));
            if self.root.width(x) > 0 {
                base.terms.push(Term { coefficient, unknown: Unknown::Height(x), value });
            }
        }
        base
    }

    /// The cut, over the variables alone. `None` if it is not violated.
    pub(super) fn round(&mut self, base: &Base, divisor: i128) -> Option<Sum> {
        let rounding = base.rounding(divisor)?;
        self.accumulator.constant = -rounding.apply(base.limit);
        for term in &base.terms {
            // It is no larger than it was, so a slack's still fits in a multiple.
            let rounded = rounding.apply(term.coefficient);
            match term.unknown {
                Unknown::Height(x) => {
                    self.accumulator.add_term(rounded, x);
                    self.accumulator.constant -= rounded * i128::from(self.root.lower(x));
                }
                Unknown::Slack(place) => {
                    let row = row_at(self.program, self.waiting, place);
                    self.accumulator.add(-rounded as i64, &row.sum);
                }
            }
        }
        let cut = self.accumulator.take();
        let cut = self.heights(&cut);
        self.program.simplex.steps += 60 * cut.terms.len();
        self.with_small_coefficients(&cut)
    }

    fn with_small_coefficients(&self, cut: &Base) -> Option<Sum> {
        let activity: f64 = cut.terms.iter().map(|term| term.coefficient as f64 * term.value).sum();
        let violation = activity - cut.limit as f64;
        if violation <= 0.0 {
            return None;
        }
        let largest = cut.terms.iter().map(|term| term.coefficient.abs()).max()?;
        let mut factor = largest;
        for term in &cut.terms {
            if factor > largest / MAX_COEFFICIENTS[0] && term.coefficient % factor != 0 {
                factor = gcd(factor, term.coefficient);
            }
        }
        MAX_COEFFICIENTS.into_iter().find_map(|most| {
            let divisor = factor.max(largest / most);
            let sum = self.divided(cut, divisor)?;
            (self.point.value(&sum) * divisor as f64 > KEPT_DEPTH * violation).then_some(sum)
        })
    }

    /// Rounding a coefficient down only weakens the cut. To round one up, the limit must rise too.
    fn divided(&self, cut: &Base, divisor: i128) -> Option<Sum> {
        let mut limit = cut.limit;
        let mut terms = vec![];
        for (coefficient, x) in cut.variables() {
            let (mut quotient, rest) = coefficient.div_mod_floor(&divisor);
            let price = (divisor - rest).saturating_mul(self.root.width(x).into());
            if price < divisor / CHEAP_ROUNDING {
                quotient += 1;
                limit += price;
            }
            let height = View::from(x) - self.root.lower(x);
            terms.push((i64::try_from(quotient).ok()?, height));
        }
        Sum::new(terms, i64::try_from(-limit.div_euclid(divisor)).ok()?).ok()
    }
}
