//! Turns a claim of the simplex into a sum that is at most zero in every solution. The simplex only
//! suggests multiples of the rows: whatever they are, their sum is true (Neumaier and Shcherbina,
//! 2004). So a numerical failure gives a weak lemma, never a false one.

use super::Relaxation;
use super::exact::WideSum;
use crate::model::Sum;

/// Every row fits within 2⁶¹. If the multiples add up to about this, nothing overflows.
const TOTAL_MULTIPLE: f64 = (1_u64 << 61) as f64;

impl Relaxation {
    /// After `Status::Infeasible`: the bounds should rule it out.
    pub(super) fn refuting_lemma(&mut self) -> WideSum {
        self.combine(self.program.ray(), 0.0)
    }

    /// The cost is at least a constant and the sum with the reduced costs.
    pub(super) fn bounding_lemma(&mut self) -> WideSum {
        self.combine(self.program.duals(), 1.0)
    }

    /// Adds up about these multiples of the rows, and of `objective − cost`, which is zero.
    fn combine(&mut self, multiples: Vec<f64>, of_objective: f64) -> WideSum {
        self.clock += 1;
        let total = of_objective + multiples.iter().map(|multiple| multiple.abs()).sum::<f64>();
        let scale = TOTAL_MULTIPLE / total;
        // Multiples that cannot be scaled say nothing.
        let scale = if scale.is_finite() { scale } else { 0.0 };
        for (active, multiple) in self.program.rows.iter_mut().zip(multiples) {
            let multiple = (multiple * scale) as i64;
            // An inequality cannot be turned round.
            if multiple > 0 || multiple < 0 && active.row.is_equation {
                self.accumulator.add(multiple, &active.row.sum);
                active.last_used = self.clock;
            }
        }
        if let multiple @ 1.. = (of_objective * scale) as i64 {
            self.accumulator.add(multiple, &self.program.objective);
            let cost = Sum::new([(1, self.cost)], 0).expect("the cost is in range");
            self.accumulator.add(-multiple, &cost);
        }
        self.accumulator.take()
    }
}
