//! `dividend = quotient · divisor + remainder`, where the remainder is smaller than the divisor and
//! never has the opposite sign to the dividend.

use super::{Builder, maximum, product};
use crate::literal::{Lit, View};
use crate::model::{Comparison, Error, Sum};

struct Division {
    dividend: View,
    divisor: View,
    quotient: View,
    remainder: View,
}

pub fn post_quotient(
    builder: &mut Builder,
    dividend: View,
    divisor: View,
    quotient: View,
    guard: Lit,
) -> Result<(), Error> {
    let most = (greatest_size(builder, divisor) - 1).max(0);
    let (min, max) = range_with_zero(builder, dividend);
    let remainder = builder.engine.new_variable(min.max(-most), max.min(most));
    post(builder, Division { dividend, divisor, quotient, remainder }, guard)
}

pub fn post_remainder(
    builder: &mut Builder,
    dividend: View,
    divisor: View,
    remainder: View,
    guard: Lit,
) -> Result<(), Error> {
    let least = builder.engine.store.min(divisor);
    let (min, max) = range_with_zero(builder, dividend);
    let most = greatest_size(builder, dividend);
    let quotient = match least {
        1.. => builder.engine.new_variable(min / least, max / least),
        0 => builder.engine.new_variable(min, max),
        ..0 => builder.engine.new_variable(-most, most),
    };
    post(builder, Division { dividend, divisor, quotient, remainder }, guard)
}

fn greatest_size(builder: &Builder, view: View) -> i64 {
    builder.engine.store.max(view).max(builder.engine.store.max(-view))
}

fn range_with_zero(builder: &Builder, view: View) -> (i64, i64) {
    (builder.engine.store.min(view).min(0), builder.engine.store.max(view).max(0))
}

fn post(builder: &mut Builder, division: Division, guard: Lit) -> Result<(), Error> {
    let Division { dividend, divisor, quotient, remainder } = division;
    builder.exclude(divisor, 0, guard);
    let size = maximum::known_absolute(&builder.engine.store, divisor).unwrap_or_else(|| {
        let size = builder.engine.new_variable(0, greatest_size(builder, divisor));
        maximum::post_absolute(builder, divisor, size, Lit::TRUE);
        size
    });
    let multiple = match builder.engine.store.value(divisor) {
        Some(factor) => (factor, quotient),
        None => {
            let (min, max) = range_with_zero(builder, dividend);
            let multiple = builder.engine.new_variable(min, max);
            product::post(builder, [quotient, divisor], multiple, guard);
            (1, multiple)
        }
    };
    let parts = Sum::new([multiple, (1, remainder), (-1, dividend)], 0)?;
    if !parts.fits(&builder.engine.store) {
        return Err(Error::Overflow);
    }
    builder.compare(parts, Comparison::Equal, guard);
    for (dividend, remainder) in [(dividend, remainder), (-dividend, -remainder)] {
        builder.at_most(remainder + 1, size, guard);
        builder.engine.add_clause([!guard, dividend.at_most(-1), remainder.at_least(0)]);
    }
    Ok(())
}
