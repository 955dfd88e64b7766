//! The numbers that steer the searches. They were tuned on benchmarks, and no answer depends on
//! them. Work is counted on the store's clock, in items visited.

/// Subtrees differ greatly in size, so each thread of a count needs many to finish with the others.
pub const PREFIXES_PER_THREAD: u64 = 200;

/// An order that the user did not choose looks at no more variables for a choice, or a dive would
/// take quadratic time.
pub const MAX_CANDIDATES: usize = 500;

pub mod learning {
    /// Threads take these in turn: how much more each conflict counts than the one before.
    pub const ACTIVITY_GROWTHS: [f64; 3] = [1.05, 1.02, 1.1];
    /// After so many conflicts, a shorter trail may become the target.
    pub const TARGET_CONFLICTS: u64 = 1000;

    /// The conflicts before learnt clauses are first thinned out, and how that interval grows.
    pub const FIRST_REDUCTION: u64 = 2000;
    pub const REDUCTION_GROWTH: u64 = 300;
    /// Under many assumptions, clauses are long and seldom apply again, so fewer are kept.
    pub const FORGETFUL_FIRST_REDUCTION: u64 = 300;
    pub const FORGETFUL_REDUCTION_GROWTH: u64 = 10;
    /// A reduction reads every clause, so it waits for at least one conflict per so many literals.
    pub const LITERALS_PER_CONFLICT: u64 = 500;

    /// Clauses with no more glue and literals than this are worth sending to other threads.
    pub const SHARED_GLUE: u16 = 4;
    pub const SHARED_LENGTH: usize = 30;
    /// The glue that they gain there, which lets most of them be dropped.
    pub const IMPORTED_GLUE: u16 = 1;

    pub const WORK_PER_DECISION: u64 = 20;

    /// A further engine starts once it is owed about the work of loading it. That is this much for
    /// each variable, and for each few literals in clauses.
    pub const LOADING_WORK: f64 = 200.0;
    pub const LITERALS_PER_VARIABLE: usize = 4;
}

pub mod restarts {
    /// The first mode lasts so many conflicts, and later ones multiples of that.
    pub const EPOCH_CONFLICTS: u64 = 2000;
    pub const EPOCHS_PER_GROWTH: u64 = 5;

    /// Threads take these in turn: the conflicts in one unit of the Luby sequence.
    pub const LUBY_UNITS: [u64; 2] = [100, 30];

    /// A focused run has at least so many conflicts. It ends once the average glue over the recent
    /// span of conflicts passes that over the usual one by the margin.
    pub const MIN_CONFLICTS: u64 = 20;
    pub const RECENT_SPAN: u64 = 32;
    pub const USUAL_SPAN: u64 = 4000;
    pub const GLUE_MARGIN: f64 = 1.1;
}

pub mod optimiser {
    /// The engine's work in one turn of the portfolio: a few milliseconds.
    pub const TURN: u64 = 1 << 20;

    /// The shares of work for a declared order, for a greedy one and for raising the bound. The plain search has 1.
    pub const DECLARED_SHARE: f64 = 0.3;
    pub const GREEDY_SHARE: f64 = 0.1;
    pub const BOUND_SHARE: f64 = 0.03;
    /// Until there is a solution, a declared order has this share. After so many conflicts, each of
    /// its runs then picks values at random with one of these chances.
    pub const FIRST_DECLARED_SHARE: f64 = 1.0;
    pub const CALM_CONFLICTS: u64 = 300;
    pub const NOISES: [f64; 4] = [0.0, 0.003, 0.02, 0.2];
    /// A run that achieves something is free, and leaves this much of what its kind was charged.
    pub const CHARGE_AFTER_SUCCESS: f64 = 0.9;

    pub const BOUND_CONFLICTS: u64 = 100;
    /// After this many improvements in a row, each further one doubles the next step.
    pub const STREAK_BEFORE_DOUBLING: u32 = 3;
    /// A step of 2⁴⁰ is beyond any range of costs.
    pub const MAX_DOUBLINGS: u32 = 40;
}

/// What a thread is mostly for.
#[derive(Clone, Copy)]
pub enum Role {
    Alone,
    /// Something else looks for better solutions.
    Prover,
    Finder,
}

/// A bound counts as a success once it closes this share of the gap.
pub const MILESTONE: f64 = 0.15;

/// A share counts only when it is near 1: to this power, 0.9 is about a half.
const STEEPNESS: i32 = 8;
const MIN_PROMISE: f64 = 0.06;

/// What is left of the turns of a search for bounds: all while it makes headway or is nearly there.
fn promise(closed: f64, freshness: f64) -> f64 {
    freshness.max(closed.powi(STEEPNESS)).max(MIN_PROMISE)
}

/// So far from the first of two numbers towards the second.
fn between([least, most]: [f64; 2], share: f64) -> f64 {
    least + (most - least) * share
}

pub mod local {
    use super::{Role, between};

    pub const PATIENCE: f64 = 15.0;

