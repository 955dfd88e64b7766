//! Refuses a model in which a value could overflow. Nothing after this step checks for that.

use super::function_bounds::magnitude;
use crate::literal::{MAX_VALUE, View};
use crate::model::{Error, Flat, Function, Kind, Mistake, Origin};

pub fn check(flat: &Flat) -> Result<(), Mistake> {
    let bounds = &flat.bounds;
    let fits = |view: View| bounds.is_in_range(view) && bounds.is_in_range(View::of(view.var()));
    let ensure = |fits: bool, origin: Origin| match fits {
        true => Ok(()),
        false => Err(Mistake::new(Error::Overflow, origin)),
    };
    for (index, &view) in flat.originals.iter().enumerate() {
        ensure(fits(view), Origin::Variable(index))?;
    }
    for constraint in &flat.constraints {
        let is_safe = match &constraint.kind {
            Kind::Linear(sum, _) => sum.fits(bounds),
            // A product must fit for all its factors, unless a variable of the model stands for it.
            Kind::Function { function: Function::Product, args, result }
                if result.var() > flat.originals.len() =>
            {
                let size = magnitude(bounds, args[0]).saturating_mul(magnitude(bounds, args[1]));
                size <= MAX_VALUE.into() && constraint.kind.views().all(fits)
            }
            kind => kind.views().all(fits),
        };
        ensure(is_safe, constraint.origin)?;
    }
    ensure(fits(flat.cost), Origin::Objective)?;
    let mut items = flat.branchings.iter().flat_map(|branching| &branching.items);
    ensure(items.all(|&view| fits(view)), Origin::Branching)
}
