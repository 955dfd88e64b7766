//! Branch and cut: a learning search with the linear relaxation. After cuts at the root, it divides
//! its time between short runs of three kinds. One searches the most promising node of the tree,
//! depth first, and hands back what is left of it. The others only look for solutions.
//! Where the model's own order must be kept, every run follows that instead.

use num_integer::gcd;

use super::cutting::{Cutting, Progress};
use super::exchange::{Exchange, NO_SOLUTION};
use super::guide::{Guide, Style};
use super::job::Job;
use super::learning::{Learner, Verdict};
use super::policy::branch_and_cut::*;
use super::restrictions::{Kind, Restrictions};
use super::stride::Stride;
use super::tree::Loan;
use crate::engine::{Halt, Limit};
use crate::literal::Lit;
use crate::relaxation::Estimate;

/// What one run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Tree,
    Dive,
    Restricted(Kind),
    Declared,
}

/// An aim, its share of the work, and the work that it has been charged.
struct Account {
    aim: Aim,
    share: f64,
    spent: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The root has news for the relaxation.
    Root,
    BetweenRuns,
    /// A run for this account is under way.
    Running(usize),
}

pub struct BranchAndCut<'a> {
    pub learner: Learner<'a>,
    stage: Stage,
    /// The work at which the run is given up.
    last_work: u64,
    accounts: Vec<Account>,
    /// The cost of the solution that guides the search, and the least that costs can differ by.
    known_cost: i64,
    cost_step: i64,
    /// The bound without the relaxation, and once that is solved the bound with it.
    first_bound: i64,
    root_bound: Option<i64>,
    cutting: Cutting,
    /// Cuts wait for the tree, since the runs before it often make them needless.
    may_cut: bool,
    at_root: Vec<Estimate>,
    loan: Option<Loan>,
    restrictions: Restrictions,
    /// The last restriction that was searched, and its account if it may hold a better solution.
    assumptions: Vec<Lit>,
    unfinished: Option<usize>,
    /// For a declared order: the greatest cost that the run allows.
    stride: Stride,
    wanted: i64,
}

fn guide<'l>(learner: &'l mut Learner) -> &'l mut Guide {
    learner.guide.as_mut().expect("it was made with one")
}

impl<'a> BranchAndCut<'a> {
    pub fn new(job: &Job<'a>, thread: usize) -> Result<Self, Limit> {
        let mut learner = Learner::guided(job, thread)?;
        let weights = job.presolved.cost_terms.terms.iter().map(|&(weight, _)| weight);
        let shares = [
            (Aim::Restricted(Kind::Rounded), RESTRICTED_SHARE),
            (Aim::Dive, DIVE_SHARE),
            (Aim::Tree, TREE_SHARE),
            (Aim::Restricted(Kind::Agreed), AGREED_SHARE),
            (Aim::Restricted(Kind::Scattered), RESTRICTED_SHARE),
            (Aim::Restricted(Kind::Adjacent), RESTRICTED_SHARE),
        ];
        let shares = if learner.is_strict { &[(Aim::Declared, 1.0)] } else { &shares[..] };
        let relaxation = &guide(&mut learner).relaxation;
        let cutting = Cutting::new(relaxation);
        let restrictions = Restrictions::new(relaxation.variables().len());
        Ok(BranchAndCut {
            stage: Stage::Root,
            last_work: 0,
            accounts: shares
                .iter()
                .map(|&(aim, share)| Account { aim, share, spent: 0.0 })
                .collect(),
            known_cost: NO_SOLUTION,
            cost_step: weights.fold(0, gcd).max(1),
            first_bound: learner.engine.store.min(learner.cost),
            root_bound: None,
            cutting,
            at_root: vec![],
            loan: None,
            may_cut: learner.is_strict,
            restrictions,
            assumptions: vec![],
            unfinished: None,
            stride: Stride::default(),
            wanted: NO_SOLUTION,
            learner,
        })
    }

