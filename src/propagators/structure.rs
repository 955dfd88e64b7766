//! What constraints know of a model's shape, in terms that any search can use.

use crate::engine::Store;
use crate::literal::Lit;

/// Where a method takes `values`, they are those of a solution, by variable.
pub trait Structure: Send {
    /// Variables that follow from the others, and so should be chosen last.
    fn derived(&self) -> Vec<usize>;

    /// Variables that are best at their least value, whatever they were in a solution.
    fn best_low(&self) -> Vec<usize>;

    /// Variables in an order in which neighbours are best changed together.
    fn sequence(&self, values: &[i64]) -> Vec<usize>;

    /// What a neighbourhood should keep of the solution, apart from the `free` variables. Without
    /// a structure, it would hold each of `fixed` at its value.
    fn keep(
        &self,
        store: &Store,
        values: &[i64],
        free: &[bool],
        fixed: &mut Vec<usize>,
    ) -> Vec<Lit>;
}
