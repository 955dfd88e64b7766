//! Conflict analysis: from a failure to a nogood that prevents it.
//!
//! A failure comes with true literals that caused it. While more than one of them is from the
//! latest level, the last to become true is replaced by its reason. The one that is left is the
//! first unique implication point. A literal is a bound, so several may stem from one change, and
//! only the strongest counts. Last, the nogood is shortened.

mod nogood;
mod shortening;

use std::collections::BinaryHeap;

pub use nogood::Nogood;

use super::store::Deferral;
use super::{Engine, Limit, Reason, Store};
use crate::literal::Lit;

/// With more changes than this for each variable, bounds have crept.
const CHANGES_PER_VARIABLE: usize = 4;
const LONG_TRAIL: usize = 1 << 14;

impl Engine {
    /// Adds literals that were true before trail position `position` and imply `lit`.
    pub fn explain(&self, lit: Lit, reason: Reason, position: usize, why: &mut Vec<Lit>) {
        let store = &self.store;
        match reason {
            Reason::Decision => {}
            Reason::Clause(clause) => self.clauses.explain(clause, lit, why),
            Reason::Edge(edge) => self.edges.explain_push(edge, lit, why),
            Reason::BlockedEdge(edge) => self.edges.explain_block(store, edge, position, why),
            Reason::Deferred(place) => {
                let Deferral { propagator, hint } = Deferral::read(store.reasons[place as usize]);
                self.queue.explain(propagator, store.before(position), lit, hint, why);
            }
            Reason::Stored(start) => {
                why.extend(
                    store.reasons[start as usize..].iter().take_while(|&&l| l != Lit::FALSE),
                );
            }
        }
    }

    /// Adds true literals that caused the last failure.
    pub fn explain_failure(&self, why: &mut Vec<Lit>) {
        let (lit, reason) = self.store.failure;
        why.push(!lit);
        self.explain(lit, reason, self.store.trail.len(), why);
    }

    /// After bounds have crept, each reason takes long to work out.
    #[inline]
    fn poll_if_trail_is_long(&self) -> Result<(), Limit> {
        if self.store.trail.len() > LONG_TRAIL { self.interrupt.check() } else { Ok(()) }
    }

    /// Returns to the nogood's level, keeps it as a clause, and negates its first literal.
    /// A clause without glue is kept for good.
    pub fn learn(&mut self, nogood: &Nogood) {
        self.backtrack(nogood.level);
        let clause: smallvec::SmallVec<Lit, 32> = nogood.lits.iter().map(|&lit| !lit).collect();
        if let [only] = clause[..] {
            return self.assert(only);
        }
        let reason = Reason::Clause(self.clauses.add(&clause, nogood.glue));
        let result = self.store.set(clause[0], reason);
        debug_assert!(result.is_ok(), "the first literal of a nogood is open at its level");
    }

    /// Spares the clauses behind the present bounds at the next reduction, so that a search with a
    /// fixed order does not explore again what they rule out.
    pub fn keep_reasons(&mut self) {
        for change in &self.store.trail {
            if let Reason::Clause(clause) = change.reason {
                self.clauses.spare(clause);
            }
        }
    }

    /// Forgets the less useful learnt clauses. Only at the root, after propagation.
    pub fn reduce_clauses(&mut self) {
        self.infeasible |= self.clauses.reduce(&mut self.store).is_err();
    }
}

/// What the analysis knows about one trail position.
#[derive(Clone, Copy)]
struct Mark {
    /// The strongest bound that the conflict needs from this change.
    needed: i64,
    /// Bounds up to this one follow from earlier literals of the nogood.
    implied: i64,
    not_implied: bool,
}

const UNMARKED: Mark = Mark { needed: i64::MIN, implied: i64::MIN, not_implied: false };
/// The most literals of reasons that one analysis reads. A sum of n terms can be the reason for n
/// changes, and n² would be too many.
const MAX_READ: usize = 1 << 21;

#[derive(Default)]
pub struct Analyser {
    /// By trail position.
    marks: Vec<Mark>,
    /// The positions whose marks must be cleared.
    marked: Vec<usize>,
    /// The positions of the nogood's literals below the conflict's level.
    earlier: Vec<usize>,
    /// By signed variable: the position of its strongest literal in the nogood, plus one.
    strongest: Vec<u32>,
    /// The earlier literals that the nogood keeps, and those still to trace to a common cause.
    kept: Vec<(usize, Lit)>,
    open: BinaryHeap<(usize, Lit)>,
    /// A stack of reasons being read.
    why: Vec<Lit>,
    /// The literals of reasons that this analysis has read.
    read: usize,
    pub nogood: Nogood,
}

