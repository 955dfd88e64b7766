//! Shortens a nogood. A literal goes if the others imply it (Sörensson and Biere, 2009), and those
//! that are left of a level give way to their common cause, if they have one (Fleury and Biere, 2021).

use super::{Analyser, MAX_READ};
use crate::engine::{Engine, Reason, Store};
use crate::literal::Lit;

const MAX_DEPTH: usize = 24;
/// A common cause rules out less than the literals that it replaces, which pays only for so many.
const MIN_REPLACED: usize = 5;

impl Analyser {
    /// Builds the nogood from `first` and those of the earlier literals that it cannot do without.
    pub(super) fn finish(&mut self, engine: &mut Engine, first: Lit) {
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

        let marked_before = self.marked.len();
        for block in earlier.chunk_by(|&a, &b| store.trail[a].level == store.trail[b].level) {
            self.shorten_level(engine, block, levels);
        }
        for &position in &earlier {
            self.strongest[store.trail[position].lit.signed().index()] = 0;
        }
        self.earlier = earlier;
        self.write_nogood(store, first);
        engine.store.work += 12 * (self.marked.len() - marked_before) as u64;
    }

    /// Keeps what is needed of the literals at these positions, which fall and are on one level.
    fn shorten_level(&mut self, engine: &Engine, block: &[usize], levels: u64) {
        let before = self.kept.len();
        for &position in block {
            let (lit, _) = self.needed_at(&engine.store, position);
            if !self.is_implied(engine, lit, position, levels, 0) {
                self.kept.push((position, lit));
            }
        }
        if self.kept.len() - before >= MIN_REPLACED {
            self.open.clear();
            self.open.extend(&self.kept[before..]);
            if let Some(cause) = self.common_cause(engine, block[block.len() - 1], levels) {
                self.kept.truncate(before);
                self.kept.push(cause);
            }
        }
    }

    fn write_nogood(&mut self, store: &Store, first: Lit) {
        let Analyser { kept, strongest, nogood, .. } = self;
        // A common cause may be a bound on a variable that has a stronger one there already.
        kept.retain(|&(_, lit)| {
            lit.signed() != first.signed()
                && std::mem::replace(&mut strongest[lit.signed().index()], 1) == 0
        });
        let level_of = |&(position, _): &(usize, Lit)| store.trail[position].level as usize;
        let earlier_levels = kept.chunk_by(|a, b| level_of(a) == level_of(b)).count();
        nogood.level = kept.first().map_or(0, level_of);
        nogood.glue = (earlier_levels + 1).try_into().unwrap_or(u16::MAX);
        nogood.lits.clear();
        nogood.lits.push(first);
        for (_, lit) in kept.drain(..) {
            strongest[lit.signed().index()] = 0;
            nogood.lits.push(lit);
        }
    }

    /// One literal, with its position, that implies all in `self.open` with the help of the nogood's
    /// literals before position `earliest`. They are on the level of that position.
    fn common_cause(
        &mut self,
        engine: &Engine,
        earliest: usize,
        levels: u64,
    ) -> Option<(usize, Lit)> {
        let store = &engine.store;
        let level = store.trail[earliest].level;
        loop {
            let (position, lit) = self.open.pop()?;
            while self.open.peek().is_some_and(|&(next, _)| next == position) {
                self.open.pop();
            }
            if self.open.is_empty() {
                return Some((position, lit));
            }
            let reason = store.trail[position].reason;
            if reason == Reason::Decision || self.read > MAX_READ {
                return None;
            }
            self.marked.push(position);
            self.why.clear();
            engine.explain(lit, reason, position, &mut self.why);
            self.read += self.why.len();
            for place in 0..self.why.len() {
                let cause = self.why[place];
                let Some(at) = store.position_of(cause) else { continue };
                if store.trail[at].level == level {
                    self.open.push((at, cause));
                } else if !self.has_before(cause, earliest)
                    && !self.is_implied(engine, cause, at, levels, 0)
                {
                    return None;
                }
            }
        }
    }

    /// Whether a literal of the nogood that comes before `position` is at least as strong.
    #[inline]
    fn has_before(&self, lit: Lit, position: usize) -> bool {
        let strongest = (self.strongest[lit.signed().index()] as usize).wrapping_sub(1);
        strongest < position && self.marks[strongest].needed >= lit.bound()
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
        if hopeless || mark.not_implied || depth > MAX_DEPTH || self.read > MAX_READ {
            return false;
        }
        let start = self.why.len();
        engine.explain(lit, change.reason, position, &mut self.why);
        self.read += self.why.len() - start;
        let implied = (start..self.why.len()).all(|place| {
            let cause = self.why[place];
            self.has_before(cause, position)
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
