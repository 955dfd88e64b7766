use fastrand::Rng;

use super::*;

#[test]
fn sample() {
    let (summary, picture) = report(include_str!("../chip.txt")).unwrap();
    insta::assert_snapshot!(format!("{summary}\n{picture}"));
}

#[test]
fn bad_files_are_refused() {
    let texts = [
        "",
        "chip 255 255 255",
        "chip 2 2 1\npart a 3 1",
        "chip 2 2 1\npart a 1 1\nnet a 0 0 b 0 0",
        "chip 2 2 1\npart a 1 1\npart b 1 1\nnet a 0 1 b 0 0",
    ];
    insta::assert_snapshot!(texts.map(|text| report(text).unwrap_err().to_string()).join("\n"));
}

#[test]
fn names_stay_text() {
    assert!(report("chip 1 1 1\npart <a>&b 1 1").unwrap().1.contains(">&lt;a>&amp;b</text>"));
}

fn least_distance(chip: &Chip, corners: &mut Vec<Point>) -> Option<i64> {
    if corners.len() == chip.parts.len() {
        return chip.is_placed(corners).then(|| chip.pins(corners).map(distance).sum());
    }
    let total = |[x, y, _]: Cell| {
        corners.push([x, y]);
        let total = least_distance(chip, corners);
        corners.pop();
        total
    };
    chip.cells().filter(|cell| cell[2] == 0).filter_map(total).min()
}

/// Tries every walk from `at` to the end of the first net, and then the other nets.
fn fewest_cells(nets: &[[Cell; 2]], at: Cell, free: &mut BTreeSet<Cell>) -> Option<usize> {
    free.take(&at)?;
    let rest = match nets {
        [[_, end]] if *end == at => Some(0),
        [[_, end], next, ..] if *end == at => fewest_cells(&nets[1..], next[0], free),
        _ => neighbours(at).filter_map(|next| fewest_cells(nets, next, free)).min(),
    };
    free.insert(at);
    Some(rest? + 1)
}

#[test]
fn agrees_with_brute_force() {
    let (mut routed, mut blocked) = (0, 0);
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let size = [[4, 3, 1], [3, 2, 2], [3, 3, 1]][seed as usize % 3];
        let mut chip = Chip { size, ..Chip::default() };
        for name in ["a", "b", "c"].map(String::from) {
            let fixed = (rng.u8(..3) == 0).then(|| [rng.i64(0..2), rng.i64(0..2)]);
            chip.parts.push(Part { name, size: [rng.i64(1..=2), rng.i64(1..=2)], fixed });
        }
        chip.add(&["net", "a", "0", "0", "b", "0", "0"]).unwrap();
        for [a, b] in [["a", "c"], ["b", "c"], ["a", "b"]].repeat(3) {
            let [ax, ay, bx, by] = [(); 4].map(|()| ["0", "1"][rng.usize(..2)]);
            let _ = chip.add(&["net", a, ax, ay, b, bx, by]);
        }
        let corners = place(&chip).ok().map(|found| found.1);
        let total = corners.as_ref().map(|corners| chip.pins(corners).map(distance).sum());
        assert_eq!(total, least_distance(&chip, &mut vec![]), "seed {seed}");
        let Some(corners) = corners else { continue };

        let (nets, wires) = (Vec::from_iter(chip.pins(&corners)), route(&chip, &corners).ok());
        let fewest = fewest_cells(&nets, nets[0][0], &mut chip.cells().collect());
        assert_eq!(wires.as_ref().map(|wires| wires.1.len()), fewest, "seed {seed}");
        assert!(chip.is_placed(&corners) && wires.iter().all(|w| chip.is_routed(&corners, &w.1)));
        *if wires.is_some() { &mut routed } else { &mut blocked } += 1;
    }
    assert!(routed > 20 && blocked > 0, "{routed} and {blocked}");
}
