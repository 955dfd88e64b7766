//! That each rule fires. The harness shows that none loses what it should keep.

use std::ops::RangeInclusive;

use super::{Keep, Presolved};
use crate::literal::Lit;
use crate::model::{Comparison, Guard, Kind, Purpose};
use crate::{Condition, Model, Var, sum};

fn presolve(model: &Model, keep: Keep) -> Presolved {
    model.presolve(Purpose::Optimise, keep).unwrap()
}

/// The coefficients, constant and comparison of each row that is left.
fn rows(model: &Model) -> Vec<(Vec<i64>, i64, Comparison)> {
    let constraints = presolve(model, Keep::Solutions).flat.constraints;
    let rows = constraints.into_iter().filter_map(|constraint| {
        let Kind::Linear(sum, comparison) = constraint.kind else { return None };
        let coefficients = sum.terms.iter().map(|&(a, x)| x.orient(a)).collect();
        Some((coefficients, sum.constant, comparison))
    });
    rows.collect()
}

/// The least and the greatest value left to each of the model's variables.
fn ranges(model: &Model, keep: Keep) -> Vec<(i128, i128)> {
    let flat = presolve(model, keep).flat;
    flat.originals.iter().map(|&view| (flat.bounds.min(view), flat.bounds.max(view))).collect()
}

fn digits<const N: usize>() -> (Model, [Var; N]) {
    let mut model = Model::new();
    let vars = [(); N].map(|()| model.int(0..=9));
    (model, vars)
}

#[test]
fn the_tightest_of_parallel_rows_stays() {
    let (mut model, [x, y, z]) = digits();
    model.require((x + y + z).le(15) & (2 * x + 2 * y + 2 * z).le(25) & (-x - y - z).ge(-14));
    model.require((x + y).le(18));
    assert_eq!(rows(&model), [(vec![1, 1, 1], -12, Comparison::AtMost)]);
}

#[test]
fn opposite_rows_become_an_equation() {
    let (mut model, [x, y, z]) = digits();
    model.require((x + y + z).le(12) & (3 * x + 3 * y + 3 * z).gt(34));
    assert_eq!(rows(&model), [(vec![1, 1, 1], -12, Comparison::Equal)]);
}

#[test]
fn a_row_decides_the_guards_of_its_parallels() {
    let (mut model, [x, y]) = digits();
    let [implied, denied] = [(); 2].map(|()| model.bool());
    model.require((x + y).le(10) & implied.iff((x + y).le(12)) & denied.implies((x + y).eq(11)));
    assert_eq!(ranges(&model, Keep::Solutions)[2..], [(1, 1), (0, 0)]);
}

#[test]
fn the_same_definition_twice_is_an_alias() {
    let (mut model, [x, y]) = digits();
    let [below, not_below] = [(); 2].map(|()| model.bool());
    model.require(below.iff(x.lt(y)) & not_below.iff((2 * y).le(2 * x)));
    assert_eq!(presolve(&model, Keep::Solutions).decisions, [1, 2, 3]);
}

#[test]
fn contradictory_rows_give_a_clause() {
    let (mut model, [x, y]) = digits();
    let [a, b] = [(); 2].map(|()| model.bool());
    model.require(a.implies((2 * x).lt(3 * y)) & b.implies((4 * x).gt(6 * y)));
    let flat = presolve(&model, Keep::Solutions).flat;
    let added = flat.constraints.last().unwrap();
    assert!(added.guard == Guard::If(Lit::TRUE));
    assert!(added.holds(&[0, 0, 0, 1, 0]) && !added.holds(&[0, 0, 0, 1, 1]));
}

#[test]
fn a_big_coefficient_shrinks() {
    let (mut model, [x]) = digits();
    let is_open = model.bool();
    model.require(x.le(1000 * is_open));
    assert_eq!(rows(&model), [(vec![1, -9], 0, Comparison::AtMost)]);
}

#[test]
fn an_equation_that_shrinks_to_two_terms_is_an_alias() {
    let (mut model, [x, y, z, w]) = digits();
    model.require(z.le(0) & (x + y + z).eq(9) & (x + y + w).eq(12));
    let presolved = presolve(&model, Keep::Solutions);
    assert_eq!((presolved.decisions, presolved.flat.constraints.len()), (vec![1, 3, 4], 0));
    assert_eq!(ranges(&model, Keep::Solutions)[3], (3, 3));
}

