//! Clauses over bound literals, given or learnt, with two watched literals each.

use super::store::Reason;
use super::watches::{Watch, Watches};
use super::{Fallible, Store};
use crate::literal::{Lit, Signed};

/// The word before a clause's literals in the arena.
#[derive(Clone, Copy)]
struct Header {
    length: usize,
    /// Where the last search for a literal to watch ended. Going on from there keeps long clauses
    /// linear (Gent, 2013).
    resume: usize,
    /// The number of levels that a learnt clause spanned (its LBD); 0 for a given clause.
    glue: u16,
    /// Whether it took part in a conflict since the last clean-up.
    used: bool,
    /// Whether the next clean-up must keep it.
    is_spared: bool,
}

const MAX_GLUE: u16 = 1023;
/// Learnt clauses with no more glue than this are kept for good.
const LASTING_GLUE: u16 = 2;

impl Header {
    #[inline]
    fn read(word: Lit) -> Self {
        let field = |shift: u32, bits: u32| (word.to_bits() >> shift & ((1 << bits) - 1)) as usize;
        let (used, is_spared) = (field(62, 1) == 1, field(63, 1) == 1);
        Header {
            length: field(0, 26),
            resume: field(26, 26),
            glue: field(52, 10) as u16,
            used,
            is_spared,
        }
    }

    #[inline]
    fn word(self) -> Lit {
        let flags =
            i64::from(self.glue) | i64::from(self.used) << 10 | i64::from(self.is_spared) << 11;
        Lit::from_bits(self.length as i64 | (self.resume as i64) << 26 | flags << 52)
    }
}

#[derive(Default)]
pub(super) struct Clauses {
    arena: Vec<Lit>,
    pub watches: Watches,
}

impl Clauses {
    /// The number of literals, roughly.
    pub fn size(&self) -> usize {
        self.arena.len()
    }

    /// Stores a clause with at most one literal per signed variable, and watches the first two.
    pub fn add(&mut self, lits: &[Lit], glue: u16) -> u32 {
        let clause = self.arena.len() as u32;
        let length = lits.len();
        self.arena.push(
            Header {
                length,
                resume: 2,
                glue: glue.min(MAX_GLUE),
                used: glue > 0,
                is_spared: false,
            }
            .word(),
        );
        self.arena.extend(lits);
        for (watched, blocker) in [(lits[0], lits[1]), (lits[1], lits[0])] {
            self.watches.add(Watch { trigger: !watched, blocker, clause, binary: length == 2 });
        }
        clause
    }

    /// Visits the clauses whose watched literal was falsified as `signed` rose from `old_bound`.
    #[inline]
    pub fn propagate(&mut self, store: &mut Store, signed: Signed, old_bound: i64) -> Fallible {
        let newly_true = [old_bound + 1, store.lower(signed)];
        for list in self.watches.lists_between(signed, newly_true) {
            if !self.watches.lists[list].is_empty() {
                let mut watches = std::mem::take(&mut self.watches.lists[list]);
                store.work += watches.len() as u64 / 4;
                let result =
                    self.visit(store, &mut watches, newly_true.map(|bound| signed.at_least(bound)));
                self.watches.lists[list] = watches;
                result?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        store: &mut Store,
        watches: &mut Vec<Watch>,
        [first, last]: [Lit; 2],
    ) -> Fallible {
        // One comparison tells whether a trigger lies from `first` to `last`.
        let span = last.to_bits().wrapping_sub(first.to_bits()) as u64;
        let is_new =
            |watch: &Watch| watch.trigger.to_bits().wrapping_sub(first.to_bits()) as u64 <= span;
        let mut next = 0;
        while let Some(skipped) =
            watches[next..].iter().position(|watch| is_new(watch) & !store.is_true(watch.blocker))
        {
            let place = next + skipped;
            next = place + 1;
            let Watch { trigger, blocker, clause, binary } = watches[place];
            if binary {
                store.set(blocker, Reason::Clause(clause))?;
                continue;
            }
            let (word, rest) = self.arena[clause as usize..].split_first_mut().expect("a header");
            let header = Header::read(*word);
            let lits = &mut rest[..header.length];
            // Of the two watched literals, the one that did not become false.
            let other =
                Lit::from_bits(lits[0].to_bits() ^ lits[1].to_bits() ^ (!trigger).to_bits());
            store.work += 4;
            watches[place].blocker = other;
            if store.is_true(other) {
                continue;
            }
            let open_in = |from: usize, to: usize| {
                lits[from..to].iter().position(|&lit| !store.is_false(lit)).map(|at| from + at)
            };
            let Some(resume) =
                open_in(header.resume, lits.len()).or_else(|| open_in(2, header.resume))
            else {
                store.set(other, Reason::Clause(clause))?;
                continue;
            };
            *word = Header { resume, ..header }.word();
            let replacement = std::mem::replace(&mut lits[resume], !trigger);
            (lits[0], lits[1]) = (other, replacement);
            self.watches.add(Watch { trigger: !replacement, blocker: other, clause, binary });
            watches.swap_remove(place);
            next = place;
        }
        Ok(())
    }

    pub fn explain(&self, clause: u32, lit: Lit, why: &mut Vec<Lit>) {
        let length = Header::read(self.arena[clause as usize]).length;
        let lits = &self.arena[clause as usize + 1..][..length];
        // The literal that a clause makes true is one of the two that it watches.
        why.push(!lits[usize::from(lits[0].signed() == lit.signed())]);
        why.extend(lits[2..].iter().map(|&other| !other));
    }

    pub fn mark_used(&mut self, clause: u32) {
        let word = &mut self.arena[clause as usize];
        *word = Header { used: true, ..Header::read(*word) }.word();
    }

    pub fn spare(&mut self, clause: u32) {
        let word = &mut self.arena[clause as usize];
        *word = Header { is_spared: true, ..Header::read(*word) }.word();
    }

    /// At the root: drops satisfied clauses, false literals and the worse half of what was learnt.
    pub fn reduce(&mut self, store: &mut Store) -> Fallible {
        let arena = std::mem::take(&mut self.arena);
        self.arena.reserve(arena.len());
        store.work += arena.len() as u64;
        let mut clauses = vec![];
        let mut rest = arena.as_slice();
        while let Some((&word, tail)) = rest.split_first() {
            let header = Header::read(word);
            let (lits, tail) = tail.split_at(header.length);
            rest = tail;
            if !lits.iter().any(|&lit| store.is_true(lit)) {
                clauses.push((header, lits));
            }
        }
        let lasts = |header: &Header| header.glue <= LASTING_GLUE || header.is_spared;
        let (mut kept, mut others): (Vec<_>, Vec<_>) =
            clauses.into_iter().partition(|c| lasts(&c.0));
        others.reverse();
        others.sort_by_key(|(header, _)| (!header.used, header.glue));
        kept.extend(&others[..others.len() / 2]);
        // Short clauses first give short reasons.
        kept.sort_by_key(|(header, _)| header.length > 2);

        self.watches.clear(store);
        let mut open = vec![];
        for (header, lits) in kept {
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
