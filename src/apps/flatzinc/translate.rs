//! A program as a model, variable for variable and constraint for constraint. Those that only name
//! a condition or shift another variable are helpers, which the solver's presolve removes.

use csp::{Condition, Domain, Expr, Mistake, Model, Origin, Var};

use super::annotations::Advice;
use super::builtins::{Control, member};
use super::globals::Globals;
use super::program::{Constraint, Goal, Program, Value};
use super::set::Set;
use super::terms::Terms;

/// A domain with holes is listed if it has no more values than this for each of its ranges.
const MAX_LISTED_PER_RANGE: u128 = 256;

pub struct Translation {
    /// Its first requirements are the program's constraints, in order.
    pub model: Model,
    /// By variable of the program.
    pub vars: Vec<Var>,
    pub objective: Option<Expr>,
    pub advice: Advice,
}

/// What is wrong with a program.
pub struct Fault {
    /// Its place among the constraints, if one is to blame.
    pub constraint: Option<usize>,
    pub message: String,
}

impl Fault {
    pub fn of(mistake: &Mistake) -> Self {
        let constraint =
            if let Origin::Requirement(index) = mistake.origin { Some(index) } else { None };
        Fault { constraint, message: mistake.error.to_string() }
    }
}

/// `domains` has one for each variable.
pub fn translate(program: &Program, domains: Vec<Set>) -> Result<Translation, Fault> {
    let mut model = Model::new();
    let vars = make_variables(&mut model, program, &domains);
    let truths =
        program.variables.iter().zip(&vars).map(|(own, var)| own.is_bool.then(|| var.gt(0)));
    let terms = Terms { truths: truths.collect(), vars, domains };
    let mut globals = Globals::default();
    for (index, constraint) in program.constraints.iter().enumerate() {
        let fault =
            |error: anyhow::Error| Fault { constraint: Some(index), message: error.to_string() };
        model.require(condition(&terms, constraint, &mut globals).map_err(fault)?);
    }
    for (var, domain) in terms.vars.iter().zip(&terms.domains) {
        if domain.ranges().len() > 1 && !is_listed(domain) {
            model.require(member(&var.into(), domain));
        }
    }
    let objective = program.goal.objective().map(|value| terms.int(value)).transpose();
    let objective = objective.map_err(|_| Fault {
        constraint: None,
        message: "the objective must be an integer, not a float or an array".into(),
    })?;
    match (&program.goal, &objective) {
        (Goal::Minimise(_), Some(objective)) => model.minimise(objective),
        (Goal::Maximise(_), Some(objective)) => model.maximise(objective),
        (Goal::Satisfy, _) | (_, None) => {}
    }
    let mut advice = Advice::default();
    advice.take(&program.annotations, &terms, &mut model);
    Ok(Translation { model, vars: terms.vars, objective, advice })
}

fn is_listed(domain: &Set) -> bool {
    let ranges = domain.ranges().len() as u128;
    ranges > 1 && domain.size() <= MAX_LISTED_PER_RANGE * ranges
}

/// Only those that are printed tell solutions apart, so they come first.
fn make_variables(model: &mut Model, program: &Program, domains: &[Set]) -> Vec<Var> {
    let make = |model: &mut Model, domain: &Set| {
        let (low, high) = domain.ends();
        model.int(if is_listed(domain) {
            domain.values().collect()
        } else {
            Domain::from(low..=high)
        })
    };
    let mut printed = vec![None; domains.len()];
    for var in program.outputs.iter().flat_map(|output| output.value.variables()) {
        printed[var].get_or_insert_with(|| make(model, &domains[var]));
    }
    model.begin_helpers();
    let all = printed.into_iter().zip(domains);
    all.map(|(made, domain)| made.unwrap_or_else(|| make(model, domain))).collect()
}

fn condition(
    terms: &Terms,
    constraint: &Constraint,
    globals: &mut Globals,
) -> anyhow::Result<Condition> {
    let (name, args, control) = constraint.parts();
    let meaning = terms.meaning(name, args, globals)?;
    Ok(match control {
        Control::None | Control::Equivalent(Value::Bool(true)) => meaning,
        Control::Equivalent(Value::Bool(false)) => !meaning,
        Control::Equivalent(control) => terms.bool(control)?.iff(meaning),
        Control::Implies(control) => terms.bool(control)?.implies(meaning),
    })
}
