//! Conflict analysis: from a failure to a nogood that prevents it.
//!
//! A failure comes with true literals that caused it. While more than one of them is from the
//! latest level, the last to become true is replaced by its reason. The one that is left is the
//! first unique implication point. A literal is a bound, so several may stem from one change, and
//! only the strongest counts. Last, literals that the others imply are dropped (Sörensson and
//! Biere, 2009).

use std::collections::HashSet;

use super::store::Deferral;
use super::{Engine, Limit, Reason, Store};
use crate::literal::Lit;

const LONG_TRAIL: usize = 1 << 14;

/// Literals that cannot all be true. The first is the only one from the latest level, and the
/// second is from the next latest.
#[derive(Default)]
pub struct Nogood {
    pub lits: Vec<Lit>,
    /// The level at which all but the first are true.
    pub level: usize,
    /// The number of levels that the literals come from.
    pub glue: u16,
}

impl Nogood {
    /// Forbids the decisions of all levels together, for good. `None` if there are none.
    pub fn of_decisions(decisions: &[Lit]) -> Option<Self> {
        decisions.last()?;
        let mut levels: Vec<usize> = (0..decisions.len()).rev().collect();
        // A later decision on the same bound implies the earlier one.
        let mut seen = HashSet::new();
        levels.retain(|&level| seen.insert(decisions[level].signed()));
        let lits = levels.iter().map(|&level| decisions[level]).collect();
        Some(Nogood { lits, level: levels.get(1).map_or(0, |level| level + 1), glue: 0 })
    }

    /// The plainest nogood for a failure on this level: its decision, and all that was decided or
    /// assumed before.
    fn of_decisions_up_to(store: &Store, level: u32) -> Self {
        let own = store.changes_above(level as usize - 1)[0];
        let earlier = store.changes_above(0).iter().take_while(|change| change.level < level);
        let mut changes =
            Vec::from_iter(earlier.filter(|change| change.reason == Reason::Decision));
        changes.push(&own);
        changes.reverse();
        let mut seen = HashSet::new();
        changes.retain(|change| seen.insert(change.lit.signed()));
        Nogood {
            lits: changes.iter().map(|change| change.lit).collect(),
            level: changes.get(1).map_or(0, |second| second.level as usize),
            glue: level.try_into().unwrap_or(u16::MAX),
        }
    }
}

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
const MAX_MINIMISATION_DEPTH: usize = 24;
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

    /// Builds the nogood from `first` and those of the earlier literals that it cannot do without.
    fn finish(&mut self, engine: &mut Engine, first: Lit) {
        let store = &engine.store;
        let mut earlier = std::mem::take(&mut self.earlier);
        earlier.sort_unstable_by(|a, b| b.cmp(a));
        // Keeps the strongest literal of each signed variable, and notes their levels, modulo 64.
        let mut levels = 0u64;
        earlier.retain(|&position| {
            let change = &store.trail[position];
            let strongest = &mut self.strongest[change.lit.signed().index()];
            let keep = *strongest == 0 && change.lit.signed() != first.signed();
            if keep {
                *strongest = position as u32 + 1;
                levels |= 1 << (change.level % 64);
            }
            keep
        });

        self.nogood.lits.clear();
        self.nogood.lits.push(first);
        (self.nogood.level, self.nogood.glue) = (0, 1);
        let marked_before = self.marked.len();
        for block in earlier.chunk_by(|&a, &b| store.trail[a].level == store.trail[b].level) {
            let before = self.nogood.lits.len();
            for &position in block {
                let (lit, _) = self.needed_at(store, position);
                if !self.is_implied(engine, lit, position, levels, 0) {
                    self.nogood.lits.push(lit);
                }
            }
            if self.nogood.lits.len() > before {
                self.nogood.level = self.nogood.level.max(store.trail[block[0]].level as usize);
                self.nogood.glue = self.nogood.glue.saturating_add(1);
            }
        }
        for &position in &earlier {
            self.strongest[store.trail[position].lit.signed().index()] = 0;
        }
        self.earlier = earlier;
        engine.store.work += 12 * (self.marked.len() - marked_before) as u64;
    }

    /// Whether `lit` follows from literals of the nogood that come before `position`. Looking only
    /// backwards keeps two literals from being dropped for each other.
    fn is_implied(
        &mut self,
        engine: &Engine,
        lit: Lit,
        position: usize,
        levels: u64,
        depth: usize,
    ) -> bool {
        let store = &engine.store;
        let mark = self.marks[position];
        let change = &store.trail[position];
        if mark.implied >= lit.bound() {
            return true;
        }
        // A change on a level that the nogood lacks leads back to that level's decision.
        let hopeless = change.reason == Reason::Decision || levels >> (change.level % 64) & 1 == 0;
        if hopeless || mark.not_implied || depth > MAX_MINIMISATION_DEPTH || self.read > MAX_READ {
            return false;
        }
        let start = self.why.len();
        engine.explain(lit, change.reason, position, &mut self.why);
        self.read += self.why.len() - start;
        let implied = (start..self.why.len()).all(|place| {
            let cause = self.why[place];
            let strongest = (self.strongest[cause.signed().index()] as usize).wrapping_sub(1);
            let is_in_nogood =
                strongest < position && self.marks[strongest].needed >= cause.bound();
            is_in_nogood
                || store
                    .position_of(cause)
                    .is_none_or(|at| self.is_implied(engine, cause, at, levels, depth + 1))
        });
        self.why.truncate(start);
        self.marked.push(position);
        if implied {
            self.marks[position].implied = lit.bound();
        } else {
            self.marks[position].not_implied = true;
        }
        implied
    }
}
