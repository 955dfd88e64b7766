//! Clauses that let a variable take a value only if something supports it.

use std::collections::BTreeMap;

use super::Builder;
use crate::literal::{Lit, MAX_VALUE, View};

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
    let engine = &mut *builder.engine;
    let mut below = -MAX_VALUE - 1;
    for (value, lits) in supports {
        engine.add_clause([view.at_most(below), view.at_least(value)]);
        for missing in view.steps((below + 1).max(engine.store.min(view)), value - 1) {
            let Some(equal) = engine.store.value_literal(view, missing) else { break };
            engine.assert(!equal);
        }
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
        below = value;
    }
    engine.assert(view.at_most(below));
}
