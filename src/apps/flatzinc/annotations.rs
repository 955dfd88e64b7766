//! What the annotations of the solve item say about the search. Any others are ignored.

use csp::{Model, Pick, Select, Var};

use super::program::Value;
use super::terms::Terms;

#[derive(Default)]
pub struct Advice {
    /// Whether the model has been given a branching.
    pub has_search: bool,
    pub hints: Vec<(Var, i64)>,
}

impl Advice {
    pub fn take(&mut self, annotations: &[Value], terms: &Terms, model: &mut Model) {
        for annotation in annotations {
            let Value::Annotation(call) = annotation else { continue };
            match (call.0.as_str(), &call.1[..]) {
                ("seq_search" | "warm_start_array", [steps]) => {
                    self.take(steps.items(), terms, model);
                }
                ("int_search" | "bool_search", [items, select, pick, ..])
                    if let Ok(items) = terms.ints(items) =>
                {
                    model.branch(items, select_of(select), pick_of(pick));
                    self.has_search = true;
                }
                ("warm_start" | "warm_start_int" | "warm_start_bool", [items, values]) => {
                    let pairs = items.items().iter().zip(values.items());
                    self.hints.extend(pairs.filter_map(|(item, value)| {
                        Some((terms.vars[item.variable()?], value.constant()?))
                    }));
                }
                _ => {}
            }
        }
    }
}

fn name(value: &Value) -> &str {
    if let Value::Annotation(call) = value { &call.0 } else { "" }
}

fn select_of(annotation: &Value) -> Select {
    match name(annotation) {
        "first_fail" | "most_constrained" => Select::FirstFail,
        "anti_first_fail" => Select::AntiFirstFail,
        "smallest" => Select::Smallest,
        "largest" => Select::Largest,
        "max_regret" => Select::MaxRegret,
        "dom_w_deg" | "impact" => Select::DomWdeg,
        "random_order" => Select::Random,
        _ => Select::InOrder,
    }
}

fn pick_of(annotation: &Value) -> Pick {
    match name(annotation) {
        "indomain_max" | "outdomain_min" => Pick::Max,
        "indomain_median" | "indomain_middle" => Pick::Median,
        "indomain_random" | "indomain_split_random" => Pick::Random,
        "indomain_split" | "indomain_interval" => Pick::Split,
        "indomain_reverse_split" => Pick::ReverseSplit,
        _ => Pick::Min,
    }
}
