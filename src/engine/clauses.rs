//! Clauses over bound literals, given or learnt, with two watched literals each.

use super::store::Reason;
use super::{Fallible, Lit, Signed, Store};

/// The word before a clause's literals in the arena.
#[derive(Clone, Copy)]
struct Header {
    length: u32,
    /// The number of levels that a learnt clause spanned (its LBD); 0 for a given clause.
    glue: u16,
    /// Whether it took part in a conflict since the last clean-up.
    used: bool,
}

impl Header {
    fn read(word: Lit) -> Self {
        let bits = word.to_bits();
        Header { length: bits as u32, glue: (bits >> 32) as u16, used: bits >> 48 != 0 }
    }

    fn word(self) -> Lit {
        let Header { length, glue, used } = self;
        Lit::from_bits(i64::from(length) | i64::from(glue) << 32 | i64::from(used) << 48)
    }
}

#[derive(Clone, Copy)]
struct Watch {
    /// The negation of the watched literal.
    trigger: Lit,
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Lit,
    clause: u32,
    binary: bool,
}

/// Learnt clauses with no more glue than this are kept for good.
const LASTING_GLUE: u16 = 2;

#[derive(Default)]
pub(super) struct Clauses {
    arena: Vec<Lit>,
    /// By signed variable.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn add_variable(&mut self) {
        self.watches.extend([vec![], vec![]]);
    }

    pub fn degree(&self, signed: Signed) -> usize {
        self.watches[signed.index()].len()
    }

    /// Stores a clause with at most one literal per signed variable, and watches the first two.
    pub fn add(&mut self, lits: &[Lit], glue: u16) -> u32 {
        let clause = self.arena.len() as u32;
        self.arena.push(Header { length: lits.len() as u32, glue, used: glue > 0 }.word());
        self.arena.extend(lits);
        for (watched, blocker) in [(lits[0], lits[1]), (lits[1], lits[0])] {
            let watch = Watch { trigger: !watched, blocker, clause, binary: lits.len() == 2 };
            self.watches[watch.trigger.signed().index()].push(watch);
        }
        clause
    }

    /// Visits the clauses whose watched literal was falsified as `signed` rose from `old_bound`.
    #[inline]
    pub fn propagate(&mut self, store: &mut Store, signed: Signed, old_bound: i64) -> Fallible {
        if self.watches[signed.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[signed.index()]);
        store.work += watches.len() as u64 / 4;
        let result = self.visit(store, &mut watches, signed, old_bound);
        self.watches[signed.index()] = watches;
        result
    }

    #[inline]
    fn visit(
        &mut self,
        store: &mut Store,
        watches: &mut Vec<Watch>,
        signed: Signed,
        old_bound: i64,
    ) -> Fallible {
        let first_new = signed.at_least(old_bound + 1).to_bits();
        let span =
            signed.at_least(store.lower(signed) + 1).to_bits().wrapping_sub(first_new) as u64;
        let is_new =
            |watch: &Watch| (watch.trigger.to_bits().wrapping_sub(first_new) as u64) < span;
        let mut next = 0;
        while let Some(skipped) = watches[next..].iter().position(is_new) {
            let place = next + skipped;
            next = place + 1;
            let Watch { trigger, blocker, clause, binary } = watches[place];
            if store.is_true(blocker) {
                continue;
            }
            if binary {
                store.set(blocker, Reason::Clause(clause))?;
                continue;
            }
            let length = Header::read(self.arena[clause as usize]).length as usize;
            let lits = &mut self.arena[clause as usize + 1..][..length];
            let other =
                Lit::from_bits(lits[0].to_bits() ^ lits[1].to_bits() ^ (!trigger).to_bits());
            store.work += 4;
            if store.is_true(other) {
                watches[place].blocker = other;
            } else if let Some(open) = lits[2..].iter().position(|&lit| !store.is_false(lit)) {
                let replacement = std::mem::replace(&mut lits[2 + open], !trigger);
                (lits[0], lits[1]) = (other, replacement);
                let watch = Watch { trigger: !replacement, blocker: other, clause, binary };
                self.watches[watch.trigger.signed().index()].push(watch);
                watches.swap_remove(place);
                next = place;
            } else {
                watches[place].blocker = other;
                store.set(other, Reason::Clause(clause))?;
            }
        }
        Ok(())
    }

    pub fn explain(&self, clause: u32, lit: Lit, why: &mut Vec<Lit>) {
        let length = Header::read(self.arena[clause as usize]).length as usize;
        let lits = &self.arena[clause as usize + 1..][..length];
        why.extend(lits.iter().filter(|other| other.signed() != lit.signed()).map(|&other| !other));
    }

    pub fn mark_used(&mut self, clause: u32) {
        let word = &mut self.arena[clause as usize];
        *word = Header { used: true, ..Header::read(*word) }.word();
    }

    /// At the root: drops satisfied clauses, false literals and the worse half of what was learnt.
    pub fn reduce(&mut self, store: &mut Store) -> Fallible {
        let arena = std::mem::take(&mut self.arena);
        store.work += arena.len() as u64;
        let mut clauses = vec![];
        let mut rest = arena.as_slice();
        while let Some((&word, tail)) = rest.split_first() {
            let header = Header::read(word);
            let (lits, tail) = tail.split_at(header.length as usize);
            rest = tail;
            if !lits.iter().any(|&lit| store.is_true(lit)) {
                clauses.push((header, lits));
            }
        }
        clauses.reverse();
        clauses.sort_by_key(|(header, _)| (header.glue > LASTING_GLUE, !header.used, header.glue));
        let lasting = clauses.partition_point(|(header, _)| header.glue <= LASTING_GLUE);
        clauses.truncate(lasting + (clauses.len() - lasting) / 2);

        self.watches.iter_mut().for_each(Vec::clear);
        let mut open = vec![];
        for (header, lits) in clauses {
            open.clear();
            open.extend(lits.iter().filter(|&&lit| !store.is_false(lit)));
            if open.len() < 2 {
                store.decide(open.pop().unwrap_or(Lit::FALSE))?;
                continue;
            }
            let clause = self.add(&open, header.glue) as usize;
            self.arena[clause] = Header { used: false, ..Header::read(self.arena[clause]) }.word();
        }
        Ok(())
    }
}
