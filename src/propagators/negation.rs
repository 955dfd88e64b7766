//! A global constraint that must not hold: one of the ways to break it is taken.

use std::sync::Arc;

use super::table::not_row;
use super::{Builder, custom};
use crate::literal::{Lit, View};
use crate::model::{Comparison, Error, Global, Sum, Usage};

pub fn post(
    builder: &mut Builder,
    global: &Global,
    args: &[View],
    guard: Lit,
) -> Result<(), Error> {
    let most_paired = builder.thresholds.paired_items;
    match global {
        Global::AllDifferent if args.len() <= most_paired => some_equal(builder, args, guard)?,
        Global::Table(rows) => rows.iter().for_each(|row| not_row(builder, args, row, guard)),
        Global::Cumulative { may_pause } if may_pause.len() <= most_paired => {
            overloaded(builder, args, may_pause, guard)?;
        }
        // The rest are filtered once a single argument is open. For a circuit there is no more to
        // infer, since any open argument can break it.
        _ => {
            let global = global.clone();
            custom::post_test(builder, args, Arc::new(move |values| !global.holds(values)), guard);
        }
    }
    Ok(())
}

/// A new literal that makes `Σ terms ⋚ 0`.
fn implying(
    builder: &mut Builder,
    terms: impl IntoIterator<Item = (i64, View)>,
    comparison: Comparison,
) -> Result<Lit, Error> {
    let lit = builder.engine.new_literal();
    builder.compare(Sum::new(terms, 0)?, comparison, lit);
    Ok(lit)
}

fn some_equal(builder: &mut Builder, args: &[View], guard: Lit) -> Result<(), Error> {
    let mut ways = vec![!guard];
    for (place, &right) in args.iter().enumerate() {
        for &left in &args[..place] {
            ways.push(implying(builder, [(1, left), (-1, right)], Comparison::Equal)?);
        }
    }
    builder.engine.add_clause(ways);
    Ok(())
}

/// The load is highest when some task starts, so only those moments are looked at.
fn overloaded(
    builder: &mut Builder,
    args: &[View],
    may_pause: &[bool],
    guard: Lit,
) -> Result<(), Error> {
    let capacity = args[0];
    let mut ways = vec![!guard, capacity.at_most(-1)];
    for (task, &may_pause) in Usage::all(args).zip(may_pause) {
        if may_pause {
            let missing = [(1, task.start), (1, task.duration), (-1, task.end)];
            let is_too_short = implying(builder, missing, Comparison::Above)?;
            builder.engine.add_clause([!is_too_short, task.active.at_least(1)]);
            ways.push(is_too_short);
        }
        let loads = Usage::all(args).map(|other| (1, load_at(builder, other, task.start)));
        let excess = Vec::from_iter(loads.chain([(-1, capacity)]));
        ways.push(implying(builder, excess, Comparison::Above)?);
    }
    builder.engine.add_clause(ways);
    Ok(())
}

/// A new variable that is at most what the task takes at this moment.
fn load_at(builder: &mut Builder, task: Usage<View>, moment: View) -> View {
    let load = builder.engine.new_variable(0, builder.engine.store.max(task.demand).max(0));
    let is_running = load.at_least(1);
    builder.engine.add_clause([!is_running, task.active.at_least(1)]);
    builder.engine.add_clause([!is_running, task.demand.at_least(1)]);
    builder.at_most(load, task.demand, task.demand.at_least(1));
    builder.at_most(task.start, moment, is_running);
    builder.at_most(moment + 1, task.end, is_running);
    load
}