#[test]
fn a_variable_goes_no_further_than_it_helps() {
    let (mut model, [waste, supply, x, y]) = digits();
    model.require((x + y + waste).le(12) & (supply + x + y).ge(4) & x.ne(y));
    let total = model.int(0..=100);
    model.require(total.eq(waste + 2 * supply + x));
    model.minimise(total + 3 * y);
    assert_eq!(ranges(&model, Keep::Optimum)[..2], [(0, 0), (0, 4)]);
    assert_eq!(ranges(&model, Keep::Solutions)[..2], [(0, 9), (0, 9)]);
}

#[test]
fn a_total_that_cannot_take_every_value_holds_its_parts_back() {
    // Each rules out a sum of 1, which a low x would leave as the only choice.
    for (factor, values) in [(1, vec![0, 2, 3, 4]), (2, vec![0, 1, 2])] {
        let mut model = Model::new();
        let [x, y, z] = [(); 3].map(|()| model.int(0..=1));
        let total = model.int(values);
        model.require((factor * total).eq(x + y + z) & y.ne(z));
        model.minimise(total);
        let solution = model.solver().solve().unwrap().solution;
        assert_eq!(solution.map(|solution| solution[x]), Some(1));
    }
}

#[test]
fn a_hinted_solution_is_not_presolved_away() {
    let (mut model, [x, spare]) = digits();
    model.minimise(x);
    let hinted = model.solver().hints([(spare, 7)]).solve().unwrap();
    assert_eq!(hinted.solution.unwrap()[spare], 7);
}

fn unbounded(model: &mut Model) -> Var {
    model.int(i64::MIN..=i64::MAX)
}

fn proved_range(model: &Model, var: Var) -> RangeInclusive<i64> {
    model.bounds([var]).unwrap().unwrap().remove(0)
}

fn if_then_else(condition: Condition, then: Condition, otherwise: Condition) -> Condition {
    condition.clone().implies(then) & (condition | otherwise)
}

#[test]
fn cases_bound_a_long_chain_in_any_order() {
    const LINKS: usize = 3000;
    for is_shared in [false, true] {
        let mut model = Model::new();
        let switches = model.bools(LINKS);
        let chain = Vec::from_iter((0..=LINKS).map(|_| unbounded(&mut model)));
        for (place, pair) in chain.windows(2).enumerate() {
            let switch = switches[if is_shared { 0 } else { place }];
            let [slow, fast] = [1, 2].map(|step| pair[0].eq(pair[1] + step));
            model.require(if_then_else(switch.into(), slow, fast));
        }
        model.require(chain[LINKS].eq(0));
        let length = LINKS as i64;
        assert_eq!(proved_range(&model, chain[0]), length..=2 * length);
    }
}

#[test]
fn cases_bound_a_variable_by_each_value_of_another() {
    let mut model = Model::new();
    let x = model.int(1..=200);
    let y = unbounded(&mut model);
    for value in (1..=200).map(|step| step * 77 % 200 + 1) {
        model.require(x.eq(value).implies(y.eq(value * value)));
    }
    assert_eq!(proved_range(&model, y), 1..=40_000);
}

#[test]
fn cases_on_variables_without_bounds_give_bounds() {
    let mut model = Model::new();
    let [x, y, sign, clamped] = [(); 4].map(|()| unbounded(&mut model));
    for (condition, value) in [(x.lt(y), -1), (x.eq(y), 0), (x.gt(y), 1)] {
        model.require(condition.implies(sign.eq(value)));
    }
    let not_below = if_then_else(x.gt(9), clamped.eq(9), clamped.eq(x));
    model.require(if_then_else(x.lt(2), clamped.eq(2), not_below));
    assert_eq!(model.bounds([sign, clamped]), Ok(Some(vec![-1..=1, 2..=9])));
}

#[test]
fn cases_narrow_a_wide_range_and_leave_an_open_one() {
    let mut model = Model::new();
    let wide = model.int(0..=1_000_000_000);
    model.require(wide.eq(4) | wide.eq(7));
    assert_eq!(proved_range(&model, wide), 4..=7);
    let open = unbounded(&mut model);
    let switches = model.bools(40);
    for (value, switch) in (0..).zip(&switches) {
        model.require(switch.implies(open.eq(value)));
    }
    model.require(sum(&switches).le(1));
    assert_eq!(proved_range(&model, open), i64::MIN..=i64::MAX);
}