    /// Its turns for each of the complete search's.
    pub fn turns(role: Role, freshness: f64) -> f64 {
        let range = match role {
            Role::Alone => [0.02, 0.15],
            Role::Prover => [0.0, 0.0],
            Role::Finder => [0.06, 3.0],
        };
        between(range, freshness)
    }

    #[derive(Clone, Copy)]
    pub struct Tactic {
        /// The weight that the cost gains, where a constraint would gain 1.
        pub cost_gain: f32,
        /// By how much each gain outweighs the one before.
        pub fading: f32,
        /// The chance of a move that makes things worse, if there is no other.
        pub noise: f64,
    }

    /// No one suits all models. The first is given up after so many turns without success, and each
    /// later one after one more.
    pub const TACTICS: [Tactic; 4] = [
        Tactic { cost_gain: 0.1, fading: 1e-4, noise: 0.1 },
        Tactic { cost_gain: 1.0, fading: 3e-3, noise: 0.0 },
        Tactic { cost_gain: 0.01, fading: 1e-4, noise: 0.0 },
        Tactic { cost_gain: 1.0, fading: 1e-4, noise: 0.0 },
    ];
    pub const FIRST_PATIENCE: usize = 3;

    /// The moves to try for a constraint, and the most that are made together.
    pub const SAMPLES: usize = 12;
    pub const MAX_CHAIN: usize = 3;
    /// A variable that has moved stays for up to so many steps.
    pub const MAX_TABU_STEPS: u64 = 5;
    /// The tries to find a move that is not tabu.
    pub const PROPOSALS: usize = 2;
    /// Weights are scaled down by this once they gain so much at a time, but not below the least.
    pub const MAX_INCREMENT: f32 = 1e4;
    pub const MIN_WEIGHT: f32 = 1e-2;
}

pub mod neighbourhoods {
    use super::{Role, between};

    pub const PATIENCE: f64 = 30.0;

    /// Their turns for each of the complete search's.
    pub fn turns(role: Role, freshness: f64) -> f64 {
        let range = match role {
            Role::Alone => [0.12, 0.5],
            Role::Prover => [0.02, 0.15],
            Role::Finder => [0.3, 5.0],
        };
        between(range, freshness)
    }

    pub const CONFLICTS: u64 = 100;
    /// Of the runs that find nothing in a row, one in so many looks for another solution.
    pub const RUNS_PER_SIDEWAYS_RUN: u64 = 2;
    /// That may cost more than the best: up to the usual gain, times the heat, times a logarithm of
    /// the runs since the best was found, in these units.
    pub const HEAT: f64 = 1.5;
    pub const STALE_RUNS: f64 = 100.0;
    /// The weight of the latest gain in the usual one.
    pub const GAIN_WEIGHT: f64 = 0.3;
    /// What a better solution counts for, if it is not the best.
    pub const MINOR_SUCCESS: f64 = 0.1;

    /// What a run is charged for each variable that it could hold.
    pub const WORK_PER_VARIABLE: u64 = 4;
    /// The fraction of variables to set free: at first, its change after a run, and its range.
    pub const FIRST_FRACTION: f64 = 0.15;
    pub const GROWTH: f64 = 1.05;
    /// The change is greater by this after the first run, by half of it after the second, and so on.
    pub const FIRST_GROWTH: f64 = 0.4;
    pub const MIN_FRACTION: f64 = 0.001;
    pub const MAX_FRACTION: f64 = 0.95;
}

pub mod cores {
    /// Their turns for each of the optimiser's: at first, and in addition once they close the gap.
    const BASE_TURNS: f64 = 0.2;
    const EARNED_TURNS: f64 = 3.0;
    pub const PATIENCE: f64 = 30.0;

    /// `closed` is the share of the gap that they have closed.
    pub fn turns(closed: f64, freshness: f64) -> f64 {
        (BASE_TURNS + EARNED_TURNS * closed * closed) * super::promise(closed, freshness)
    }

    /// The conflicts for their first run.
    pub const FIRST_PATIENCE: u64 = 200;
    /// A term that is left below its least value makes later cores weak, so that is given up late.
    pub const CLIMBING_PATIENCE: u64 = 5000;
    /// After a step that was too large to refute, the next is smaller by this factor.
    pub const STEP_DIVISOR: i64 = 4;
}

/// The first thread keeps this much for its engine, since only that can prove anything.
pub const MIN_ENGINE_SHARE: f64 = 0.01;

pub mod cutting {
    /// The problem counts as new once its open variables fall to this share.
    pub const SHRUNK_SHARE: f64 = 0.75;
    /// Another series of cuts begins once the gap falls to this share.
    pub const GAP_SHARE: f64 = 0.4;
    /// The gap is taken to be no more than this share of the cost.
    pub const MAX_STAKE: f64 = 0.05;

    /// A round is idle unless it closes this share of the gap. A series starts as after one.
    pub const MIN_PROGRESS: f64 = 0.02;
    pub const MAX_IDLE_ROUNDS: u32 = 2;
    pub const MAX_ROUNDS: u32 = 40;
    /// A series that closes less is undone.
    pub const MIN_GAIN: f64 = 0.05;

