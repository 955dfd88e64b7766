//! Shrinks a conflict by deletion: leave some items out, and see whether the rest still conflict.

/// What a test found out about some items.
pub enum Trial<T> {
    /// They can all hold.
    Feasible,
    /// They cannot. It has those that the proof used, in their order, which may be all of them.
    Infeasible(Vec<T>),
    /// This test gave up, but another may succeed.
    #[cfg_attr(not(any(test, feature = "apps")), expect(dead_code))]
    Unknown,
    /// A limit allows no more tests.
    Stopped,
}

/// How [`minimise`] goes about it.
#[derive(Clone, Copy)]
pub struct Deletion {
    /// How many items to leave out at once in the first pass. Each pass halves it. Half of all
    /// takes few tests when few items are needed. One is best if proofs name the items they use.
    pub first_chunk: usize,
    /// Whether every part of a feasible set is feasible. If not, leaving out one item can make
    /// another needless, so passes go on until one removes nothing.
    pub is_monotone: bool,
}

/// Items that cannot all hold.
pub struct Minimised<T> {
    pub items: Vec<T>,
    /// Whether each of them is proved to be needed.
    pub is_minimal: bool,
}

/// Shrinks sorted `items` that are known to conflict. Later ones are left out first.
pub fn minimise<T: Copy + Ord, E>(
    mut items: Vec<T>,
    deletion: Deletion,
    mut test: impl FnMut(Vec<T>) -> Result<Trial<T>, E>,
) -> Result<Minimised<T>, E> {
    let mut chunk = deletion.first_chunk.max(1);
    loop {
        let count_before = items.len();
        let mut is_minimal = true;
        // This pass has tried the items from `end` on.
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(chunk);
            let trial = test([&items[..start], &items[end..]].concat())?;
            end = start;
            match trial {
                Trial::Feasible => {}
                Trial::Infeasible(rest) => {
                    end = rest.partition_point(|&item| item < items[start]);
                    items = rest;
                }
                Trial::Unknown => is_minimal = false,
                Trial::Stopped => return Ok(Minimised { items, is_minimal: false }),
            }
        }
        if chunk == 1 && (deletion.is_monotone || items.len() == count_before) {
            return Ok(Minimised { items, is_minimal });
        }
        chunk = chunk.min(items.len()).div_ceil(2).max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Minimises the numbers below 40, of which 3, 17 and 30 conflict.
    fn run(first_chunk: usize, mut otherwise: impl FnMut() -> Trial<u32>) -> Minimised<u32> {
        let test = |rest: Vec<u32>| {
            let conflicts = [3, 17, 30].iter().all(|item| rest.contains(item));
            Ok::<_, !>(if conflicts { Trial::Infeasible(rest) } else { otherwise() })
        };
        let deletion = Deletion { first_chunk, is_monotone: true };
        let Ok(minimised) = minimise((0..40).collect(), deletion, test);
        minimised
    }

    #[test]
    fn any_first_chunk_finds_the_conflict() {
        for first_chunk in [0, 1, 7, 20, 100] {
            let found = run(first_chunk, || Trial::Feasible);
            assert_eq!((found.items, found.is_minimal), (vec![3, 17, 30], true));
        }
    }

    #[test]
    fn a_test_without_an_answer_leaves_minimality_unproved() {
        let found = run(1, || Trial::Unknown);
        assert_eq!((found.items, found.is_minimal), (vec![3, 17, 30], false));
        let found = run(1, || Trial::Stopped);
        assert_eq!((found.items, found.is_minimal), ((0..=30).collect(), false));
    }
}