    /// How much of the gap below this cost the relaxation has closed, from 0 to 1.
    pub fn share_closed(&self, cost: i64) -> f64 {
        match self.root_bound {
            None => 0.0,
            Some(_) if cost == NO_SOLUTION => CLOSED_WITHOUT_SOLUTION,
            Some(bound) => {
                let gap = (cost - self.first_bound).max(1);
                ((bound - self.first_bound) as f64 / gap as f64).clamp(0.0, 1.0)
            }
        }
    }

    /// Whether it has had its first tries for a solution. A poor one hides how close its bound is.
    pub fn has_had_trial(&self) -> bool {
        self.may_cut && self.root_bound.is_some()
    }

    /// Goes on for about this much work, and publishes what it finds.
    pub fn step(&mut self, exchange: &Exchange, work: u64) -> Result<(), Limit> {
        let end = self.learner.work() + work;
        while self.learner.work() < end {
            exchange.budget.interrupt.check()?;
            let before = self.learner.work();
            match self.stage {
                Stage::Root => self.work_at_root(exchange)?,
                Stage::BetweenRuns => self.begin(exchange)?,
                Stage::Running(account) if self.is_outdated(exchange) => {
                    self.conclude(account, Verdict::Paused, exchange);
                }
                Stage::Running(account) if before > self.last_work => {
                    self.conclude(account, Verdict::Restart, exchange);
                }
                Stage::Running(account) => {
                    let verdict = self.learner.resume(end - before)?;
                    self.accounts[account].spent += (self.learner.work() - before) as f64;
                    if verdict != Verdict::Paused {
                        self.conclude(account, verdict, exchange);
                    }
                }
            }
            self.learner.engine.store.work += 1;
        }
        Ok(())
    }

    /// Whether another search has found a solution that is better by much.
    fn is_outdated(&self, exchange: &Exchange) -> bool {
        let gap = self.known_cost - exchange.cost_bound();
        let gain = self.known_cost - exchange.best_cost();
        self.known_cost != NO_SOLUTION && gain as f64 > OUTDATING_SHARE * gap as f64
    }

    /// No better solution costs more.
    fn target(&self) -> i64 {
        self.known_cost - if self.known_cost == NO_SOLUTION { 1 } else { self.cost_step }
    }

    /// A slice of a solve, or a round of cuts.
    fn work_at_root(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        let Learner { engine, guide, cost, .. } = &mut self.learner;
        let relaxation = &mut guide.as_mut().expect("it was made with one").relaxation;
        if !Halt::survived(engine.propagate())? {
            exchange.raise_bound(NO_SOLUTION);
            return Ok(());
        }
        let bound = engine.store.min(*cost);
        exchange.raise_bound(bound);
        if !relaxation.catch_up(engine) {
            return Ok(());
        }
        self.root_bound = Some(bound);
        match self.cutting.step(relaxation, &mut engine.store, self.may_cut) {
            Progress::Unfinished => {}
            // Its first decisions were made for the larger problem, and with no experience.
            Progress::Shrunk => exchange.tree().restart_if_smaller_than(MAX_DISCARDED_RUNS),
            Progress::Finished => {
                self.at_root = relaxation.save_root();
                self.stage = Stage::BetweenRuns;
            }
        }
        Ok(())
    }

    /// The account that is furthest behind its share of the work.
    fn next_account(&self, has_node: bool) -> usize {
        let is_possible = |aim| match aim {
            Aim::Tree => has_node,
            Aim::Dive | Aim::Restricted(Kind::Rounded) | Aim::Declared => true,
            Aim::Restricted(Kind::Agreed | Kind::Scattered | Kind::Adjacent) => {
                self.known_cost != NO_SOLUTION
            }
        };
        let possible = self.accounts.iter().enumerate().filter(|(_, own)| is_possible(own.aim));
        let loads = possible.map(|(place, own)| (own.spent / own.share, place));
        loads.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some aims are always possible").1
    }

