//! Rectangles that must not overlap.

use super::{Condition, Expr, Task, all_of, any_of, cumulative, max, min};

/// One with sides along the axes, from its corner with the least coordinates.
#[derive(Clone)]
pub struct Rectangle {
    /// Both by axis.
    corner: [Expr; 2],
    size: [Expr; 2],
}

impl Rectangle {
    /// It reaches from `x` up to `x + width`, and from `y` up to `y + height`.
    pub fn new(
        x: impl Into<Expr>,
        y: impl Into<Expr>,
        width: impl Into<Expr>,
        height: impl Into<Expr>,
    ) -> Self {
        Rectangle { corner: [x.into(), y.into()], size: [width.into(), height.into()] }
    }

    fn shadow(&self, axis: usize) -> Task {
        Task::new(&self.corner[axis], &self.size[axis])
    }
}

/// Of any two of the rectangles, one lies wholly to the left of the other or wholly below it.
/// MiniZinc calls this `diffn`.
///
/// ```
/// # use csp::*;
/// # let mut model = Model::new();
/// let top = model.int(0..9);
/// let parts = [(3, 1), (2, 2), (1, 2)].map(|(width, height)| {
///     let (x, y) = (model.int(0..=3 - width), model.int(0..9));
///     model.require((y + height).le(top));
///     Rectangle::new(x, y, width, height)
/// });
/// model.require(no_overlap(parts));
/// model.minimise(top);
/// assert_eq!(model.solver().solve()?.objective, Some(3));
/// # Ok::<(), Error>(())
/// ```
pub fn no_overlap(rectangles: impl IntoIterator<Item = Rectangle>) -> Condition {
    let rectangles = Vec::from_iter(rectangles);
    let shadows = [0, 1].map(|axis| Vec::from_iter(rectangles.iter().map(|own| own.shadow(axis))));
    let pairs = (0..rectangles.len()).flat_map(|a| (a + 1..rectangles.len()).map(move |b| (a, b)));
    let are_apart = |(a, b): (usize, usize)| {
        any_of(shadows.iter().flat_map(|on| [on[a].before(&on[b]), on[b].before(&on[a])]))
    };
    let mut conditions = Vec::from_iter(pairs.map(are_apart));
    if rectangles.len() > 2 {
        // It follows that the rectangles on any line fit between the outermost sides.
        for (along, across) in [(0, 1), (1, 0)] {
            let highest = max(shadows[across].iter().map(Task::end));
            let room = max([highest - min(shadows[across].iter().map(Task::start)), 0.into()]);
            let demands = rectangles.iter().map(|own| &own.size[across]);
            conditions.push(cumulative(shadows[along].iter().zip(demands), room));
        }
    }
    all_of(conditions)
}

#[test]
fn agrees_with_brute_force() {
    // Each side of three rectangles is one of four variables or 1, so a size may be zero or less.
    let precedes = |a: [i64; 4], b: [i64; 4]| a[0] + a[2] <= b[0] || a[1] + a[3] <= b[1];
    for seed in crate::seeds(60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let sides = [(); 3].map(|()| [(); 4].map(|()| rng.usize(..6)));
        let are_apart = |&number: &i64| {
            let value =
                |var: usize| if var < 4 { number / 4_i64.pow(var as u32) % 4 - 1 } else { 1 };
            let [a, b, c] = sides.map(|own| own.map(value));
            [(a, b), (a, c), (b, c)].iter().all(|&(a, b)| precedes(a, b) || precedes(b, a))
        };
        let apart = (0..256).filter(are_apart).count() as u64;
        for (truth, expected) in [(true, apart), (false, 256 - apart)] {
            let mut model = crate::Model::new();
            let vars = model.ints(4, -1..=2);
            let side = |var: usize| vars.get(var).map_or(1.into(), |&var| Expr::from(var));
            let sides = sides.map(|own| own.map(side));
            let rule = no_overlap(sides.map(|[x, y, w, h]| Rectangle::new(x, y, w, h)));
            model.require(if truth { rule } else { !rule });
            let count = model.solver().method(crate::Method::Learn).count().unwrap();
            assert_eq!(count.total, Some(expected), "seed {seed}, {truth}");
        }
    }
}
