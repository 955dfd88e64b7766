//! Which clauses to visit when a bound rises. A variable that many clauses watch has several
//! lists, each for a range of its bounds.

use std::ops::Range;

use super::Store;
use crate::literal::{Lit, Signed};

#[derive(Clone, Copy)]
pub struct Watch {
    /// The negation of the watched literal.
    pub trigger: Lit,
    /// Another literal of the clause. While it is true, the clause need not be read.
    pub blocker: Lit,
    pub clause: u32,
    pub binary: bool,
}

/// List `first + k` holds the triggers from `origin + (k << shift)` on, up to list `first + last`.
#[derive(Clone, Copy)]
struct Layout {
    origin: i64,
    first: u32,
    last: u16,
    shift: u8,
}

const WATCHES_PER_LIST: usize = 6;
const MAX_LISTS: usize = 256;

#[derive(Default)]
pub struct Watches {
    pub lists: Vec<Vec<Watch>>,
    /// By signed variable.
    layouts: Vec<Layout>,
}

impl Layout {
    #[inline]
    fn list(self, bound: i64) -> usize {
        self.first as usize
            + ((bound - self.origin) >> self.shift).clamp(0, self.last.into()) as usize
    }

    fn all(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.last) + 1
    }
}

impl Watches {
    pub fn add_variable(&mut self) {
        for _ in 0..2 {
            self.layouts.push(Layout {
                origin: 0,
                first: self.lists.len() as u32,
                last: 0,
                shift: 0,
            });
            self.lists.push(vec![]);
        }
    }

    pub fn degree(&self, signed: Signed) -> usize {
        self.lists[self.layouts[signed.index()].all()].iter().map(Vec::len).sum()
    }

    #[inline]
    pub fn add(&mut self, watch: Watch) {
        let list = self.layouts[watch.trigger.signed().index()].list(watch.trigger.bound());
        self.lists[list].push(watch);
    }

    #[inline]
    pub fn lists_between(&self, signed: Signed, [first, last]: [i64; 2]) -> Range<usize> {
        let layout = self.layouts[signed.index()];
        layout.list(first)..layout.list(last) + 1
    }

    /// Drops every watch, and fits the lists to the present bounds and to how many watches there were.
    pub fn clear(&mut self, store: &Store) {
        let mut old = std::mem::take(&mut self.lists);
        for (index, layout) in self.layouts.iter_mut().enumerate() {
            let signed = Signed::from_index(index);
            let own = &mut old[layout.all()];
            let origin = store.lower(signed) + 1;
            let reach = (-store.lower(-signed) - origin).max(0);
            let wanted =
                (own.iter().map(Vec::len).sum::<usize>() / WATCHES_PER_LIST).clamp(1, MAX_LISTS);
            let shift = (reach / wanted as i64).checked_ilog2().map_or(0, |log| log + 1) as u8;
            *layout = Layout {
                origin,
                first: self.lists.len() as u32,
                last: (reach >> shift) as u16,
                shift,
            };
            own.iter_mut().for_each(Vec::clear);
            let reused = own.iter_mut().map(std::mem::take).chain(std::iter::repeat(vec![]));
            self.lists.extend(reused.take(layout.all().len()));
        }
    }
}
