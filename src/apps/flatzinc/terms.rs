//! What the arguments of a program's constraints are in the model.

use anyhow::{Context, Result, bail};
use csp::{Condition, Expr, Var};

use super::program::Value;
use super::set::Set;

/// All by variable of the program.
pub struct Terms {
    pub vars: Vec<Var>,
    pub domains: Vec<Set>,
    /// A Boolean as a condition, which all its constraints share.
    pub truths: Vec<Option<Condition>>,
}

pub fn constants(value: &Value) -> Result<Vec<i64>> {
    let constants: Option<Vec<i64>> = value.items().iter().map(Value::constant).collect();
    constants.context("an argument must be fixed")
}

impl Terms {
    pub fn int(&self, value: &Value) -> Result<Expr> {
        match (value.variable(), value.constant()) {
            (Some(var), _) => Ok(self.vars[var].into()),
            (_, Some(constant)) => Ok(constant.into()),
            _ => bail!("an argument must be an integer or a Boolean"),
        }
    }

    pub fn bool(&self, value: &Value) -> Result<Condition> {
        match value.variable().and_then(|var| self.truths[var].clone()) {
            Some(truth) => Ok(truth),
            None => Ok(self.int(value)?.gt(0)),
        }
    }

    pub fn ints(&self, array: &Value) -> Result<Vec<Expr>> {
        array.items().iter().map(|item| self.int(item)).collect()
    }

    pub fn bools(&self, array: &Value) -> Result<Vec<Condition>> {
        array.items().iter().map(|item| self.bool(item)).collect()
    }

    pub fn domain(&self, value: &Value) -> Set {
        match (value.variable(), value.constant()) {
            (Some(var), _) => self.domains[var].clone(),
            (_, Some(constant)) => Set::range(constant, constant),
            _ => Set::range(i64::MIN, i64::MAX),
        }
    }
}
