//! Clauses that let a variable take a value only if something supports it.

use std::collections::BTreeMap;

use super::Builder;
use crate::literal::{Lit, View};

/// A variable gets a literal for every value unless its width is this many times those listed.
const MAX_WIDTH_PER_VALUE: i64 = 4;

/// What a true supporting literal does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Support {
    /// It lets the view take its value.
    Allows,
    /// It makes the view take its value.
    Decides,
}

/// The view takes one of these values, and only if one of that value's literals is true.
pub fn post_supports(
    builder: &mut Builder,
    view: View,
    supports: BTreeMap<i64, Vec<Lit>>,
    support: Support,
) {
    if builder.width(view) < MAX_WIDTH_PER_VALUE * supports.len() as i64 {
        builder.track_values(view, supports.len());
    }
    builder.restrict(view, supports.keys().copied(), Lit::TRUE);
    let engine = &mut *builder.engine;
    for (value, lits) in supports {
        let facts = match engine.store.value_literal(view, value) {
            Some(equal) => vec![equal],
            None => vec![view.at_least(value), view.at_most(value)],
        };
        if support == Support::Decides {
            for &fact in &facts {
                lits.iter().for_each(|&lit| engine.add_clause([!lit, fact]));
            }
        }
        engine.add_clause(facts.iter().map(|&fact| !fact).chain(lits));
    }
}
