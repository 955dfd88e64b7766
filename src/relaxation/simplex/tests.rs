//! Each answer of the simplex comes with its own proof, which these check on random programs.

use fastrand::Rng;

use super::{Simplex, Start, Status};

const TOLERANCE: f64 = 1e-6;

#[derive(Default)]
struct Problem {
    costs: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    /// Dense, each with its least and greatest value.
    rows: Vec<(Vec<f64>, f64, f64)>,
}

impl Problem {
    /// The least value within the bounds of these multiples of the costs and the rows, each row
    /// measured from the side that its multiple holds it to. No solution has less.
    fn dual_bound(&self, of_costs: f64, multiples: &[f64]) -> f64 {
        let mut coefficients = Vec::from_iter(self.costs.iter().map(|cost| of_costs * cost));
        let mut bound = 0.0;
        for ((row, min, max), multiple) in self.rows.iter().zip(multiples) {
            coefficients.iter_mut().zip(row).for_each(|(own, entry)| *own += multiple * entry);
            bound -= (multiple * min).max(multiple * max);
        }
        let least = coefficients.iter().zip(&self.bounds).map(|(a, (l, u))| (a * l).min(a * u));
        bound + least.sum::<f64>()
    }

    fn check(&self, simplex: &mut Simplex, seed: u64) -> Status {
        let status = simplex.solve(f64::INFINITY, 100_000_000);
        if status == Status::Infeasible {
            assert!(self.dual_bound(0.0, simplex.ray()) > 0.0, "seed {seed}");
            return status;
        }
        assert_eq!(status, Status::Optimal, "seed {seed}");
        let values = simplex.values();
        let at = |row: &[f64]| row.iter().zip(values).map(|(a, x)| a * x).sum::<f64>();
        let is_within = |value, min, max| min - TOLERANCE <= value && value <= max + TOLERANCE;
        assert!(self.bounds.iter().zip(values).all(|(&(l, u), &x)| is_within(x, l, u)));
        assert!(self.rows.iter().all(|(row, min, max)| is_within(at(row), *min, *max)));
        for cost in [at(&self.costs), self.dual_bound(1.0, &Vec::from_iter(simplex.duals()))] {
            assert!((cost - simplex.objective()).abs() < TOLERANCE, "seed {seed}");
        }
        status
    }
}

#[test]
fn stays_optimal_as_rows_and_bounds_change() {
    let mut statuses = vec![];
    for seed in crate::seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let (mut problem, mut simplex) = (Problem::default(), Simplex::default());
        let columns = rng.usize(1..40);
        for _ in 0..columns {
            let cost = rng.f64() * 20.0 - 10.0;
            problem.costs.push(cost);
            problem.bounds.push((-3.0, 5.0));
            simplex.add_column(cost, -3.0, 5.0, Start::AT_BOUND);
        }
        for _ in 0..60 {
            if rng.bool() {
                let mut entry = |_| if rng.u8(..4) == 0 { f64::from(rng.i8(-5..=5)) } else { 0.0 };
                let row = Vec::from_iter((0..columns).map(&mut entry));
                let (min, max) = rng.choice([(0.0, 0.0), (-999.0, 4.0), (-2.0, 7.0)]).unwrap();
                let entries = (0..).zip(row.clone()).filter(|entry| entry.1 != 0.0);
                simplex.add_row(entries.collect(), min, max, Start::BASIC);
                problem.rows.push((row, min, max));
            } else {
                let column = rng.usize(..columns);
                let bounds =
                    rng.choice([(-3.0, 5.0), (0.0, 0.0), (1.0, 2.0), (-3.0, 0.0)]).unwrap();
                problem.bounds[column] = bounds;
                simplex.set_bounds(column, bounds.0, bounds.1);
            }
            statuses.push(problem.check(&mut simplex, seed));
            // A probe must leave no trace.
            simplex.probe(rng.usize(..columns), (-1.0, 1.0), f64::INFINITY, 5);
        }
    }
    assert!(statuses.contains(&Status::Optimal) && statuses.contains(&Status::Infeasible));
}
