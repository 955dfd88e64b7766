//! Merges parallel rows (Achterberg, Bixby, Gu, Rothberg and Weninger, 2020). Under each guard only
//! the tightest stay, and two that meet become an equation. Rows without a guard may decide the
//! others. Two definitions of the same row become an equivalence of their guards, and so an alias.

use super::rows::{self, Claim, Group, Interval, Row};
use crate::literal::Lit;
use crate::model::{Bounds, Comparison, Constraint, Flat, Guard, Infeasible, Kind, Sum};

pub fn merge(Flat { bounds, constraints, .. }: &mut Flat) -> Result<(), Infeasible> {
    let groups = rows::groups(constraints);
    let mut merger = Merger { is_dropped: vec![false; constraints.len()], bounds, constraints };
    groups.into_iter().try_for_each(|group| merger.merge_group(group))?;
    let mut is_dropped = merger.is_dropped.into_iter();
    constraints.retain(|_| is_dropped.next() == Some(false));
    Ok(())
}

struct Merger<'a> {
    bounds: &'a mut Bounds,
    constraints: &'a mut [Constraint],
    /// By constraint.
    is_dropped: Vec<bool>,
}

impl Merger<'_> {
    fn merge_group(&mut self, Group { total, mut rows }: Group) -> Result<(), Infeasible> {
        let is_definition = |row: &mut Row| matches!(row.guard, Guard::Iff(_));
        let definitions = Vec::from_iter(rows.extract_if(.., is_definition));
        let is_guarded = |row: &Row| row.guard.lit() != Lit::TRUE;
        rows.sort_by_key(|row| (is_guarded(row), row.guard.lit(), row.claim));

        // The rows without a guard come first, so that all others know what they say.
        let mut known = Interval::of(&total, self.bounds);
        for rows in rows.chunk_by(|one, other| one.guard == other.guard) {
            let allowed = self.keep_tightest(&total, rows, known)?;
            if !is_guarded(&rows[0]) {
                known = allowed;
            }
        }
        self.merge_definitions(definitions, known)
    }

    /// Takes rows with one guard, in order. Returns what they leave of the `known` interval.
    fn keep_tightest(
        &mut self,
        total: &Sum,
        rows: &[Row],
        known: Interval,
    ) -> Result<Interval, Infeasible> {
        let mut allowed = known;
        let mut floor = None;
        let mut ceiling = None;
        for row in rows {
            let own = row.claim.interval();
            if own.min > allowed.min {
                floor = Some(row.place);
            }
            if own.max < allowed.max {
                ceiling = Some(row.place);
            }
            allowed = allowed.intersection(own);
        }
        if allowed.is_empty() {
            rows.iter().try_for_each(|row| self.settle(row, false))?;
            return Ok(allowed);
        }
        if allowed.min == allowed.max
            && let (Some(place), Some(_)) = (floor, ceiling)
        {
            let equation = Sum { constant: -allowed.min, ..total.clone() };
            self.constraints[place].kind = Kind::Linear(equation, Comparison::Equal);
            ceiling = floor;
        }
        let mut previous: Option<Claim> = None;
        for row in rows.iter().filter(|row| ![floor, ceiling].contains(&Some(row.place))) {
            if previous.replace(row.claim) == Some(row.claim) {
                self.is_dropped[row.place] = true;
            } else if let Some(truth) = row.claim.truth(allowed) {
                self.settle(row, truth)?;
            }
        }
        Ok(allowed)
    }

    fn merge_definitions(&mut self, mut rows: Vec<Row>, known: Interval) -> Result<(), Infeasible> {
        // `lit ↔ claim` is also `¬lit ↔ ¬claim`, so one of the two forms is enough.
        for Row { guard, claim, .. } in &mut rows {
            if matches!(claim.comparison, Comparison::Above | Comparison::NotEqual) {
                claim.comparison = claim.comparison.opposite();
                *guard = Guard::Iff(!guard.lit());
            }
        }
        rows.sort_by_key(|row| row.claim);
        for same in rows.chunk_by(|one, other| one.claim == other.claim) {
            let first = same[0];
            if let Some(truth) = first.claim.truth(known) {
                same.iter().try_for_each(|row| self.settle(row, truth))?;
                continue;
            }
            for copy in &same[1..] {
                let constraint = &mut self.constraints[copy.place];
                constraint.guard = copy.guard;
                constraint.kind = Kind::clause([first.guard.lit()]);
                self.is_dropped[copy.place] = copy.guard == first.guard;
            }
        }
        Ok(())
    }

    /// Drops a row whose truth the others decide.
    fn settle(&mut self, row: &Row, truth: bool) -> Result<(), Infeasible> {
        self.is_dropped[row.place] = true;
        self.bounds.assert(row.guard.given(truth))
    }
}
