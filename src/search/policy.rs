//! The numbers that steer the searches. They were tuned on benchmarks, and no answer depends on
//! them. Work is counted on the store's clock, in items visited.

/// Subtrees differ greatly in size, so each thread of a count needs many to finish with the others.
pub const PREFIXES_PER_THREAD: u64 = 200;

/// An order that the user did not choose looks at no more variables for a choice, or a dive would
/// take quadratic time.
pub const MAX_CANDIDATES: usize = 500;

pub mod learning {
    /// Threads take these in turn: how much more each conflict counts than the one before, and the
    /// conflicts in one unit of the Luby sequence.
    pub const ACTIVITY_GROWTHS: [f64; 3] = [1.05, 1.02, 1.1];
    pub const RESTART_UNITS: [u64; 2] = [100, 30];

    /// The conflicts before learnt clauses are first thinned out, and how that interval grows.
    pub const FIRST_REDUCTION: u64 = 2000;
    pub const REDUCTION_GROWTH: u64 = 300;
    /// A reduction reads every clause, so it waits for at least one conflict per so many literals.
    pub const LITERALS_PER_CONFLICT: u64 = 500;

    /// Clauses with no more glue and literals than this are worth sending to other threads.
    pub const SHARED_GLUE: u16 = 2;
    pub const SHARED_LENGTH: usize = 8;
    /// The glue that they get there, which lets them be dropped.
    pub const IMPORTED_GLUE: u16 = 3;

    pub const WORK_PER_DECISION: u64 = 20;
}

pub mod optimiser {
    /// The engine's work in one turn of the portfolio: a few milliseconds.
    pub const TURN: u64 = 1 << 20;

    /// The shares of work for a declared order and for raising the bound. The complete search and
    /// neighbourhoods together have 1.
    pub const DECLARED_SHARE: f64 = 0.3;
    pub const BOUND_SHARE: f64 = 0.03;
    /// A run that achieves something is free, and leaves this much of what its kind was charged.
    pub const CHARGE_AFTER_SUCCESS: f64 = 0.9;

    pub const BOUND_CONFLICTS: u64 = 100;
    /// After this many improvements in a row, each further one doubles the next step.
    pub const STREAK_BEFORE_DOUBLING: u32 = 3;
    /// A step of 2⁴⁰ is beyond any range of costs.
    pub const MAX_DOUBLINGS: u32 = 40;
}

pub mod neighbourhoods {
    /// Their share of an engine: of every other one if there are several, of one that is alone, and
    /// of the rest, where something else improves solutions.
    pub const SPECIALIST_SHARE: f64 = 0.8;
    pub const LONE_SHARE: f64 = 0.15;
    pub const MINOR_SHARE: f64 = 0.03;

    pub const CONFLICTS: u64 = 100;
    /// The fraction of variables to set free: at first, its change after a run, and its range.
    pub const FIRST_FRACTION: f64 = 0.15;
    pub const GROWTH: f64 = 1.05;
    pub const MIN_FRACTION: f64 = 0.001;
    pub const MAX_FRACTION: f64 = 0.95;
}

pub mod cores {
    /// They start once the optimiser has done about the work of loading their engine. That is this
    /// much for each variable, and for each few literals in clauses.
    pub const LOADING_WORK: f64 = 200.0;
    pub const LITERALS_PER_VARIABLE: usize = 4;

    /// Their turns for each of the optimiser's: at least, and in addition once they close the gap.
    pub const BASE_TURNS: f64 = 0.2;
    pub const EARNED_TURNS: f64 = 3.0;

    /// The conflicts for their first run.
    pub const FIRST_PATIENCE: u64 = 200;
    /// A term that is left below its least value makes later cores weak, so that is given up late.
    pub const CLIMBING_PATIENCE: u64 = 5000;
    /// After a step that was too large to refute, the next is smaller by this factor.
    pub const STEP_DIVISOR: i64 = 4;
}

/// The first thread keeps this much for its engine, since only that can prove anything.
pub const MIN_ENGINE_SHARE: f64 = 0.01;
