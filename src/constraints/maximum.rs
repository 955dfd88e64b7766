//! The greatest argument. The least one and the absolute value are its mirror images.

use super::{Builder, Function, Overflow};
use crate::engine::{Cost, Fallible, Lit, Propagate, Store, View, Wake};

pub struct Maximum;
pub struct Minimum;
pub struct Absolute;

impl Function for Maximum {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args.iter().copied().max()
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        let ranges = args.iter().map(|&view| builder.range(view));
        let Some(range) = ranges.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else {
            return Ok((View::constant(0), Lit::FALSE));
        };
        let (result, engine) = (builder.result(named, range)?, &mut builder.engine);
        args.iter().for_each(|&view| engine.add_at_most(view, result, Lit::TRUE));
        let wakes = args.iter().map(|&view| Wake::Min(-view)).chain([Wake::Min(result)]);
        engine.add_propagator(Reached { args: args.into(), result }, Cost::Low, Lit::TRUE, wakes);
        Ok((result, Lit::TRUE))
    }
}

impl Function for Minimum {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args.iter().copied().min()
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        let negated: Vec<View> = args.iter().map(|&view| -view).collect();
        Maximum
            .post(builder, &negated, named.map(|view| -view))
            .map(|(result, defined)| (-result, defined))
    }
}

impl Function for Absolute {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[0].checked_abs()
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        match builder.range(args[0]) {
            (0.., _) => Ok((args[0], Lit::TRUE)),
            (_, ..=0) => Ok((-args[0], Lit::TRUE)),
            _ => Maximum.post(builder, &[args[0], -args[0], View::constant(0)], named),
        }
    }
}

/// Some argument reaches the result. Edges keep the result at or above them all.
struct Reached {
    args: Vec<View>,
    result: View,
}

impl Propagate for Reached {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let (args, result) = (&self.args, self.result);
        let max = args.iter().fold(i64::MIN, |max, &view| max.max(store.max(view)));
        store.infer_with(result.at_most(max), |_, why| {
            why.extend(args.iter().map(|view| view.at_most(max)));
        })?;
        let min = store.min(result);
        let mut able = args.iter().filter(|&&view| store.max(view) >= min);
        let (Some(&only), None) = (able.next(), able.next()) else { return Ok(()) };
        store.infer_with(only.at_least(min), |_, why| {
            why.extend(args.iter().filter(|&&view| view != only).map(|view| view.at_most(min - 1)));
            why.push(result.at_least(min));
        })
    }
}
