//! Takes out each equation that only gives a value to a variable which no other row mentions, such
//! as a total. The objective gets the variable's parts instead.

use super::encoding::terms_of;
use super::row::{Row, Source};
use crate::literal::{LowerBounds, Signed};
use crate::model::Sum;

/// Totals of totals are followed to this depth.
const MAX_DEPTH: usize = 4;

/// Returns the new objective. The bounds of the variable `cost` are left to the lemmas.
pub fn substitute(
    rows: &mut Vec<Row>,
    mut objective: Sum,
    cost: usize,
    variables: usize,
    root: &impl LowerBounds,
) -> Sum {
    for _ in 0..MAX_DEPTH {
        let mut mentions = vec![0_u32; variables];
        rows.iter().flat_map(|row| &row.sum.terms).for_each(|(_, x)| mentions[x.var()] += 1);
        let mut weights = vec![0; variables];
        objective.terms.iter().for_each(|&(a, x)| weights[x.var()] = x.orient(a));

        let mut terms = Vec::from_iter(terms_of(&objective));
        let mut is_removed = vec![false; rows.len()];
        for (row, is_removed) in rows.iter().zip(&mut is_removed) {
            let Some(total) = total_of(row, &mentions, cost, root) else { continue };
            let weight = -total.orient(weights[total.var()]);
            let parts = terms_of(&row.sum).map(|(a, part)| Some((a.checked_mul(weight)?, part)));
            if let Some(parts) = parts.collect::<Option<Vec<_>>>() {
                terms.extend(parts);
                *is_removed = true;
            }
        }
        match Sum::new(terms, 0) {
            Ok(sum) if sum.fits(root) && is_removed.contains(&true) => objective = sum,
            _ => break,
        }
        let mut is_removed = is_removed.into_iter();
        rows.retain(|_| is_removed.next() == Some(false));
    }
    objective
}

/// A term of weight 1 that this row alone mentions, and whose bounds say nothing of the others.
fn total_of(row: &Row, mentions: &[u32], cost: usize, root: &impl LowerBounds) -> Option<Signed> {
    if !row.is_equation {
        return None;
    }
    let (min, max) = (row.sum.min(root), row.sum.max(root));
    let has_room = |total: Signed| -min <= root.width(total) && max <= root.width(total);
    let is_total = |&total: &Signed| {
        mentions[total.var()] == 1
            && (total.var() == cost
                || row.source == Source::Definition(total.var())
                || has_room(total))
    };
    row.sum.terms.iter().filter(|&&(a, _)| a == 1).map(|&(_, x)| x).find(is_total)
}
