//! The turns that a search is owed, and how long ago it last paid.

use super::policy::MILESTONE;

pub struct Allowance {
    credit: f64,
    /// The turns that it has had: in all, and until its last success.
    spent: f64,
    until_success: f64,
    /// The last bound that was a success.
    milestone: Option<i64>,
    /// The turns without success after which a new search is a quarter as fresh.
    patience: f64,
}

impl Allowance {
    /// It gets its first turn once its `credit` has risen above zero.
    pub fn new(credit: f64, patience: f64) -> Self {
        Allowance { credit, spent: 0.0, until_success: 0.0, milestone: None, patience }
    }

    /// For a search that gets no turn.
    pub fn none() -> Self {
        Allowance::new(f64::NEG_INFINITY, 1.0)
    }

    pub fn is_due(&self) -> bool {
        self.credit > 0.0
    }

    /// 1 just after a success. It falls towards 0, the more slowly the later that success came.
    pub fn freshness(&self) -> f64 {
        ((self.until_success + self.patience) / (self.spent + self.patience)).powi(2)
    }

    pub fn earn(&mut self, turns: f64) {
        self.credit += turns;
    }

    pub fn spend(&mut self, turns: f64, has_succeeded: bool) {
        self.credit -= turns;
        self.spent += turns;
        if has_succeeded {
            self.until_success = self.spent;
        }
    }

    /// A bound is a success once it has closed much of the gap that the last such one left.
    pub fn note_bound(&mut self, bound: i64, best_cost: i64) {
        let is_far = |last: i64| (bound - last) as f64 > MILESTONE * (best_cost - last) as f64;
        if self.milestone.is_none_or(is_far) {
            (self.milestone, self.until_success) = (Some(bound), self.spent);
        }
    }
}