    /// Takes in the best solution, and chooses the next run.
    fn begin(&mut self, exchange: &Exchange) -> Result<(), Limit> {
        self.learner.backtrack(0);
        self.learner.follow_best(exchange, &mut self.known_cost)?;
        guide(&mut self.learner).relaxation.restore_basis();
        let target = self.target();
        let is_stale = self.learner.engine.store.max(self.learner.cost) > target;
        self.learner.limit_cost(exchange, target)?;
        if is_stale {
            self.stage = Stage::Root;
            return Ok(());
        }
        let is_new = self.unfinished.is_none();
        let mut account = self.unfinished.take().unwrap_or_else(|| self.next_account(true));
        if self.accounts[account].aim == Aim::Tree {
            if !self.may_cut {
                self.may_cut = true;
                self.stage = Stage::Root;
                return Ok(());
            }
            let mut tree = exchange.tree();
            self.loan = tree.lend(target);
            exchange.raise_bound(tree.bound().unwrap_or(NO_SOLUTION));
            account = self.next_account(self.loan.is_some());
        }
        self.stage = Stage::Running(account);
        self.accounts[account].spent += WORK_PER_RUN * (1 + self.at_root.len()) as f64;
        self.wanted = self.stride.target(exchange).min(target);
        self.begin_run(self.accounts[account].aim, is_new)
    }

    fn begin_run(&mut self, aim: Aim, is_new: bool) -> Result<(), Limit> {
        self.last_work = match aim {
            Aim::Tree | Aim::Declared => u64::MAX,
            Aim::Dive | Aim::Restricted(_) => {
                2 * self.learner.work()
                    + PATIENCE
                    + PATIENCE_PER_VARIABLE * self.at_root.len() as u64
            }
        };
        let learner = &mut self.learner;
        match aim {
            Aim::Tree => {
                // Even the root assumes something, so that every node has the same level.
                let lits = self.loan.iter().flat_map(|loan| loan.node.lits.iter().copied());
                learner.begin(lits.chain([Lit::TRUE]).collect(), Some(TREE_CONFLICTS))?;
                guide(learner).begin(Style::Careful);
            }
            Aim::Dive => {
                learner.begin(vec![], Some(DIVE_CONFLICTS))?;
                guide(learner).begin(Style::Dive);
            }
            Aim::Restricted(kind) => {
                if is_new {
                    self.assumptions = self.restrictions.pick(kind, &self.at_root, learner);
                }
                learner.begin(self.assumptions.clone(), Some(RESTRICTED_CONFLICTS))?;
                learner.firm = 0;
                guide(learner).begin(Style::Quick);
            }
            Aim::Declared => {
                learner.begin(vec![learner.cost.at_most(self.wanted)], None)?;
                guide(learner).begin(Style::Silent);
            }
        }
        Ok(())
    }

    /// Publishes the result of a run.
    fn conclude(&mut self, account: usize, verdict: Verdict, exchange: &Exchange) {
        self.stage = Stage::BetweenRuns;
        let Account { aim, spent, .. } = &mut self.accounts[account];
        if verdict == Verdict::Solution {
            self.known_cost = self.learner.publish(exchange);
            // What works is charged less, and so is done more.
            *spent *= CHARGE_AFTER_SUCCESS;
        }
        let is_refuted = verdict == Verdict::Refuted;
        match *aim {
            Aim::Tree => {
                let loan = self.loan.take().expect("the run was on a node");
                let path = std::mem::take(&mut guide(&mut self.learner).path);
                let mut tree = exchange.tree();
                let forks = if tree.size < MAX_TREE_LITERALS { MAX_FORKS } else { 0 };
                let left = if is_refuted { vec![] } else { path.into_nodes(&loan.node, forks) };
                tree.take_back(&loan, left);
                exchange.raise_bound(tree.bound().unwrap_or(NO_SOLUTION));
            }
            Aim::Dive if is_refuted => exchange.raise_bound(NO_SOLUTION),
            Aim::Dive => {}
            Aim::Declared => {
                self.stride.record(verdict == Verdict::Solution);
                if is_refuted {
                    let is_all = self.wanted == self.target();
                    exchange.raise_bound(if is_all { NO_SOLUTION } else { self.wanted + 1 });
                }
            }
            Aim::Restricted(_) if verdict == Verdict::Solution => self.unfinished = Some(account),
            Aim::Restricted(kind) => self.restrictions.record(kind, verdict),
        }
    }
}
