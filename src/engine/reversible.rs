//! Numbers that propagators keep between runs, and that backtracking restores.

/// The handle of one such number.
#[derive(Clone, Copy)]
pub struct Reversible(u32);

struct Overwrite {
    number: Reversible,
    old: i64,
}

#[derive(Default)]
pub struct Reversibles {
    values: Vec<i64>,
    trail: Vec<Overwrite>,
}

impl Reversibles {
    pub fn add(&mut self, value: i64) -> Reversible {
        self.values.push(value);
        Reversible(self.values.len() as u32 - 1)
    }

    #[inline]
    pub fn get(&self, number: Reversible) -> i64 {
        self.values[number.0 as usize]
    }

    /// Returns the old value.
    #[inline]
    pub fn replace(&mut self, number: Reversible, value: i64) -> i64 {
        let old = std::mem::replace(&mut self.values[number.0 as usize], value);
        self.trail.push(Overwrite { number, old });
        old
    }

    pub(super) fn overwrites(&self) -> usize {
        self.trail.len()
    }

    /// Undoes all but the first `overwrites`.
    #[inline]
    pub(super) fn restore(&mut self, overwrites: usize) {
        while self.trail.len() > overwrites
            && let Some(Overwrite { number, old }) = self.trail.pop()
        {
            self.values[number.0 as usize] = old;
        }
    }

    pub(super) fn forget(&mut self) {
        self.trail.clear();
    }
}
