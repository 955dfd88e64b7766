//! Propagators, what wakes them, and the order in which they run.

use std::any::Any;
use std::collections::VecDeque;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::{Fallible, Inequality, Past, Store};
use crate::literal::{Lit, Signed, View};

/// Narrows domains on behalf of one constraint. It must fail if all its variables are fixed and the
/// constraint is broken. It runs again after its own changes, so it need not reach a fixpoint.
pub trait Propagate: Any + Send {
    fn propagate(&mut self, store: &mut Store) -> Fallible;

    /// Called before `propagate`, with the tags of those `Wake::Notice`s that have happened since
    /// the last run and are not undone. A tag may repeat.
    fn notice(&mut self, _store: &mut Store, _tags: &[u32]) {}

    /// Adds literals that were true in `past` and imply `lit`. That is a literal which was given
    /// to `Store::infer_lazily` with this hint, or a weaker one on the same signed variable.
    fn explain(&self, _past: Past, _lit: Lit, _hint: u32, _why: &mut Vec<Lit>) {
        unreachable!("this propagator gives its reasons at once");
    }

    /// If the constraint is linear, and the propagator has no guard but its own.
    fn inequality(&self) -> Option<Inequality<'_>> {
        None
    }

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Finds a propagator of this type again, once the engine owns it.
pub struct Handle<P>(pub(super) u32, pub(super) PhantomData<P>);

/// A change that makes a propagator run.
#[derive(Clone, Copy)]
pub enum Wake {
    /// The view's lower bound rose.
    Min(View),
    /// Like `Min`, and `Propagate::notice` gets this tag. Only for a propagator without a guard.
    Notice(View, u32),
    Bounds(View),
    Fixed(View),
    /// The view lost any value.
    Domain(View),
}

impl Wake {
    fn view(self) -> View {
        let (Wake::Min(view)
        | Wake::Notice(view, _)
        | Wake::Bounds(view)
        | Wake::Fixed(view)
        | Wake::Domain(view)) = self;
        view
    }
}

/// Cheaper propagators run first.
#[derive(Clone, Copy)]
pub enum Cost {
    Low,
    Medium,
    High,
}

/// What a run costs on the work clock, before its variables are counted.
const WORK_PER_RUN: u64 = 4;

struct Entry {
    propagator: Box<dyn Propagate>,
    /// It narrows domains only while this is true.
    guard: Lit,
    scope: SmallVec<u32, 4>,
    /// The tags for its next run.
    tags: Vec<u32>,
    /// What a run costs on the work clock, apart from what the propagator adds itself.
    work: u64,
}

#[derive(Clone, Copy)]
struct Notice {
    propagator: u32,
    tag: u32,
}

type Subscribers = SmallVec<u32, 4>;

/// The propagators that wait to run, each at most once.
#[derive(Default)]
struct Waiting {
    /// Both by propagator.
    costs: Vec<Cost>,
    is_queued: Vec<bool>,
    by_cost: [VecDeque<u32>; 3],
}

impl Waiting {
    #[inline]
    fn push(&mut self, id: u32) {
        if !std::mem::replace(&mut self.is_queued[id as usize], true) {
            self.by_cost[self.costs[id as usize] as usize].push_back(id);
        }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    entries: Vec<Entry>,
    waiting: Waiting,
    /// Both by signed variable. `notices` ends at the last one that has any.
    on_min: Vec<Subscribers>,
    notices: Vec<SmallVec<Notice, 2>>,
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
        let mut work = WORK_PER_RUN;
        let wakes = wakes.chain([Wake::Min(guard.signed().into())]);
        for wake in wakes.filter(|wake| wake.view().var() != 0) {
            let is_notice = matches!(wake, Wake::Notice(..));
            debug_assert!(!is_notice || guard == Lit::TRUE);
            scope.push(wake.view().var() as u32);
            work += u64::from(!is_notice);
            self.subscribe(id, wake);
        }
        self.entries.push(Entry { propagator, guard, scope, tags: vec![], work });
        self.waiting.costs.push(cost);
        self.waiting.is_queued.push(false);
        self.waiting.push(id);
        id
    }

