//! The values on the longest trail without a conflict. Until there is a solution, they are the
//! nearest thing to one (Biere and Fleury, 2020).

use super::policy::learning::TARGET_CONFLICTS;
use crate::engine::Store;
use crate::literal::Signed;

#[derive(Default)]
pub struct Targets {
    /// By variable.
    values: Vec<Option<i64>>,
    length: usize,
    conflicts: u64,
}

impl Targets {
    pub fn of(&self, var: usize) -> Option<i64> {
        *self.values.get(var)?
    }

    /// To be called above the root, before the store goes back.
    pub fn note_conflict(&mut self, store: &Store) {
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(TARGET_CONFLICTS) {
            self.length = 0;
        }
        let length = store.changes() - store.changes_above(store.level() - 1).len();
        if length <= self.length {
            return;
        }
        self.length = length;
        self.values.resize(store.variables(), None);
        let past = store.before(length);
        for change in &store.changes_since(0)[..length] {
            let signed = Signed::of(change.lit.var());
            let least = past.lower(signed);
            if least == -past.lower(-signed) {
                self.values[signed.var()] = Some(least);
            }
        }
    }
}
