//! Variables that are declared with no bounds or very wide ones, and that only cases confine.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::{Case, Kind, Meaning, Number, Truth, constant, function, relation};
use crate::{Condition, Var};

const WIDE: i64 = 1_000_000_000;
/// The other variables lie within this of zero.
const SMALL: i64 = 2;
/// How far a case can put its variable beyond the earlier variables.
const REACH: i64 = 2;

impl Case {
    pub(super) fn add_cases(&mut self) {
        let small = self.rng.usize(1..=3);
        let confined = self.rng.usize(1..=2);
        self.projected = small + confined;
        for _ in 0..small {
            let low = self.rng.i64(-SMALL..SMALL);
            let high = self.rng.i64(low + 1..=SMALL);
            self.add_variable((low..=high).collect());
        }
        let limit = if self.rng.bool() { i64::MAX } else { WIDE };
        let mut definitions = vec![];
        for rank in 1..=confined as i64 {
            let var = self.model.int(-limit..=limit);
            definitions.push(self.definition_by_cases(var, 2));
            // The domain is only for brute force.
            let most = SMALL + rank * REACH;
            self.vars.push(var);
            self.domains.push((-most..=most).collect());
        }
        self.rng.shuffle(&mut definitions);
        for (condition, meaning) in definitions {
            self.model.require(condition);
            self.requirements.push(meaning);
        }
        for _ in 0..self.rng.usize(..3) {
            let rule = self.in_context(Kind::Comparison);
            self.add_rule(rule);
        }
    }

    /// Without this, a model whose bounds were missed would be refused, and so pass unchecked. One
    /// without solutions is let off, since only a search may be able to show that.
    pub fn check_bounds_are_found(&self) {
        if self.kind != Kind::Cases || self.brute_force(|_| true).is_empty() {
            return;
        }
        let ranges = self.model.bounds(self.vars.iter().copied()).unwrap().unwrap();
        let is_narrow =
            |range: &RangeInclusive<i64>| -WIDE / 2 < *range.start() && *range.end() < WIDE / 2;
        assert!(ranges.iter().all(is_narrow), "{ranges:?}: {self}");
    }

    /// Confines `var`, which is to be the next variable, by the earlier ones.
    fn definition_by_cases(&mut self, var: Var, depth: u32) -> Truth {
        if depth == 0 {
            return self.near_earlier(var);
        }
        let conditions = match self.rng.u8(..5) {
            0 if depth == 1 => return self.near_earlier(var),
            0 | 1 => return self.any_case(var, depth),
            2 => self.each_value(),
            3 => self.three_ways(),
            _ => self.two_ways(),
        };
        let mut parts = vec![];
        let mut meanings: Vec<Meaning<bool>> = vec![];
        for (condition, applies) in conditions {
            let (case, holds) = self.definition_by_cases(var, depth - 1);
            parts.push(condition.implies(case));
            meanings.push(Rc::new(move |values| !applies(values) || holds(values)));
        }
        (crate::all_of(parts), Rc::new(move |v| meanings.iter().all(|meaning| meaning(v))))
    }

    fn any_case(&mut self, var: Var, depth: u32) -> Truth {
        let cases = (0..self.rng.usize(2..=3)).map(|_| self.definition_by_cases(var, depth - 1));
        let (parts, meanings): (Vec<Condition>, Vec<_>) = cases.unzip();
        (crate::any_of(parts), Rc::new(move |v| meanings.iter().any(|meaning| meaning(v))))
    }

    /// An equation, or a range, next to an earlier variable or to zero.
    fn near_earlier(&mut self, var: Var) -> Truth {
        let index = self.vars.len();
        let own: Number = (var.into(), Rc::new(move |values| Some(values[index])));
        let earlier = self.rng.usize(..index);
        let base = if self.rng.bool() { self.variable(earlier) } else { constant(0) };
        let distance = function(var - &base.0, vec![own, base], |a| Some(a[0] - a[1]));
        let low = self.rng.i64(-REACH..=REACH);
        let high = if self.rng.bool() { low } else { self.rng.i64(low..=REACH) };
        let expr = distance.0.clone();
        let condition =
            if low == high { expr.eq(low) } else { expr.clone().ge(low) & expr.le(high) };
        relation(condition, vec![distance], move |a| (low..=high).contains(&a[0]))
    }

    fn two_ways(&mut self) -> Vec<Truth> {
        let (condition, holds) = self.condition(Kind::Comparison);
        let then: Truth = (condition.clone(), holds.clone());
        vec![then, (!condition, Rc::new(move |values| !holds(values)))]
    }

    fn each_value(&mut self) -> Vec<Truth> {
        let x = self.variable(0);
        let equals =
            |&value: &i64| relation(x.0.clone().eq(value), vec![x.clone()], move |a| a[0] == value);
        self.domains[0].iter().map(equals).collect()
    }

    fn three_ways(&mut self) -> Vec<Truth> {
        let args = vec![self.simple(), self.simple()];
        let [x, y] = [0, 1].map(|side| args[side].0.clone());
        vec![
            relation(x.clone().lt(&y), args.clone(), |a| a[0] < a[1]),
            relation(x.clone().eq(&y), args.clone(), |a| a[0] == a[1]),
            relation(x.gt(y), args, |a| a[0] > a[1]),
        ]
    }
}
