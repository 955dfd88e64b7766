//! `y ≥ f(x)`, for a function that never falls. Every rule of a calendar has this form.

use csp::{Condition, Domains, Expr, Fact, Failure, Propagator, custom};

pub fn at_least(
    y: impl Into<Expr>,
    function: impl Fn(i64) -> i64 + Send + Sync + 'static,
    x: impl Into<Expr>,
) -> Condition {
    custom([x.into(), y.into()], Monotone(function))
}

struct Monotone<F>(F);

const X: usize = 0;
const Y: usize = 1;

impl<F: Fn(i64) -> i64 + Send + Sync> Propagator for Monotone<F> {
    fn holds(&self, values: &[i64]) -> bool {
        values[Y] >= self.0(values[X])
    }

    fn propagate(&self, domains: &mut Domains) -> Result<(), Failure> {
        let mut fitting = domains.min(X);
        let mut too_large = domains.max(X);
        domains.infer(Fact::AtLeast(Y, self.0(fitting)))?;
        let most = domains.max(Y);
        if self.0(too_large) <= most {
            return Ok(());
        }
        while too_large - fitting > 1 {
            let middle = fitting.midpoint(too_large);
            *(if self.0(middle) <= most { &mut fitting } else { &mut too_large }) = middle;
        }
        domains.infer(Fact::AtMost(X, fitting))
    }

    fn explain(&self, domains: &Domains, inference: Option<Fact>) -> Option<Vec<Fact>> {
        Some(vec![match inference? {
            Fact::AtMost(_, bound) => Fact::AtMost(Y, self.0(bound + 1) - 1),
            _ => Fact::AtLeast(X, domains.min(X)),
        }])
    }
}
