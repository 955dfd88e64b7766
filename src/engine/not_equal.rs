//! `x ≠ y + c` between variables that live in words, run straight from the trail.

use std::collections::HashMap;

use super::{Fallible, Store};
use crate::literal::View;

/// Everything that one variable's value forbids in another's word.
#[derive(Clone, Copy)]
struct Neighbour {
    var: u32,
    /// Bit `64 + d` is set if bit `k` here forbids bit `k + d` there.
    pattern: u128,
}

impl Neighbour {
    fn forbidden_by(&self, bit: u32) -> u64 {
        (self.pattern >> (64 - bit)) as u64
    }
}

#[derive(Default)]
pub(super) struct NotEqual {
    neighbours: Vec<Vec<Neighbour>>,
    /// Where each pair stands in `neighbours`, so that all its constraints cost one operation.
    places: HashMap<(u32, u32), usize>,
}

impl NotEqual {
    /// Both views are of words, of different variables, unscaled and with the same sign.
    pub fn add(&mut self, store: &Store, left: View, right: View) {
        for (from, to) in [(left, right), (right, left)] {
            let clash = to.underlying(from.value_at(store.bases[from.var()]));
            let distance = clash - store.bases[to.var()];
            if distance.abs() >= 64 {
                continue;
            }
            if self.neighbours.len() <= from.var() {
                self.neighbours.resize(from.var() + 1, vec![]);
            }
            let list = &mut self.neighbours[from.var()];
            let var = to.var() as u32;
            let place = *self.places.entry((from.var() as u32, var)).or_insert_with(|| {
                list.push(Neighbour { var, pattern: 0 });
                list.len() - 1
            });
            list[place].pattern |= 1 << (64 + distance);
        }
    }

    fn of(&self, var: usize) -> &[Neighbour] {
        self.neighbours.get(var).map_or(&[], Vec::as_slice)
    }

    pub fn degree(&self, var: usize) -> usize {
        self.of(var).len()
    }

    /// Takes what the fixed variable `var` forbids out of its neighbours.
    #[inline]
    pub fn propagate(&self, store: &mut Store, var: usize) -> Fallible {
        let bit = store.words[var].trailing_zeros() % 64;
        let neighbours = self.of(var);
        store.work += neighbours.len() as u64;
        neighbours.iter().try_for_each(|to| store.keep_bits(to.var as usize, !to.forbidden_by(bit)))
    }
}
