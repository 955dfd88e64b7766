//! A program as a model, variable for variable and constraint for constraint. Those that only name
//! a condition or shift another variable are helpers, which the solver's presolve removes.

use csp::{Condition, Domain, Expr, Mistake, Model, Origin, Pick, Select, Var};

use super::builtins::{Control, member};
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
    pub has_search: bool,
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
    for (index, constraint) in program.constraints.iter().enumerate() {
        let fault =
            |error: anyhow::Error| Fault { constraint: Some(index), message: error.to_string() };
        model.require(condition(&terms, constraint).map_err(fault)?);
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
    let has_search = add_search(&mut model, &terms, &program.annotations);
    Ok(Translation { model, vars: terms.vars, objective, has_search })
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

fn condition(terms: &Terms, constraint: &Constraint) -> anyhow::Result<Condition> {
    let (name, args, control) = constraint.parts();
    let meaning = terms.meaning(name, args)?;
    Ok(match control {
        Control::None | Control::Equivalent(Value::Bool(true)) => meaning,
        Control::Equivalent(Value::Bool(false)) => !meaning,
        Control::Equivalent(control) => terms.bool(control)?.iff(meaning),
        Control::Implies(control) => terms.bool(control)?.implies(meaning),
    })
}

/// Returns whether any annotation was a search. The others are ignored.
fn add_search(model: &mut Model, terms: &Terms, annotations: &[Value]) -> bool {
    let mut has_search = false;
    for annotation in annotations {
        let name = |value: &Value| {
            if let Value::Annotation(call) = value { call.0.clone() } else { String::new() }
        };
        if let Some([steps]) = annotation.call("seq_search") {
            has_search |= add_search(model, terms, steps.items());
        } else if let Some([items, select, pick, ..]) =
            annotation.call("int_search").or(annotation.call("bool_search"))
            && let Ok(items) = terms.ints(items)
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
            model.branch(items, select, pick);
            has_search = true;
        }
    }
    has_search
}
