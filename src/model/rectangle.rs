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
    // Each item serves as a side of several rectangles, and a size may be zero or less.
    fn sides<T: Clone>(items: &[T], one: T) -> [[T; 4]; 3] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|place| items.get(place).unwrap_or(&one).clone());
        [
            [a.clone(), b.clone(), one.clone(), c.clone()],
            [c, d.clone(), a.clone(), one.clone()],
            [d, a, one.clone(), b],
        ]
    }
    let build = |items: Vec<Expr>| {
        no_overlap(sides(&items, 1.into()).map(|[x, y, w, h]| Rectangle::new(x, y, w, h)))
    };
    crate::harness::check_constraint(build, |values| {
        let all = sides(values, 1);
        let precedes = |a: [i64; 4], b: [i64; 4]| a[0] + a[2] <= b[0] || a[1] + a[3] <= b[1];
        [(0, 1), (0, 2), (1, 2)]
            .iter()
            .all(|&(a, b)| precedes(all[a], all[b]) || precedes(all[b], all[a]))
    });
}
