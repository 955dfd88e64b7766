//! The decisions of a search that has a relaxation: it splits the values that are not whole, and
//! once all are whole it tries them.

use fastrand::Rng;

use super::path::{Fork, Path};
use super::policy::branching::DIVE_NOISE;
use super::pseudo_costs::{Branch, PseudoCosts};
use crate::engine::{Engine, Store};
use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::relaxation::Relaxation;

/// How a fractional variable is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For a small tree, with trials of each branch.
    Careful,
    /// The same from past results alone.
    Quick,
    /// For a solution soon: the value that is nearest to being rounded up, give or take.
    Dive,
    /// None is. The relaxation only prunes.
    Silent,
}

pub struct Guide {
    pub relaxation: Relaxation,
    style: Style,
    pseudo_costs: PseudoCosts,
    /// The last decision, until its cost is known.
    branch: Option<Branch>,
    /// The bounds that would fix a whole solution, the last first.
    whole: Vec<Lit>,
    pub path: Path,
    rng: Rng,
}

impl Guide {
    pub fn new(relaxation: Relaxation, store: &Store, variant: usize) -> Self {
        Guide {
            relaxation,
            style: Style::Quick,
            pseudo_costs: PseudoCosts::new(store.variables()),
            branch: None,
            whole: vec![],
            path: Path::default(),
            rng: Rng::with_seed(variant as u64),
        }
    }

    /// To be called when a run begins.
    pub fn begin(&mut self, style: Style) {
        self.style = style;
        self.path = Path::default();
    }

    /// To be called when the engine backtracks.
    pub fn forget(&mut self) {
        self.relaxation.forget();
        self.branch = None;
    }

    /// As `Relaxation::catch_up`.
    pub fn catch_up(&mut self, engine: &mut Engine) -> bool {
        if self.relaxation.catch_up(engine) {
            return true;
        }
        self.whole.clear();
        if self.relaxation.is_solved()
            && let Some(branch) = self.branch.take()
        {
            self.pseudo_costs.record(&branch, self.relaxation.estimate());
        }
        false
    }

    /// `None` leaves the choice to the rest of the search.
    pub fn decide(&mut self, store: &mut Store) -> Option<Lit> {
        let is_open = |store: &Store, lit| !store.is_true(lit) && !store.is_false(lit);
        if !self.relaxation.is_solved() || self.style == Style::Silent {
            return None;
        }
        if self.whole.is_empty() {
            if let Some(split) = self.split(store) {
                return Some(split);
            }
            self.whole = self.whole_solution(store);
        }
        // `Lit::TRUE` stays at the bottom, so that the list is made once for each solution.
        while let Some(lit) = self.whole.pop_if(|lit| *lit != Lit::TRUE) {
            if is_open(store, lit) {
                return Some(lit);
            }
        }
        None
    }

    fn split(&mut self, store: &mut Store) -> Option<Lit> {
        let Guide { relaxation, rng, .. } = self;
        if self.style == Style::Dive {
            // To round a wide variable changes little.
            let promise = |var| {
                let is_boolean = store.root().width(Signed::of(var)) == 1;
                let fraction = relaxation.value(var).rem_euclid(1.0);
                (fraction + DIVE_NOISE * rng.f64() + f64::from(is_boolean), var)
            };
            let (_, var) =
                relaxation.fractional().map(promise).max_by(|a, b| a.0.total_cmp(&b.0))?;
            return Some(View::of(var).at_least(relaxation.value(var).ceil() as i64));
        }
        let [first, second] =
            self.pseudo_costs.choose(relaxation, store, self.style == Style::Careful)?;
        self.branch = Some(first);
        let fork = Fork {
            taken: first.lit,
            bound: store.min(relaxation.cost),
            estimate: first.estimate(),
            other_estimate: second.estimate(),
        };
        self.path.descend(store.level(), fork);
        Some(first.lit)
    }

    /// Lower bounds come first, since a few of them tend to imply the upper ones.
    fn whole_solution(&self, store: &mut Store) -> Vec<Lit> {
        let values = || {
            let variables = self.relaxation.variables();
            variables.map(|var| (View::of(var), self.relaxation.value(var).round() as i64))
        };
        let uppers = values().map(|(view, value)| view.at_most(value));
        let lowers = values().map(|(view, value)| view.at_least(value));
        let open = uppers.chain(lowers).filter(|&lit| !store.is_true(lit));
        let lits = [Lit::TRUE].into_iter().chain(open).collect();
        store.work += 4 * values().len() as u64;
        lits
    }
}
