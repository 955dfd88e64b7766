//! Division and remainder, rounding towards zero as Rust does. A zero divisor leaves them undefined.

use super::linear::{Comparison, Sum};
use super::maximum::Absolute;
use super::{Builder, Function, Overflow, product};
use crate::engine::{Lit, View};

pub struct Quotient;
pub struct Remainder;

impl Function for Quotient {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[0].checked_div(args[1])
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        divide(builder, args[0], args[1], [named, None])
            .map(|(quotient, _, defined)| (quotient, defined))
    }
}

impl Function for Remainder {
    fn value(&self, args: &[i64]) -> Option<i64> {
        args[0].checked_rem(args[1])
    }

    fn post(
        &self,
        builder: &mut Builder,
        args: &[View],
        named: Option<View>,
    ) -> Result<(View, Lit), Overflow> {
        divide(builder, args[0], args[1], [None, named])
            .map(|(_, remainder, defined)| (remainder, defined))
    }
}

/// `dividend = quotient · divisor + remainder`, where the remainder is smaller than the divisor
/// and never has the opposite sign to the dividend.
fn divide(
    builder: &mut Builder,
    dividend: View,
    divisor: View,
    named: [Option<View>; 2],
) -> Result<(View, View, Lit), Overflow> {
    let defined = !builder.equals(divisor, 0);
    let (size, _) = Absolute.post(builder, &[divisor], None)?;
    let ((min, max), (least_size, most_size)) = (builder.range(dividend), builder.range(size));
    let (min, max, least_size) = (min.min(0), max.max(0), least_size.max(1));
    let quotient = builder.result(
        named[0],
        match builder.range(divisor) {
            (0.., _) => (min / least_size, max / least_size),
            _ => (min.min(-max) / least_size, max.max(-min) / least_size),
        },
    )?;
    let most_left = (most_size - 1).max(0);
    let remainder = builder.result(named[1], (min.max(-most_left), max.min(most_left)))?;
    let multiple = match builder.engine.store.value(divisor) {
        Some(factor) => (factor, quotient),
        None => {
            let multiple = builder.new_variable((min, max))?;
            product::post(builder, [quotient, divisor], multiple);
            (1, multiple)
        }
    };
    let parts = Sum::new(&builder.engine.store, &[multiple, (1, remainder), (-1, dividend)], 0)?;
    builder.compare(parts, Comparison::Equal, defined);
    for (dividend, remainder) in [(dividend, remainder), (-dividend, -remainder)] {
        builder.engine.add_at_most(remainder + 1, size, defined);
        builder.engine.add_clause([dividend.at_most(-1), remainder.at_least(0)]);
    }
    Ok((quotient, remainder, defined))
}
