//! Before a linear model is listed or counted: a short look at whether its relaxation has any
//! solution. A depth-first search could take for ever to see a shortage.

use super::job::Job;
use super::policy::optimiser::TURN;
use super::policy::relaxed::{MIN_LISTED_LINEARITY, TURNS_BEFORE_LISTING};
use crate::engine::Halt;
use crate::propagators::Record;
use crate::relaxation::Relaxation;

impl Job<'_> {
    /// Whether it is proved that there is no solution. An error or a limit is left to the search.
    pub fn has_shortage(&self) -> bool {
        self.linearity() >= MIN_LISTED_LINEARITY && self.solve_relaxation() == Err(Halt::Failed)
    }

    fn solve_relaxation(&self) -> Result<(), Halt> {
        let mut record = Record::default();
        let Ok(mut loaded) = self.with_record(&mut record) else { return Ok(()) };
        let mut relaxation = Relaxation::new(&mut loaded, record)?;
        let engine = &mut loaded.engine;
        let end = engine.store.work + TURNS_BEFORE_LISTING * TURN;
        engine.propagate()?;
        while engine.store.work < end && !relaxation.catch_up(engine) {
            engine.propagate()?;
        }
        Ok(())
    }
}