impl Analyser {
    /// Turns the last failure into `self.nogood`, and calls `involved` with each literal met on the
    /// way. The levels up to `floor` hold assumptions. If they alone cause the failure, this returns
    /// false and learns nothing.
    pub fn analyse(
        &mut self,
        engine: &mut Engine,
        floor: usize,
        mut involved: impl FnMut(Lit),
    ) -> Result<bool, Limit> {
        self.begin(engine);
        // A reason cites bounds as weak as will do, so all may have held before the current level.
        let store = &engine.store;
        let latest = self.why.iter().filter_map(|&lit| store.position_of(lit)).max();
        let Some(mut position) = latest.filter(|&p| store.trail[p].level as usize > floor) else {
            return Ok(false);
        };
        let level = store.trail[position].level;
        // A past bound is found by going back through the later ones, so many of those are undone.
        let has_crept = store.trail.len() > CHANGES_PER_VARIABLE * store.variables();
        let mut rewound = store.trail.len();
        // The needed changes of that level which are not yet replaced by their reasons.
        let mut unresolved = 0;
        // Each round takes in one reason, and then picks the latest needed change to replace.
        let first = loop {
            self.read += self.why.len();
            while let Some(lit) = self.why.pop() {
                engine.store.work += 3;
                if let Some(place) = self.need(&engine.store, lit) {
                    involved(lit);
                    if engine.store.trail[place].level == level {
                        unresolved += 1;
                    } else {
                        self.earlier.push(place);
                    }
                }
            }
            while self.marks[position].needed == UNMARKED.needed {
                position -= 1;
            }
            let (lit, reason) = self.needed_at(&engine.store, position);
            unresolved -= 1;
            if unresolved == 0 {
                break lit;
            }
            if self.read > MAX_READ {
                self.nogood = Nogood::of_decisions_up_to(&engine.store, level);
                return Ok(true);
            }
            if let Reason::Clause(clause) = reason {
                engine.clauses.mark_used(clause);
            }
            if has_crept {
                engine.store.rewind(position..rewound);
                rewound = position;
            }
            engine.poll_if_trail_is_long()?;
            engine.explain(lit, reason, position, &mut self.why);
            position -= 1;
        };
        self.finish(engine, first);
        Ok(true)
    }

    /// The decisions that led to the last failure.
    pub fn decisions_behind_failure(&mut self, engine: &Engine) -> Result<Vec<Lit>, Limit> {
        self.begin(engine);
        let store = &engine.store;
        let mut decisions = vec![];
        if let (refused, Reason::Decision) = store.failure {
            decisions.push(refused);
        }
        for position in (0..store.trail.len()).rev() {
            while let Some(lit) = self.why.pop() {
                self.need(store, lit);
            }
            if self.marks[position].needed != UNMARKED.needed {
                engine.poll_if_trail_is_long()?;
                match self.needed_at(store, position) {
                    (_, Reason::Decision) => decisions.push(store.trail[position].lit),
                    (lit, reason) => engine.explain(lit, reason, position, &mut self.why),
                }
            }
        }
        Ok(decisions)
    }

    fn begin(&mut self, engine: &Engine) {
        for position in self.marked.drain(..) {
            self.marks[position] = UNMARKED;
        }
        self.marks.resize(self.marks.len().max(engine.store.trail.len()), UNMARKED);
        self.strongest.resize(2 * engine.store.variables(), 0);
        self.earlier.clear();
        self.read = 0;
        self.why.clear();
        engine.explain_failure(&mut self.why);
    }

    /// Records that the conflict needs `lit`. Returns its position, if that is newly needed.
    #[inline]
    fn need(&mut self, store: &Store, lit: Lit) -> Option<usize> {
        debug_assert!(store.is_true(lit), "{lit:?} is in a reason, but is not true");
        let position = store.position_of(lit)?;
        let needed = &mut self.marks[position].needed;
        let is_new = *needed == UNMARKED.needed;
        *needed = lit.bound().max(*needed);
        if is_new {
            self.marked.push(position);
        }
        is_new.then_some(position)
    }

    fn needed_at(&self, store: &Store, position: usize) -> (Lit, Reason) {
        let change = &store.trail[position];
        (change.lit.signed().at_least(self.marks[position].needed), change.reason)
    }
}
