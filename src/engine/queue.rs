//! Propagators, what wakes them, and the order in which they run.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Fallible, Lit, Signed, Store, View};

/// Narrows domains on behalf of one constraint. It must fail if all its variables are fixed and the
/// constraint is broken. It runs again after its own changes, so it need not reach a fixpoint.
pub trait Propagate: Send {
    fn propagate(&mut self, store: &mut Store) -> Fallible;

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }

    /// Explains a literal given to `Store::infer_lazily`, or a weaker one, by the bounds that held
    /// before trail position `position`.
    fn explain(&self, _store: &Store, _lit: Lit, _position: usize, _why: &mut Vec<Lit>) {
        unreachable!("this propagator gives its reasons at once");
    }
}

/// A change that makes a propagator run.
#[derive(Clone, Copy)]
pub enum Wake {
    /// The view's lower bound rose.
    Min(View),
    Bounds(View),
    Fixed(View),
    /// The view lost any value.
    Domain(View),
}

/// Cheaper propagators run first.
#[derive(Clone, Copy)]
pub enum Cost {
    Low,
    Medium,
    High,
}

struct Entry {
    propagator: Box<dyn Propagate>,
    /// It runs only while this is true.
    guard: Lit,
    scope: SmallVec<u32, 4>,
}

type Subscribers = SmallVec<u32, 4>;

#[derive(Default)]
pub(super) struct Queue {
    entries: Vec<Entry>,
    costs: Vec<Cost>,
    queued: Vec<bool>,
    waiting: [VecDeque<u32>; 3],
    /// By signed variable.
    on_min: Vec<Subscribers>,
    /// Both by variable.
    on_fixed: Vec<Subscribers>,
    on_hole: Vec<Subscribers>,
}

impl Queue {
    pub fn add_variable(&mut self) {
        self.on_min.extend([SmallVec::new(), SmallVec::new()]);
        self.on_fixed.push(SmallVec::new());
        self.on_hole.push(SmallVec::new());
    }

    pub fn add(
        &mut self,
        propagator: Box<dyn Propagate>,
        cost: Cost,
        guard: Lit,
        wakes: impl Iterator<Item = Wake>,
    ) -> u32 {
        let id = self.entries.len() as u32;
        let mut scope = SmallVec::new();
        for wake in wakes.chain([Wake::Min(guard.signed().into())]) {
            let (Wake::Min(view) | Wake::Bounds(view) | Wake::Fixed(view) | Wake::Domain(view)) =
                wake;
            if view.var() == 0 {
                continue;
            }
            scope.push(view.var() as u32);
            if let Wake::Min(_) | Wake::Bounds(_) | Wake::Domain(_) = wake {
                self.on_min[view.signed.index()].push(id);
            }
            if let Wake::Bounds(_) | Wake::Domain(_) = wake {
                self.on_min[(-view.signed).index()].push(id);
            }
            match wake {
                Wake::Fixed(_) => self.on_fixed[view.var()].push(id),
                Wake::Domain(_) => self.on_hole[view.var()].push(id),
                _ => {}
            }
        }
        self.entries.push(Entry { propagator, guard, scope });
        self.costs.push(cost);
        self.queued.push(true);
        self.waiting[cost as usize].push_back(id);
        id
    }

    pub fn degree(&self, signed: Signed) -> usize {
        self.on_min[signed.index()].len() + self.on_fixed[signed.var()].len()
    }

    pub fn scope(&self, id: u32) -> &[u32] {
        &self.entries[id as usize].scope
    }

    pub fn propagator(&self, id: u32) -> &dyn Propagate {
        self.entries[id as usize].propagator.as_ref()
    }

    #[inline]
    pub fn bound_rose(&mut self, store: &Store, signed: Signed) {
        self.wake(|queue| &queue.on_min[signed.index()]);
        if !self.on_fixed[signed.var()].is_empty() && store.value(signed.into()).is_some() {
            self.wake(|queue| &queue.on_fixed[signed.var()]);
        }
    }

    #[inline]
    pub fn value_removed(&mut self, var: usize) {
        self.wake(|queue| &queue.on_hole[var]);
    }

    #[inline]
    fn wake(&mut self, subscribers: impl Fn(&Self) -> &Subscribers) {
        for place in 0..subscribers(self).len() {
            let id = subscribers(self)[place];
            if !std::mem::replace(&mut self.queued[id as usize], true) {
                self.waiting[self.costs[id as usize] as usize].push_back(id);
            }
        }
    }

    #[cfg(test)]
    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let id = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
        self.queued[id as usize] = false;
        Some(id)
    }

    pub fn run(&mut self, id: u32, store: &mut Store) -> Fallible {
        let entry = &mut self.entries[id as usize];
        if !store.is_true(entry.guard) {
            return Ok(());
        }
        store.work += 4 + entry.scope.len() as u64;
        (store.guard, store.running) = (entry.guard, id);
        let result = entry.propagator.propagate(store);
        store.guard = Lit::TRUE;
        result
    }

    #[inline]
    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}
