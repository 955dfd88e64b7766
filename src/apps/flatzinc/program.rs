//! A FlatZinc program with its names resolved, whichever syntax it came in.

use std::sync::Arc;

use super::set::Set;

#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Bool(bool),
    Set(Set),
    Var(usize),
    Array(Arc<[Value]>),
    /// A name, and its arguments.
    Annotation(Arc<(String, Vec<Value>)>),
    /// As it was written: a float or a string, which is only ever printed.
    Other(Arc<str>),
}

pub struct Variable {
    /// An end of `i64` stands for no bound.
    pub domain: Set,
    pub is_bool: bool,
}

pub struct Constraint {
    pub name: Arc<str>,
    pub args: Vec<Value>,
    /// A byte of the text, for errors. The parser of JSON keeps none.
    pub place: Option<usize>,
}

pub struct Output {
    pub name: String,
    /// An array's index sets, unless it is printed as a plain list.
    pub dimensions: Vec<Set>,
    pub value: Value,
}

#[derive(Clone, Default)]
pub enum Goal {
    #[default]
    Satisfy,
    Minimise(Value),
    Maximise(Value),
}

#[derive(Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub outputs: Vec<Output>,
    pub goal: Goal,
    /// Those of the solve item.
    pub annotations: Vec<Value>,
}

pub const NO_FLOATS: &str = "float variables are not supported: scale them to integers";
pub const NO_SETS: &str = "set variables must be translated by MiniZinc: compile with --solver csp";
/// Of annotations and arrays.
pub const MAX_DEPTH: usize = 64;

impl Value {
    /// The items of an array, or else the value itself.
    pub fn items(&self) -> &[Value] {
        if let Value::Array(items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.items().iter().filter_map(Value::variable)
    }

    pub fn variable(&self) -> Option<usize> {
        if let Value::Var(var) = self { Some(*var) } else { None }
    }

    pub fn constant(&self) -> Option<i64> {
        match *self {
            Value::Int(value) => Some(value),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// The arguments, if this is an annotation of that name.
    pub fn call(&self, name: &str) -> Option<&[Value]> {
        if let Value::Annotation(call) = self {
            (call.0 == name).then_some(&call.1[..])
        } else {
            None
        }
    }
}

impl Goal {
    pub fn objective(&self) -> Option<&Value> {
        if let Goal::Minimise(value) | Goal::Maximise(value) = self { Some(value) } else { None }
    }
}

impl Program {
    /// A new variable, or else `value`, which the domain then restricts.
    pub fn declare(
        &mut self,
        domain: Option<Set>,
        is_bool: bool,
        value: Option<Value>,
        place: Option<usize>,
    ) -> Value {
        let Some(value) = value else {
            let domain = domain.unwrap_or_else(|| {
                if is_bool { Set::range(0, 1) } else { Set::range(i64::MIN, i64::MAX) }
            });
            self.variables.push(Variable { domain, is_bool });
            return Value::Var(self.variables.len() - 1);
        };
        for (item, domain) in value.items().iter().zip(domain.iter().cycle()) {
            let args = vec![item.clone(), Value::Set(domain.clone())];
            self.constraints.push(Constraint { name: "set_in".into(), args, place });
        }
        value
    }
}
