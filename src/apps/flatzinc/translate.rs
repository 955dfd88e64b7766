//! A program as a model. Most FlatZinc variables only name a condition or shift another variable.
//! Those are replaced by what they stand for, so the engine never sees them.

use anyhow::{Result, bail};
use csp::{Condition, Domain, Expr, Model, Pick, Select, Var};

use super::bounds::Bounds;
use super::builtins::{Control, constants, member};
use super::program::{Constraint, Goal, Program, Value};
use super::set::Set;
use crate::io::input::Source;

/// Definitions in terms of others go no deeper, which keeps well within the engine's limit.
const MAX_NESTING: u8 = 12;
/// A domain with holes is listed if it has no more values than this for each of its ranges.
const MAX_LISTED_PER_RANGE: u128 = 256;

#[derive(Clone)]
enum Term {
    Int(Expr),
    Bool(Condition),
}

/// What each variable of a program is in the model.
pub struct Terms<'a> {
    program: &'a Program,
    domains: Vec<Set>,
    terms: Vec<Option<Term>>,
}

impl Terms<'_> {
    fn term(&self, value: &Value) -> Result<Term> {
        match (value.variable().and_then(|var| self.terms[var].clone()), value.constant()) {
            (Some(term), _) => Ok(term),
            (_, Some(constant)) => Ok(Term::Int(constant.into())),
            _ => bail!("an argument must be an integer or a Boolean"),
        }
    }

    pub fn int(&self, value: &Value) -> Result<Expr> {
        Ok(match self.term(value)? {
            Term::Int(number) => number,
            Term::Bool(truth) => truth.into(),
        })
    }

    pub fn bool(&self, value: &Value) -> Result<Condition> {
        Ok(match self.term(value)? {
            Term::Int(number) => number.gt(0),
            Term::Bool(truth) => truth,
        })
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

pub struct Translation {
    pub model: Model,
    /// For each variable of the program that is printed.
    pub printed: Vec<Option<Var>>,
    pub has_search: bool,
}

struct Translator<'a> {
    terms: Terms<'a>,
    model: Model,
    printed: Vec<Option<Var>>,
    /// By variable: the constraint that defines it, and how deep that goes.
    definitions: Vec<Option<usize>>,
    depths: Vec<u8>,
    /// By constraint.
    is_definition: Vec<bool>,
}

pub fn translate(source: &Source, program: &Program, bounds: &Bounds) -> Result<Translation> {
    let (variables, constraints) = (program.variables.len(), &program.constraints);
    let domains = (0..variables).map(|var| bounds.domain(program, var)).collect();
    let mut this = Translator {
        terms: Terms { program, domains, terms: vec![None; variables] },
        model: Model::new(),
        printed: vec![None; variables],
        definitions: vec![None; variables],
        depths: vec![0; variables],
        is_definition: vec![false; constraints.len()],
    };
    for var in program.outputs.iter().flat_map(|output| output.value.variables()) {
        if this.printed[var].is_none() {
            this.printed[var] = Some(this.make_variable(var));
        }
    }
    this.model.begin_helpers();
    for (index, constraint) in constraints.iter().enumerate() {
        let is_free =
            |var: &usize| this.printed[*var].is_none() && this.definitions[*var].is_none();
        if let Some(var) = this.candidates(constraint).into_iter().flatten().filter(is_free).max() {
            this.definitions[var] = Some(index);
        }
    }
    (0..variables).for_each(|var| this.resolve(var));
    for (constraint, _) in
        constraints.iter().zip(&this.is_definition).filter(|(_, is_used)| !**is_used)
    {
        let ((name, args, control), terms) = (constraint.parts(), &this.terms);
        let condition = terms.meaning(name, args).and_then(|meaning| match control {
            Control::None | Control::Equivalent(Value::Bool(true)) => Ok(meaning),
            Control::Equivalent(Value::Bool(false)) => Ok(!meaning),
            Control::Equivalent(control) => Ok(terms.bool(control)?.iff(meaning)),
            Control::Implies(control) => Ok(terms.bool(control)?.implies(meaning)),
        });
        let fault = |fault| {
            let Constraint { name, place, .. } = constraint;
            let place = place.or_else(|| source.text.find(&format!("\"{name}\"")));
            source.error_at(place.unwrap_or(0), format!("{name:.60}: {fault}"))
        };
        this.model.require(condition.map_err(fault)?);
    }
    let objective = |value| {
        this.terms.int(value).map_err(|_| {
            source.error_at_end("the objective must be an integer, not a float or an array")
        })
    };
    match &program.goal {
        Goal::Satisfy => {}
        Goal::Minimise(value) => this.model.minimise(objective(value)?),
        Goal::Maximise(value) => this.model.maximise(objective(value)?),
    }
    let has_search = this.add_search(&program.annotations);
    Ok(Translation { model: this.model, printed: this.printed, has_search })
}

