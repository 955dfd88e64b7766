//! Models that are just large enough to need cuts and a tree, against brute force.

use fastrand::Rng;

use crate::{Condition, Expr, Model, Var, all_of, circuit, element, sum};

/// The coefficients of one row are up to 20 times one of these.
const SCALES: [i64; 6] = [1, 1, 1, 37, 1_000_003, 1 << 45];

/// A model, and each of its solutions with its cost.
struct Instance {
    model: Model,
    solutions: Vec<(Vec<i64>, i64)>,
}

fn dot(weights: &[i64], values: &[i64]) -> i64 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

fn weighted(weights: &[i64], vars: &[Var]) -> Expr {
    sum(weights.iter().zip(vars).map(|(&weight, var)| weight * var))
}

/// Each list with a value from each range.
fn assignments(ranges: &[(i64, i64)]) -> Vec<Vec<i64>> {
    ranges.iter().fold(vec![vec![]], |lists, &(min, max)| {
        let extend =
            |list: &Vec<i64>| Vec::from_iter((min..=max).map(|v| [list, &[v][..]].concat()));
        lists.iter().flat_map(extend).collect()
    })
}

/// Knapsack rows, exclusions and fixed charges, over Booleans and two wider variables.
fn packing(rng: &mut Rng) -> Instance {
    let mut ranges = vec![(0, 1); 9];
    ranges.extend([(0, 4), (-2, 3)]);
    let mut model = Model::new();
    let vars = Vec::from_iter(ranges.iter().map(|&(min, max)| model.int(min..=max)));
    let mut solutions = assignments(&ranges);
    for _ in 0..rng.usize(2..12) {
        let mut weights = vec![0; vars.len()];
        let mut limit = 1;
        match rng.u8(..5) {
            0 | 1 => (0..2).for_each(|_| weights[rng.usize(..9)] = 1),
            2 => {
                (0..3).for_each(|_| weights[rng.usize(..vars.len())] = rng.i64(1..4));
                weights[rng.usize(..9)] = -rng.i64(3..20);
            }
            _ => {
                let scales = [(); 2].map(|()| rng.choice(SCALES).unwrap());
                let scales = &scales[..rng.usize(1..=2)];
                weights.fill_with(|| {
                    let scale = *rng.choice(scales).unwrap();
                    rng.i64(-3 * scale..=20 * scale)
                });
                limit = weights.iter().sum::<i64>() / 2;
            }
        }
        model.require(weighted(&weights, &vars).le(limit));
        solutions.retain(|values| dot(&weights, values) <= limit);
    }
    let scale = rng.choice([1, 1, 6, 1_000_000]).unwrap();
    let prices = Vec::from_iter(vars.iter().map(|_| scale * rng.i64(-30..=3)));
    model.minimise(weighted(&prices, &vars));
    let priced = solutions.into_iter().map(|values| (dot(&prices, &values), values));
    Instance { model, solutions: priced.map(|(cost, values)| (values, cost)).collect() }
}

/// Six places in two clusters, which invite subtours. Half the models are assignments instead, in
/// which some pairs differ.
fn tour(rng: &mut Rng) -> Instance {
    const PLACES: usize = 6;
    let mut model = Model::new();
    let nexts = model.ints(PLACES, 0..PLACES as i64);
    let mut solutions = assignments(&[(0, PLACES as i64 - 1); PLACES]);
    if rng.bool() {
        model.require(circuit(&nexts));
        solutions.retain(|nexts| {
            let trip = std::iter::successors(Some(nexts[0]), |&place| Some(nexts[place as usize]));
            trip.take(PLACES).position(|place| place == 0) == Some(PLACES - 1)
        });
    } else {
        let pairs = (0..PLACES).flat_map(|a| (0..a).map(move |b| (a, b)));
        let pairs = Vec::from_iter(pairs.filter(|_| rng.u8(..8) > 0));
        let differ = |&(a, b): &(usize, usize)| -> Condition { nexts[a].ne(nexts[b]) };
        model.require(all_of(pairs.iter().map(differ)));
        solutions.retain(|values| pairs.iter().all(|&(a, b)| values[a] != values[b]));
    }
    let mut distance = |from: usize, to: usize| rng.i64(0..20) + 30 * i64::from(from / 3 != to / 3);
    let distances: [[i64; PLACES]; PLACES] =
        std::array::from_fn(|from| std::array::from_fn(|to| distance(from, to)));
    model.minimise(sum(distances.iter().zip(&nexts).map(|(row, next)| element(row, next))));
    let length =
        |nexts: &[i64]| distances.iter().zip(nexts).map(|(row, &to)| row[to as usize]).sum();
    let priced = solutions.into_iter().map(|nexts| (length(&nexts), nexts));
    Instance { model, solutions: priced.map(|(cost, nexts)| (nexts, cost)).collect() }
}

/// Returns the mean number of cuts.
fn check(generate: fn(&mut Rng) -> Instance, seeds: std::ops::Range<u64>) -> f64 {
    let mut cuts = 0;
    for seed in seeds.clone() {
        let Instance { model, mut solutions } = generate(&mut Rng::with_seed(seed));
        solutions.sort_by_key(|&(_, cost)| cost);
        let best = solutions.first().map(|&(_, cost)| cost);
        let outcome = model.solver().relaxed().threads(1 + seed as usize % 2).solve().unwrap();
        assert_eq!((outcome.objective, outcome.bound), (best, best), "seed {seed}");
        // A cut that is too strong loses good solutions first.
        let good = solutions.iter().take(AUDITED_SOLUTIONS).map(|(values, _)| values);
        cuts += model.solver().audit_relaxation(good, format_args!("seed {seed}"));
    }
    cuts as f64 / seeds.end as f64
}

const AUDITED_SOLUTIONS: usize = 100;

#[test]
fn packings_agree_with_brute_force() {
    assert!(check(packing, crate::seeds(300)) > 1.0, "too few cuts to prove much");
}

#[test]
fn tours_agree_with_brute_force() {
    assert!(check(tour, 0..crate::seeds(300).end / 10) > 0.3, "too few cuts to prove much");
}
