//! What presolve can tell of a model without a search.

use std::ops::RangeInclusive;

use super::{Aliases, Keep, Stop};
use crate::model::{Error, Mistake, Model, Purpose, Var};

impl Model {
    /// Finds the mistake for which solving would give an [`Error`], and names the part of the
    /// model that has it.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let side = model.int(0..=1_000_000);
    /// model.require(side.ge(2));
    /// model.rule("volume", (side * side * side).ge(9));
    /// let mistake = model.validate().unwrap_err();
    /// assert_eq!((&mistake.error, mistake.origin), (&Error::Overflow, Origin::Requirement(1)));
    /// assert!(mistake.to_string().starts_with("the rule \"volume\" at "));
    /// ```
    pub fn validate(&self) -> Result<(), Mistake> {
        let presolved = self.presolve(Purpose::Optimise, Keep::Constraints);
        presolved.map(drop).map_err(|mistake| self.locate(mistake))
    }

    /// For each variable, a range that holds its value in every solution, as far as the bounds of
    /// the others show, case by case if need be. An end beyond [`MAX_VALUE`](crate::MAX_VALUE) is
    /// given as `i64::MIN` or `i64::MAX`. `None` if the bounds show that there is no solution.
    ///
    /// ```
    /// # use csp::*;
    /// # let mut model = Model::new();
    /// let (count, price) = (model.int(1..=4), model.int(0..=i64::MAX));
    /// model.require(price.eq(30 * count + 5));
    /// assert_eq!(model.bounds([price])?, Some(vec![35..=125]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn bounds(
        &self,
        vars: impl IntoIterator<Item = Var>,
    ) -> Result<Option<Vec<RangeInclusive<i64>>>, Error> {
        let flat = match self.narrowed(Purpose::Enumerate, Aliases::Keep) {
            Ok(flat) => flat,
            Err(Stop::Infeasible) => return Ok(None),
            Err(Stop::Mistake(mistake)) => return Err(mistake.error),
        };
        let saturate = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let range = |var| {
            let view = flat.originals[self.index_of(var)? - 1];
            Ok(saturate(flat.bounds.min(view))..=saturate(flat.bounds.max(view)))
        };
        vars.into_iter().map(range).collect::<Result<_, _>>().map(Some)
    }
}
