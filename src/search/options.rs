//! What a user can choose about a search.

use std::time::Duration;

use crate::engine::Cancel;
use crate::propagators::Thresholds;

/// How the solver searches.
///
/// `Backtrack` and `Forward` are the textbook's algorithms, which hold every value in memory. A
/// model with more than 16 million values in all, or pairs that must differ, gets `Propagate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// `Learn` for [`Solver::solve`](crate::Solver::solve), and `Propagate` to list or count solutions.
    #[default]
    Auto,
    /// Plain backtracking: each assignment is checked, and nothing is filtered.
    Backtrack,
    /// Forward checking: each assignment filters the last open variable of each of its
    /// constraints. `all_different` counts as a constraint on each pair.
    Forward,
    /// Each assignment is propagated to a fixpoint.
    Propagate,
    /// Propagation with clause learning and restarts.
    Learn,
}

/// Which variable the search takes next. Ties go to the variable that was made first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// With learning, the variables of recent conflicts, in turns with any that the model
    /// [declares](crate::Model::branch). Without, those first, and then `DomWdeg` among the next few hundred.
    #[default]
    Auto,
    /// What the model [declares](crate::Model::branch), and then as `Auto`.
    Declared,
    /// The order in which they were made. Solutions then come in lexicographic order.
    Given,
    /// The fewest values left.
    FirstFail,
    /// The fewest values left for each failure of the variable's constraints.
    DomWdeg,
}

#[derive(Clone)]
pub struct Options {
    pub method: Method,
    pub order: Order,
    pub threads: usize,
    pub seed: Option<u64>,
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
    pub cancel: Cancel,
    pub thresholds: Thresholds,
    /// The turns that the relaxation is owed from the start. Only tests give it any.
    pub head_start: f64,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            method: Method::Auto,
            order: Order::Auto,
            threads: 1,
            seed: None,
            time_limit: None,
            node_limit: None,
            cancel: Cancel::new(),
            thresholds: Thresholds::DEFAULT,
            head_start: 0.0,
        }
    }
}
