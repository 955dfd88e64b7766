//! FlatZinc as JSON, from the specification in MiniZinc's handbook.

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::program::{Constraint, Goal, NO_FLOATS, NO_SETS, Output, Program, Value};
use super::set::Set;
use crate::io::input::Source;

pub fn read(source: &Source) -> Result<Program> {
    let parsed = serde_json::from_str(&source.text);
    let json: Json = parsed.map_err(|error| source.error(error.line(), error.column(), &error))?;
    program(&json).with_context(|| source.name.clone())
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

fn set(json: &Json) -> Option<Set> {
    let range = |range: &Json| range[0].as_i64().zip(range[1].as_i64());
    json.as_array()?.iter().map(range).collect::<Option<_>>().map(Set::new)
}

/// MiniZinc may leave set variables that nothing uses. They have no value, and a use is refused.
#[derive(Default)]
struct Names<'a>(FxHashMap<&'a str, Option<Value>>);

impl Names<'_> {
    /// The parser of JSON limits the depth.
    fn value(&self, json: &Json, is_annotation: bool) -> Result<Value> {
        let values = |json| self.values(json, is_annotation);
        Ok(match (json, json["id"].as_str()) {
            (Json::Bool(truth), _) => Value::Bool(*truth),
            (Json::Array(_), _) => Value::Array(values(json)?.into()),
            (Json::String(name), _) => match self.0.get(name.as_str()) {
                Some(Some(value)) => value.clone(),
                _ if is_annotation => Value::Annotation((name.clone(), vec![]).into()),
                Some(None) => bail!("{name:.60}: {NO_SETS}"),
                None => bail!("{name:.60} is not declared"),
            },
            (_, Some(name)) => Value::Annotation((name.to_owned(), values(&json["args"])?).into()),
            _ => (json.as_i64().map(Value::Int).or(set(&json["set"]).map(Value::Set)))
                .unwrap_or_else(|| {
                    Value::Other(json.get("string").unwrap_or(json).to_string().into())
                }),
        })
    }

    fn values(&self, json: &Json, is_annotation: bool) -> Result<Vec<Value>> {
        list(json).iter().map(|item| self.value(item, is_annotation)).collect()
    }
}

fn program(json: &Json) -> Result<Program> {
    let mut program = Program::default();
    let mut names = Names::default();
    // A variable may be given the value of a later one.
    for has_value in [false, true] {
        for (name, variable) in
            entries(&json["variables"]).filter(|(_, v)| v.get("rhs").is_some() == has_value)
        {
            let given = variable.get("rhs").map(|value| names.value(value, false)).transpose()?;
            let kind = variable["type"].as_str().unwrap_or("");
            let is_integral = ["int", "bool"].contains(&kind);
            if !is_integral && !has_value {
                ensure!(kind != "float", "{name:.60}: {NO_FLOATS}");
                names.0.insert(name, None);
                continue;
            }
            let mut domain = None;
            if is_integral && let Some(ranges) = variable.get("domain") {
                let fault = || format!("{name:.60}: the domain is not a list of ranges");
                domain = Some(set(ranges).with_context(fault)?);
            }
            names.0.insert(name, Some(program.declare(domain, kind == "bool", given, None)));
        }
    }
    for (name, array) in entries(&json["arrays"]) {
        names.0.insert(name, Some(Value::Array(names.values(&array["a"], false)?.into())));
    }
    for constraint in list(&json["constraints"]) {
        let name = constraint["id"].as_str().context("a constraint has no id")?.into();
        program.constraints.push(Constraint {
            name,
            args: names.values(&constraint["args"], false)?,
            place: None,
        });
    }
    for output in list(&json["output"]) {
        let name = output.as_str().context("an output is not a name")?.to_owned();
        program.outputs.push(Output {
            name,
            dimensions: vec![],
            value: names.value(output, false)?,
        });
    }
    let solve = &json["solve"];
    program.annotations = names.values(&solve["ann"], true)?;
    program.goal = match solve["method"].as_str() {
        Some("satisfy") => Goal::Satisfy,
        Some("minimize") => Goal::Minimise(names.value(&solve["objective"], false)?),
        Some("maximize") => Goal::Maximise(names.value(&solve["objective"], false)?),
        _ => bail!("the method of \"solve\" must be satisfy, minimize or maximize"),
    };
    Ok(program)
}