impl Translator<'_> {
    fn make_variable(&mut self, var: usize) -> Var {
        let domain = &self.terms.domains[var];
        let ((low, high), has_holes) = (domain.ends(), domain.ranges().len() > 1);
        let is_listed =
            has_holes && domain.size() <= MAX_LISTED_PER_RANGE * domain.ranges().len() as u128;
        let made = self.model.int(if is_listed {
            domain.values().collect()
        } else {
            Domain::from(low..=high)
        });
        if has_holes && !is_listed {
            self.model.require(member(&made.into(), domain));
        }
        let is_bool = self.terms.program.variables[var].is_bool;
        self.terms.terms[var] =
            Some(if is_bool { Term::Bool(made.gt(0)) } else { Term::Int(made.into()) });
        made
    }

    /// The variables that a constraint could define.
    fn candidates(&self, constraint: &Constraint) -> [Option<usize>; 2] {
        let is_whole = |var: &usize| self.terms.domains[*var].ranges().len() == 1;
        match constraint.parts() {
            (_, _, Control::Equivalent(control)) => {
                [control.variable().filter(|&var| self.terms.program.variables[var].is_bool), None]
            }
            ("bool2int", [_, number], Control::None) => [number.variable(), None],
            ("bool_not" | "bool_eq" | "int_eq", [a, b], Control::None) => {
                [a.variable(), b.variable()]
            }
            ("int_lin_eq", [factors, items, Value::Int(_)], Control::None) => {
                match (factors.items(), items.items()) {
                    ([a, b], [x, y]) => [(a, x), (b, y)].map(|(factor, item)| {
                        let is_shift = matches!((a, b), (Value::Int(-1 | 1), Value::Int(-1 | 1)));
                        item.variable().filter(|var| {
                            matches!(factor, Value::Int(-1 | 1))
                                && (is_shift
                                    || is_whole(var)
                                    || self.terms.domains[*var].size() <= 64)
                        })
                    }),
                    _ => [None; 2],
                }
            }
            _ => [None; 2],
        }
    }

    /// Gives a variable its term, after those that its definition needs.
    fn resolve(&mut self, first: usize) {
        let (program, mut stack) = (self.terms.program, vec![(first, false)]);
        while let Some((var, is_ready)) = stack.pop() {
            if self.terms.terms[var].is_some() {
                continue;
            }
            // Taking the definition away makes a variable of one that depends on itself.
            let Some(index) = self.definitions[var].filter(|_| is_ready || self.depths[var] == 0)
            else {
                self.make_variable(var);
                self.depths[var] = 0;
                continue;
            };
            let needed = program.constraints[index]
                .args
                .iter()
                .flat_map(Value::variables)
                .filter(|&other| other != var);
            if !is_ready {
                self.depths[var] = 1;
                stack.push((var, true));
                stack.extend(
                    needed
                        .filter(|&other| self.terms.terms[other].is_none())
                        .map(|other| (other, false)),
                );
                continue;
            }
            self.depths[var] = 1 + needed.map(|other| self.depths[other]).max().unwrap_or(0);
            match self
                .define(var, &program.constraints[index])
                .ok()
                .filter(|_| self.depths[var] <= MAX_NESTING)
            {
                Some(term) => {
                    (self.terms.terms[var], self.is_definition[index]) = (Some(term), true);
                    self.restrict(var, &program.constraints[index]);
                }
                None => {
                    self.make_variable(var);
                    self.depths[var] = 0;
                }
            }
        }
    }

    /// It fails if the constraint is faulty, or has the variable twice.
    fn define(&self, var: usize, constraint: &Constraint) -> Result<Term> {
        let (terms, (name, args, control)) = (&self.terms, constraint.parts());
        let is_first = |items: &[Value]| items[0].variable() == Some(var);
        let other = || &args[usize::from(is_first(args))];
        Ok(match (name, control) {
            (_, Control::Equivalent(_)) => Term::Bool(terms.meaning(name, args)?),
            ("bool_not", _) => Term::Bool(!terms.bool(other())?),
            ("int_lin_eq", _) => {
                let (factors, items) = (constants(&args[0])?, args[1].items());
                let (own, other) = if is_first(items) { (0, 1) } else { (1, 0) };
                Term::Int(
                    (terms.int(&args[2])? - terms.int(&items[other])? * factors[other])
                        * factors[own],
                )
            }
            _ => terms.term(other())?,
        })
    }

    /// Keeps a defined variable within its declared domain.
    fn restrict(&mut self, var: usize, definition: &Constraint) {
        let is_truth = definition.name.starts_with("bool")
            || matches!(definition.parts().2, Control::Equivalent(_));
        let domain = &self.terms.domains[var];
        if !(is_truth && domain.within(0, 1).size() == 2)
            && let Ok(number) = self.terms.int(&Value::Var(var))
        {
            self.model.require(member(&number, domain));
        }
    }

    /// Returns whether any annotation was a search. The others are ignored.
    fn add_search(&mut self, annotations: &[Value]) -> bool {
        let mut has_search = false;
        for annotation in annotations {
            let name = |value: &Value| {
                if let Value::Annotation(call) = value { call.0.clone() } else { String::new() }
            };
            if let Some([steps]) = annotation.call("seq_search") {
                has_search |= self.add_search(steps.items());
            } else if let Some([items, select, pick, ..]) =
                annotation.call("int_search").or(annotation.call("bool_search"))
                && let Ok(items) = self.terms.ints(items)
            {
                let select = match name(select).as_str() {
                    "first_fail" | "most_constrained" => Select::FirstFail,
                    "anti_first_fail" => Select::AntiFirstFail,
                    "smallest" => Select::Smallest,
                    "largest" => Select::Largest,
                    "max_regret" => Select::MaxRegret,
                    "dom_w_deg" | "impact" => Select::DomWdeg,
                    "random_order" => Select::Random,
                    _ => Select::InOrder,
                };
                let pick = match name(pick).as_str() {
                    "indomain_max" | "outdomain_min" => Pick::Max,
                    "indomain_median" | "indomain_middle" => Pick::Median,
                    "indomain_random" | "indomain_split_random" => Pick::Random,
                    "indomain_split" | "indomain_interval" => Pick::Split,
                    "indomain_reverse_split" => Pick::ReverseSplit,
                    _ => Pick::Min,
                };
                self.model.branch(items, select, pick);
                has_search = true;
            }
        }
        has_search
    }
}
