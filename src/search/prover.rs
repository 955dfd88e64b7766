//! Decides whether some assumptions can be met, again and again. A plain learning search takes
//! turns with one that has the relaxation, which sees shortages that clauses cannot count.

use super::guide::Style;
use super::job::Job;
use super::learning::{Learner, Verdict};
use super::policy::optimiser::TURN;
use super::policy::relaxed::{self, PROVER_TURNS_AFTER_SUCCESS};
use crate::engine::Limit;
use crate::literal::Lit;

struct Contender<'a> {
    learner: Learner<'a>,
    /// Whether it has begun a run under the present assumptions.
    is_running: bool,
}

pub enum Answer {
    Feasible,
    /// These assumptions, in order, rule out every solution.
    Infeasible(Vec<Lit>),
}

impl Contender<'_> {
    fn take_turn(&mut self, assumptions: &[Lit]) -> Result<Option<Answer>, Limit> {
        let learner = &mut self.learner;
        let end = learner.engine.store.work + TURN;
        while let left @ 1.. = end.saturating_sub(learner.engine.store.work) {
            if !self.is_running {
                learner.begin(assumptions.to_vec(), None)?;
            }
            let verdict = learner.resume(left)?;
            self.is_running = verdict == Verdict::Paused;
            match verdict {
                Verdict::Solution => return Ok(Some(Answer::Feasible)),
                Verdict::Refuted => {
                    let mut core = learner.core()?;
                    core.sort_unstable();
                    return Ok(Some(Answer::Infeasible(core)));
                }
                Verdict::Restart | Verdict::Paused => {}
            }
        }
        Ok(None)
    }
}

pub struct Prover<'j, 'a> {
    job: &'j Job<'a>,
    plain: Contender<'a>,
    /// Built at its first turn.
    guided: Option<Contender<'a>>,
    /// Its turns for each of the plain search's, and those that it is owed.
    turns: f64,
    credit: f64,
}

impl<'j, 'a> Prover<'j, 'a> {
    pub fn new(job: &'j Job<'a>, learner: Learner<'a>) -> Self {
        let turns = relaxed::turns(job.linearity(), 0.0, false, 1.0);
        let credit = relaxed::first_credit(learner.loading_turns(), job.options.head_start);
        Prover { job, plain: Contender { learner, is_running: false }, guided: None, turns, credit }
    }

    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Answer, Limit> {
        self.plain.is_running = false;
        self.guided.iter_mut().for_each(|guided| guided.is_running = false);
        loop {
            let answer = if self.credit > 0.0 {
                let answer = self.guided()?.take_turn(assumptions)?;
                self.credit += if answer.is_some() { PROVER_TURNS_AFTER_SUCCESS } else { -1.0 };
                answer
            } else {
                let answer = self.plain.take_turn(assumptions)?;
                self.credit += if answer.is_some() { 0.0 } else { self.turns };
                answer
            };
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }

    fn guided(&mut self) -> Result<&mut Contender<'a>, Limit> {
        let guided = match self.guided.take() {
            Some(guided) => guided,
            None => {
                let mut learner = Learner::guided(self.job, 0)?;
                learner.guide.iter_mut().for_each(|guide| guide.begin(Style::Dive));
                Contender { learner, is_running: false }
            }
        };
        Ok(self.guided.insert(guided))
    }
}
