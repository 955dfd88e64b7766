use fastrand::Rng;

use super::*;

#[test]
fn sample() {
    let reports = [1, 2].map(|runways| report(include_str!("../landing.txt"), runways).unwrap());
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn bad_files_are_refused() {
    for text in ["", "999999 0", "1 0 0 1 2 3 1 1", "1 0 0 1 2.5 3 1 1 0", "1 0 0 1 2 x 1 1 0"] {
        assert!(read(text).is_err(), "{text}");
    }
}

fn cheapest(planes: &[Plane], runways: i64, landed: &mut Vec<Landing>) -> Option<i64> {
    let Some(plane) = planes.get(landed.len()) else { return check(planes, landed) };
    let slots = (plane.earliest..=plane.latest).flat_map(|t| (1..=runways).map(move |r| (t, r)));
    let cost = |(time, runway)| {
        landed.push(Landing { time, runway });
        let cost = cheapest(planes, runways, landed);
        landed.pop();
        cost
    };
    slots.filter_map(cost).min()
}

#[test]
fn agrees_with_brute_force() {
    let mut solved = 0;
    for seed in 0..60 {
        let (mut rng, runways) = (Rng::with_seed(seed), 1 + seed as i64 % 2);
        let planes = [(); 4].map(|()| Plane {
            earliest: rng.i64(0..3),
            target: rng.i64(2..5),
            latest: rng.i64(4..8),
            early_cost: rng.i64(0..4),
            late_cost: rng.i64(1..4),
            separations: (0..4).map(|_| rng.i64(0..5)).collect(),
        });
        let found = solve(&planes, runways).ok().map(|found| check(&planes, &found.1).unwrap());
        assert_eq!(found, cheapest(&planes, runways, &mut vec![]), "seed {seed}");
        solved += usize::from(found > Some(0));
    }
    assert!(solved > 20);
}
