//! Solutions in FlatZinc's output format.

use csp::{Solution, Var};

use super::program::{Program, Value};
use super::set::Set;

/// What a solution looks like: fixed text, with a variable after each piece but the last.
pub struct Template {
    pieces: Vec<Piece>,
    last: String,
}

struct Piece {
    text: String,
    var: Var,
    is_bool: bool,
}

fn range(set: &Set) -> String {
    let (low, high) = set.ends();
    format!("{low}..{high}")
}

impl Template {
    pub fn new(program: &Program, vars: &[Var]) -> Self {
        let mut this = Template { pieces: vec![], last: String::new() };
        for output in &program.outputs {
            let sets = String::from_iter(output.dimensions.iter().map(|set| range(set) + ", "));
            let (open, close) = match (&output.value, output.dimensions.len()) {
                (Value::Array(_), 0) => ("[".to_owned(), "]"),
                (Value::Array(_), count) => (format!("array{count}d({sets}["), "])"),
                _ => (String::new(), ""),
            };
            this.last += &format!("{} = {open}", output.name);
            for (place, item) in output.value.items().iter().enumerate() {
                this.last += if place > 0 { ", " } else { "" };
                match item {
                    Value::Var(var) => {
                        let text = std::mem::take(&mut this.last);
                        let is_bool = program.variables[*var].is_bool;
                        this.pieces.push(Piece { text, var: vars[*var], is_bool });
                    }
                    Value::Int(value) => this.last += &value.to_string(),
                    Value::Bool(truth) => this.last += &truth.to_string(),
                    Value::Set(set) if set.ranges().is_empty() => this.last += "{}",
                    Value::Set(set) => {
                        this.last += &Vec::from_iter(
                            set.ranges().iter().map(|&(a, b)| range(&Set::range(a, b))),
                        )
                        .join(" union ")
                    }
                    Value::Other(text) => this.last += text,
                    Value::Array(_) | Value::Annotation(_) => this.last += "_",
                }
            }
            this.last += &format!("{close};\n");
        }
        this
    }

    pub fn write(&self, solution: &Solution, out: &mut String) {
        let mut digits = itoa::Buffer::new();
        for Piece { text, var, is_bool } in &self.pieces {
            *out += text;
            *out += if *is_bool {
                ["false", "true"][usize::from(solution[*var] != 0)]
            } else {
                digits.format(solution[*var])
            };
        }
        *out += &self.last;
    }
}
