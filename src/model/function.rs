//! The integer functions that are not sums, and what each means.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Maximum,
    Minimum,
    Absolute,
    Product,
    /// Both round towards zero, as Rust does.
    Quotient,
    Remainder,
    /// The first argument is an index, from 0, into the rest.
    Element,
}

impl Function {
    /// `None` where the function is undefined or overflows.
    pub fn value(self, args: &[i64]) -> Option<i64> {
        match self {
            Function::Maximum => args.iter().copied().max(),
            Function::Minimum => args.iter().copied().min(),
            Function::Absolute => args[0].checked_abs(),
            Function::Product => args[0].checked_mul(args[1]),
            Function::Quotient => args[0].checked_div(args[1]),
            Function::Remainder => args[0].checked_rem(args[1]),
            Function::Element => args[1..].get(usize::try_from(args[0]).ok()?).copied(),
        }
    }
}