    fn subscribe(&mut self, id: u32, wake: Wake) {
        let signed = wake.view().signed;
        match wake {
            Wake::Min(_) => self.on_min[signed.index()].push(id),
            Wake::Notice(_, tag) => {
                self.notices.resize(self.notices.len().max(signed.index() + 1), SmallVec::new());
                self.notices[signed.index()].push(Notice { propagator: id, tag });
            }
            Wake::Bounds(view) => {
                self.subscribe(id, Wake::Min(view));
                self.subscribe(id, Wake::Min(-view));
            }
            Wake::Fixed(_) => self.on_fixed[signed.var()].push(id),
            Wake::Domain(view) => {
                self.subscribe(id, Wake::Bounds(view));
                self.on_hole[signed.var()].push(id);
            }
        }
    }

    pub fn wake<P: Propagate>(&mut self, &Handle(id, _): &Handle<P>) -> &mut P {
        self.waiting.push(id);
        let propagator: &mut dyn Any = &mut *self.entries[id as usize].propagator;
        propagator.downcast_mut().expect("the handle is from this engine")
    }

    pub fn degree(&self, signed: Signed) -> usize {
        let notices = self.notices.get(signed.index()).map_or(0, SmallVec::len);
        self.on_min[signed.index()].len() + notices + self.on_fixed[signed.var()].len()
    }

    pub fn scope(&self, id: u32) -> &[u32] {
        &self.entries[id as usize].scope
    }

    #[inline]
    pub fn guard(&self, id: u32) -> Lit {
        self.entries[id as usize].guard
    }

    #[inline]
    pub fn bound_rose(&mut self, store: &Store, signed: Signed) {
        self.on_min[signed.index()].iter().for_each(|&id| self.waiting.push(id));
        if let Some(notices) = self.notices.get(signed.index()) {
            for &Notice { propagator, tag } in notices {
                self.entries[propagator as usize].tags.push(tag);
                self.waiting.push(propagator);
            }
        }
        let on_fixed = &self.on_fixed[signed.var()];
        if !on_fixed.is_empty() && store.value(signed.into()).is_some() {
            on_fixed.iter().for_each(|&id| self.waiting.push(id));
        }
    }

    #[inline]
    pub fn value_removed(&mut self, var: usize) {
        self.on_hole[var].iter().for_each(|&id| self.waiting.push(id));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let id = self.waiting.by_cost.iter_mut().find_map(VecDeque::pop_front)?;
        self.waiting.is_queued[id as usize] = false;
        Some(id)
    }

    /// Its guard must be true.
    #[inline]
    pub fn run(&mut self, id: u32, store: &mut Store) -> Fallible {
        let entry = &mut self.entries[id as usize];
        store.work += entry.work;
        if !entry.tags.is_empty() {
            entry.propagator.notice(store, &entry.tags);
            entry.tags.clear();
        }
        store.guard = entry.guard;
        store.running = id;
        let result = entry.propagator.propagate(store);
        store.guard = Lit::TRUE;
        result
    }

    pub fn explain(&self, id: u32, past: Past, lit: Lit, hint: u32, why: &mut Vec<Lit>) {
        let entry = &self.entries[id as usize];
        entry.propagator.explain(past, lit, hint, why);
        if entry.guard != Lit::TRUE {
            why.push(entry.guard);
        }
    }

    pub fn inequality(&self, id: u32) -> Option<Inequality<'_>> {
        self.entries[id as usize].propagator.inequality()
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(id) = self.pop() {
            self.entries[id as usize].tags.clear();
        }
    }

    #[cfg(test)]
    pub fn names(&self) -> Vec<&'static str> {
        self.entries.iter().map(|entry| entry.propagator.name()).collect()
    }
}
