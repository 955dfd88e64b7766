//! The same operators and comparisons for every type that can stand for a number or a truth.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Rem, Sub};

use super::{Bool, Comparison, Condition, Expr, Function, Var};

macro_rules! binary_operator {
    ($trait:ident $method:ident, $output:ident, $combine:expr, $($left:ty),*) => {$(
        impl<T: Into<$output>> $trait<T> for $left {
            type Output = $output;

            fn $method(self, other: T) -> $output {
                let combine: fn($output, $output) -> $output = $combine;
                combine(self.into(), other.into())
            }
        }
    )*};
}

macro_rules! arithmetic {
    ($trait:ident $method:ident, $combine:expr) => {
        binary_operator!($trait $method, Expr, $combine, Var, &Var, Bool, &Bool, Expr, &Expr, Condition);
        arithmetic!($trait $method, constant with Var, &Var, Bool, &Bool, Expr, &Expr, Condition);
    };
    ($trait:ident $method:ident, constant with $($right:ty),*) => {$(
        impl $trait<$right> for i64 {
            type Output = Expr;

            fn $method(self, other: $right) -> Expr {
                Expr::from(self).$method(other)
            }
        }
    )*};
}

arithmetic!(Add add, Expr::plus);
arithmetic!(Sub sub, |left, right| left.plus(right.scaled(-1)));
arithmetic!(Mul mul, Expr::times);
arithmetic!(Div div, |left, right| Expr::call(Function::Quotient, vec![left, right]));
arithmetic!(Rem rem, |left, right| Expr::call(Function::Remainder, vec![left, right]));
binary_operator!(BitAnd bitand, Condition, Condition::and, Bool, &Bool, Condition, &Condition);
binary_operator!(BitOr bitor, Condition, |a, b| !(!a).and(!b), Bool, &Bool, Condition, &Condition);

macro_rules! unary_operator {
    ($trait:ident $method:ident, $output:ident, $apply:expr, $($operand:ty),*) => {$(
        impl $trait for $operand {
            type Output = $output;

            fn $method(self) -> $output {
                let apply: fn($output) -> $output = $apply;
                apply(self.into())
            }
        }
    )*};
}

unary_operator!(Neg neg, Expr, |expr| expr.scaled(-1), Var, &Var, Expr, &Expr);
unary_operator!(Not not, Condition, Condition::negation, Bool, &Bool, Condition, &Condition);

macro_rules! comparisons {
    ($($number:ty),*) => {$(
        // Rust's `==` and `<` must return `bool`, so comparisons are methods.
        impl $number {
            /// `self = other`.
            pub fn eq(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(self - other, Comparison::Equal)
            }

            /// `self ≠ other`.
            pub fn ne(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(self - other, Comparison::NotEqual)
            }

            /// `self ≤ other`.
            pub fn le(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(self - other, Comparison::AtMost)
            }

            /// `self < other`.
            pub fn lt(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(other.into() - self, Comparison::Above)
            }

            /// `self ≥ other`.
            pub fn ge(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(other.into() - self, Comparison::AtMost)
            }

            /// `self > other`.
            pub fn gt(&self, other: impl Into<Expr>) -> Condition {
                Condition::compare(self - other, Comparison::Above)
            }

            /// The absolute value.
            pub fn abs(&self) -> Expr {
                Expr::call(Function::Absolute, vec![self.into()])
            }
        }
    )*};
}

comparisons!(Var, Expr);

macro_rules! connectives {
    ($($truth:ty),*) => {$(
        impl $truth {
            /// If `self` holds, so does `other`.
            pub fn implies(&self, other: impl Into<Condition>) -> Condition {
                !self | other
            }

            /// `self` holds exactly when `other` does. With a [`Bool`], this is reification.
            pub fn iff(&self, other: impl Into<Condition>) -> Condition {
                Condition::equivalence(self.into(), other.into())
            }
        }
    )*};
}

connectives!(Bool, Condition);