    /// A cut that is not tight is dropped after this many solves without it.
    pub const CUT_PATIENCE: u64 = 3;
}

pub mod branch_and_cut {
    /// The shares of work, and the conflicts in one run.
    pub const TREE_SHARE: f64 = 0.8;
    pub const DIVE_SHARE: f64 = 0.05;
    pub const AGREED_SHARE: f64 = 0.12;
    pub const RESTRICTED_SHARE: f64 = 0.06;
    pub const TREE_CONFLICTS: u64 = 15;
    pub const DIVE_CONFLICTS: u64 = 20;
    pub const RESTRICTED_CONFLICTS: u64 = 30;

    /// What a run is charged for each variable when it begins, and what a solution leaves.
    pub const WORK_PER_RUN: f64 = 20.0;
    pub const CHARGE_AFTER_SUCCESS: f64 = 0.8;
    /// A run that only looks for solutions may take as much work as all before it, and this more.
    pub const PATIENCE: u64 = 1 << 24;
    pub const PATIENCE_PER_VARIABLE: u64 = 2000;
    /// Without a solution there is no gap. This share of it counts as closed.
    pub const CLOSED_WITHOUT_SOLUTION: f64 = 0.2;
    /// A run ends early once another search has closed this share of the gap.
    pub const OUTDATING_SHARE: f64 = 0.2;

    /// A tree that has had more runs is not started again.
    pub const MAX_DISCARDED_RUNS: u64 = 200;
    /// A run leaves at most this many new nodes, and none once the tree takes about 200 MB.
    pub const MAX_FORKS: usize = 100;
    pub const MAX_TREE_LITERALS: usize = 20_000_000;
}

pub mod restrictions {
    /// By kind: the share of the variables to set free at first. Then its change after a run.
    pub const FIRST_FRACTIONS: [f64; 4] = [0.05, 0.1, 0.3, 0.15];
    pub const GROWTH: f64 = 1.2;
    /// With more variables than this, no more are set free at first.
    pub const USUAL_VARIABLES: f64 = 5000.0;
    /// With at least this share of Booleans, no other variable is held.
    pub const MIN_BOOLEAN_SHARE: f64 = 0.1;

    /// Two solutions agree on a value if they differ by less. They are then at least this certain
    /// of it, as a reduced cost, and otherwise this.
    pub const MAX_DISAGREEMENT: f64 = 0.1;
    pub const LEAST_CERTAINTY: f64 = 1e-3;
    pub const DISPUTED_CERTAINTY: f64 = 1e-4;

    pub const WORK_PER_VARIABLE: u64 = 20;
}

pub mod branching {
    /// A smaller rise in cost counts as this, so that the other branch still matters.
    pub const MIN_GAIN: f64 = 1e-4;
    /// A branch is tried until it has this many results, with these pivots, in this share of work.
    pub const RELIABLE_COUNT: f64 = 2.0;
    pub const PROBING_PIVOTS: u32 = 20;
    pub const PROBING_SHARE: f64 = 0.3;
    /// The choice ends after this many variables that are no better.
    pub const LOOKAHEAD: u32 = 8;

    /// Up to this is added to each fraction in a dive, so that dives differ.
    pub const DIVE_NOISE: f64 = 0.2;
}

pub mod relaxed {
    use super::{STEEPNESS, promise};

    /// Its turns for each of the other searches'. Any model gets the first. The next are for a
    /// wholly linear one: during its trial, then at least, and in addition if it closes the gap.
    /// The last is for any model whose gap it closes.
    const BASE_TURNS: f64 = 0.02;
    const TRIAL_TURNS: f64 = 6.0;
    const LINEAR_TURNS: f64 = 0.3;
    const LINEAR_EARNED_TURNS: f64 = 10.0;
    const EARNED_TURNS: f64 = 1.5;
    pub const PATIENCE: f64 = 100.0;

    /// What it is owed for each set of assumptions that it decides first.
    pub const PROVER_TURNS_AFTER_SUCCESS: f64 = 0.5;

    /// A model that is at least this linear gives it so many turns before it is listed or counted.
    pub const MIN_LISTED_LINEARITY: f64 = 0.9;
    pub const TURNS_BEFORE_LISTING: u64 = 8;

    /// The turns that it is owed at first. Its loading and its first turn are paid for in advance,
    /// so that a short search never waits for it.
    pub fn first_credit(loading_turns: f64, head_start: f64) -> f64 {
        head_start - loading_turns - 1.0
    }

    /// `closed` is the share of the gap that the relaxation has closed.
    pub fn turns(linearity: f64, closed: f64, has_had_trial: bool, freshness: f64) -> f64 {
        let earned = LINEAR_TURNS + LINEAR_EARNED_TURNS * closed * closed;
        let if_linear = if has_had_trial { earned } else { earned.max(TRIAL_TURNS) };
        let share = linearity.powi(STEEPNESS) * if_linear + EARNED_TURNS * closed.powi(STEEPNESS);
        BASE_TURNS + share * promise(closed, freshness)
    }
}
