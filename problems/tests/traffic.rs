use fastrand::Rng;

use super::*;

#[test]
fn sample() {
    insta::assert_snapshot!(report(include_str!("../traffic.txt")).unwrap());
}

#[test]
fn bad_files_are_refused() {
    let texts =
        ["", "movement a 999", "movement a 1\nconflict a b 1 1", "movement a 1\nmovement a 2"];
    insta::assert_snapshot!(texts.map(|text| report(text).unwrap_err().to_string()).join("\n"));
}

fn can_finish(junction: &Junction, plan: &mut Plan) -> bool {
    let Some(&(_, least)) = junction.movements.get(plan.greens.len()) else {
        return plan.is_safe(junction);
    };
    (0..plan.cycle).any(|start| {
        plan.greens.push((start, least));
        let is_finished = can_finish(junction, plan);
        plan.greens.pop();
        is_finished
    })
}

#[test]
fn agrees_with_brute_force() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let movements = (0..4).map(|m| (m.to_string(), rng.i64(1..=3))).collect();
        let mut junction = Junction { movements, conflicts: vec![] };
        for pair in (0..4).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let clearances = [rng.i64(0..3), rng.i64(0..3)];
            junction.conflicts.extend((rng.u8(..3) > 0).then_some(Conflict { pair, clearances }));
        }
        let (status, plan) = solve(&junction).unwrap();
        assert!(status == Status::Optimal && plan.is_safe(&junction), "seed {seed}");
        let fits = |&cycle: &i64| can_finish(&junction, &mut Plan { cycle, greens: vec![] });
        assert_eq!((1..).find(fits), Some(plan.cycle), "seed {seed}");
    }
}
