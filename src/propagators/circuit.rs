//! Each argument names the next place on one round trip through all of them.

use super::{Builder, all_different};
use crate::engine::{Cost, Fallible, Propagate, Store, Wake};
use crate::literal::{Lit, View};

pub fn post(builder: &mut Builder, nexts: &[View], may_skip: bool, guard: Lit) {
    for (place, &next) in (0..).zip(nexts) {
        builder.engine.add_clause([!guard, next.at_least(0)]);
        builder.engine.add_clause([!guard, next.at_most(nexts.len() as i64 - 1)]);
        builder.track_values(next, nexts.len());
        if nexts.len() > 1 && !may_skip {
            builder.exclude(next, place, guard);
        }
    }
    all_different::post(builder, nexts, guard);
    let wake = if may_skip { Wake::Domain } else { Wake::Fixed };
    let propagator = Paths { nexts: nexts.into(), is_entered: vec![], path: vec![] };
    builder.engine.add_propagator(propagator, Cost::Medium, guard, nexts.iter().copied().map(wake));
}

/// Keeps a path of fixed steps from closing early (Caseau and Laburthe, 1997).
struct Paths {
    nexts: Vec<View>,
    is_entered: Vec<bool>,
    path: Vec<usize>,
}

impl Propagate for Paths {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let Paths { nexts, is_entered, path } = self;
        let next = |store: &Store, place: usize| {
            store
                .value(nexts[place])
                .and_then(|next| usize::try_from(next).ok())
                .filter(|&next| next < nexts.len())
        };
        is_entered.clear();
        is_entered.resize(nexts.len(), false);
        (0..nexts.len())
            .filter_map(|place| next(store, place))
            .for_each(|next| is_entered[next] = true);
        let mut path_of = vec![usize::MAX; nexts.len()];
        // What the paths from their first places leave unseen lies on cycles.
        let firsts = (0..nexts.len()).filter(|&place| !is_entered[place]).chain(0..nexts.len());
        for first in firsts {
            path.clear();
            let mut place = Some(first);
            while let Some(here) = place.filter(|&here| path_of[here] == usize::MAX) {
                path_of[here] = first;
                path.push(here);
                place = next(store, here);
            }
            let Some((&last, steps @ [_, ..])) = path.split_last() else { continue };
            let explain = |store: &Store, why: &mut Vec<Lit>| {
                steps.iter().for_each(|&step| store.explain_value(nexts[step], why))
            };
            // The path may close only if every other place can stay off the trip, and then they must.
            let mut others = (0..nexts.len()).filter(|other| path_of[*other] != first);
            if let Some(needed) = others.find(|&other| !store.contains(nexts[other], other as i64))
            {
                store.remove(nexts[last], first as i64, |store, why| {
                    explain(store, why);
                    why.push(store.absence(nexts[needed], needed as i64));
                })?;
            } else if place == Some(first) {
                for other in (0..nexts.len()).filter(|other| path_of[*other] != first) {
                    for lit in
                        [nexts[other].at_least(other as i64), nexts[other].at_most(other as i64)]
                    {
                        store.infer_with(lit, |store, why| {
                            explain(store, why);
                            store.explain_value(nexts[last], why);
                        })?;
                    }
                }
            }
        }
        Ok(())
    }
}
