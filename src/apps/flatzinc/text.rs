//! The grammar of FlatZinc text, from the specification in MiniZinc's handbook.
//!
//! The crate `flatzinc-serde` would replace this file, but its version 0.6 drops the index sets
//! of output arrays, and refuses parameters and variables that are given a value.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use winnow::Parser;
use winnow::ascii::{digit1, hex_digit1, oct_digit1};
use winnow::combinator::{alt, delimited, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of};

use super::program::{Constraint, Goal, MAX_DEPTH, NO_FLOATS, NO_SETS, Output, Program, Value};
use super::set::Set;
use crate::io::input::{Source, nearest_name};

type Token<T> = Result<T, EmptyError>;

/// Most of a file is names, so this goes by bytes, with a table.
fn word<'a>(input: &mut &'a str) -> Token<&'a str> {
    const IS_IN_WORD: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let length = input.bytes().take_while(|&byte| IS_IN_WORD[usize::from(byte)]).count();
    if length == 0 || input.as_bytes()[0].is_ascii_digit() {
        return Err(EmptyError);
    }
    let (word, rest) = input.split_at(length);
    *input = rest;
    Ok(word)
}

fn integer(input: &mut &str) -> Token<i64> {
    let digits = alt((
        preceded("0x", hex_digit1).map(|d| (d, 16)),
        preceded("0o", oct_digit1).map(|d| (d, 8)),
        digit1.map(|d| (d, 10)),
    ));
    let value = |(sign, (digits, radix)): (Option<char>, (&str, u32))| {
        let size = i128::from_str_radix(digits, radix).ok()?;
        i64::try_from(if sign == Some('-') { -size } else { size }).ok()
    };
    (opt(one_of(['-', '+'])), digits).verify_map(value).parse_next(input)
}

fn float<'a>(input: &mut &'a str) -> Token<&'a str> {
    let exponent = || (one_of(['e', 'E']), opt(one_of(['-', '+'])), digit1);
    let ending = alt((('.', digit1, opt(exponent())).void(), exponent().void()));
    (opt(one_of(['-', '+'])), digit1, ending).take().parse_next(input)
}

fn string<'a>(input: &mut &'a str) -> Token<&'a str> {
    let character = alt((preceded('\\', any), none_of('"')));
    delimited('"', repeat::<_, _, (), _, _>(0.., character), '"').take().parse_next(input)
}

/// What a declaration says before its name.
#[derive(Default)]
struct Type {
    length: Option<usize>,
    is_var: bool,
    is_bool: bool,
    domain: Option<Set>,
    /// Why there can be no variable of this type.
    refusal: Option<&'static str>,
}

struct Reader<'a> {
    source: &'a Source,
    rest: &'a str,
    names: FxHashMap<&'a str, Value>,
    /// MiniZinc may leave some that nothing uses. Only a use is refused.
    set_variables: FxHashSet<&'a str>,
    /// Shared copies of the names of constraints, and of annotations with no arguments.
    predicates: FxHashMap<&'a str, Arc<str>>,
    atoms: FxHashMap<&'a str, Value>,
    program: Program,
}

pub fn read(source: &Source) -> Result<Program> {
    let (names, set_variables, predicates, atoms, program) = Default::default();
    let rest = &source.text;
    let mut reader = Reader { source, rest, names, set_variables, predicates, atoms, program };
    reader.skip_blanks();
    while !reader.keyword("solve") {
        if reader.rest.is_empty() {
            return Err(reader.error("the file ends without a solve item"));
        } else if reader.keyword("constraint") {
            reader.constraint()?;
        } else if reader.keyword("predicate") {
            reader.rest = reader.rest.trim_start_matches(|c| c != ';');
        } else {
            reader.declaration()?;
        }
        reader.expect(";")?;
    }
    reader.solve_item()?;
    Ok(reader.program)
}

impl<'a> Reader<'a> {
    fn place(&self) -> usize {
        self.source.text.len() - self.rest.len()
    }

    fn error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        self.source.error_at(self.place(), cause)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('%') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_ascii_start();
        }
    }

    /// Takes a token, if it comes next.
    #[inline]
    fn take<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        let found = opt(token).parse_next(&mut self.rest).ok()??;
        self.skip_blanks();
        Some(found)
    }

    #[inline]
    fn sign(&mut self, sign: &'static str) -> bool {
        self.take(sign).is_some()
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.rest.starts_with(keyword)
            && self.take(word.verify(|word: &str| word == keyword)).is_some()
    }

    fn expected<T>(&self, found: Option<T>, what: &str) -> Result<T> {
        found.ok_or_else(|| match self.rest.split_whitespace().next() {
            Some(next) => self.error(format!("expected {what}, not {next:.30?}")),
            None => self.error(format!("the file ends where {what} should follow")),
        })
    }

    fn expect(&mut self, sign: &'static str) -> Result<()> {
        let found = self.take(sign).map(drop);
        self.expected(found, sign)
    }

    fn name(&mut self) -> Result<&'a str> {
        let found = self.take(word);
        self.expected(found, "a name")
    }

    /// In an annotation, a name that is not declared is an annotation too.
    fn value(&mut self, depth: usize, is_annotation: bool) -> Result<Value> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("this is nested more than {MAX_DEPTH} deep")));
        }
        let start = self.rest;
        let place = self.place();
        if let Some(name) = self.take(word) {
            if is_annotation && self.sign("(") {
                return Ok(Value::Annotation(
                    (name.to_owned(), self.list(")", depth, true)?).into(),
                ));
            }
            return match (self.names.get(name), name) {
                (Some(Value::Array(_)), _) if self.rest.starts_with('[') => self.item_of(name),
                (Some(value), _) => Ok(value.clone()),
                _ if !is_annotation && self.set_variables.contains(name) => {
                    Err(self.source.error_at(place, format!("{name:.60}: {NO_SETS}")))
                }
                (_, "true" | "false") => Ok(Value::Bool(name == "true")),
                _ if is_annotation => Ok(self
                    .atoms
                    .entry(name)
                    .or_insert_with(|| Value::Annotation((name.to_owned(), vec![]).into()))
                    .clone()),
                _ => {
                    let hint = nearest_name(name, self.names.keys().copied().take(10_000));
                    Err(self.source.error_at(place, format!("{name:.60} is not declared{hint}")))
                }
            };
        }
        let as_written =
            |this: &Self| Value::Other(start[..this.place() - place].trim_end().into());
        if self.sign("[") {
            Ok(Value::Array(self.list("]", depth, is_annotation)?.into()))
        } else if self.sign("{") {
            let members: Option<_> = self
                .list("}", depth, false)?
                .iter()
                .map(|item| item.constant().map(|v| (v, v)))
                .collect();
            Ok(members.map_or_else(|| as_written(self), |members| Value::Set(Set::new(members))))
        } else if self.take(alt(((float, opt(("..", float))).void(), string.void()))).is_some() {
            Ok(as_written(self))
        } else {
            let low = self.integer("a value")?;
            Ok(if self.sign("..") {
                Value::Set(Set::range(low, self.integer("an integer")?))
            } else {
                Value::Int(low)
            })
        }
    }

    /// After the name of an array: `[index]`.
    fn item_of(&mut self, name: &str) -> Result<Value> {
        self.expect("[")?;
        let place = self.place();
        let index = self.integer("an index")?;
        self.expect("]")?;
        let offset = usize::try_from(index.saturating_sub(1)).ok();
        let item = offset.and_then(|offset| self.names[name].items().get(offset));
        let fault = || self.source.error_at(place, format!("{name:.60} has no item {index}"));
        item.cloned().ok_or_else(fault)
    }

    fn integer(&mut self, what: &str) -> Result<i64> {
        let found = self.take(integer);
        self.expected(found, what)
    }

    fn list(
        &mut self,
        close: &'static str,
        depth: usize,
        is_annotation: bool,
    ) -> Result<Vec<Value>> {
        let mut items = vec![];
        while !self.sign(close) {
            items.push(self.value(depth + 1, is_annotation)?);
            if !self.sign(",") {
                return self.expect(close).map(|()| items);
            }
        }
        Ok(items)
    }

    fn annotations(&mut self) -> Result<Vec<Value>> {
        let mut annotations = vec![];
        while self.sign("::") {
            annotations.push(self.value(0, true)?);
        }
        Ok(annotations)
    }

    fn declared_type(&mut self) -> Result<Type> {
        let mut this = Type::default();
        if self.keyword("array") {
            self.expect("[")?;
            self.integer("an index set")?;
            self.expect("..")?;
            this.length = Some(self.integer("an integer")?.max(0) as usize);
            ["]", "of"].into_iter().try_for_each(|sign| self.expect(sign))?;
        }
        this.is_var = self.keyword("var");
        if self.keyword("set") {
            self.expect("of")?;
            this.refusal = Some(NO_SETS);
        }
        this.is_bool = self.keyword("bool");
        if self.keyword("float") {
            this.refusal = Some(NO_FLOATS);
        } else if !this.is_bool && !self.keyword("int") {
            let is_domain =
                self.rest.starts_with(|c: char| c.is_ascii_digit() || "{-+".contains(c));
            self.expected(
                is_domain.then_some(()),
                "a declaration, a constraint or the solve item",
            )?;
            match self.value(0, false)? {
                Value::Set(domain) => this.domain = this.refusal.is_none().then_some(domain),
                _ => this.refusal = Some(NO_FLOATS),
            }
        }
        Ok(this)
    }

    fn declaration(&mut self) -> Result<()> {
        let place = self.place();
        let Type { length, is_var, is_bool, domain, refusal } = self.declared_type()?;
        self.expect(":")?;
        let name = self.name()?;
        let annotations = self.annotations()?;
        let given = self.sign("=").then(|| self.value(0, false)).transpose()?;
        let is_printed = annotations.iter().any(|own| own.call("output_var").is_some());
        let fault = match (&given, length) {
            (None, None) if is_var && refusal == Some(NO_SETS) && !is_printed => {
                self.set_variables.insert(name);
                return Ok(());
            }
            (None, None) if is_var => refusal,
            (None, _) => Some("this needs a value"),
            (Some(Value::Array(items)), _) if Some(items.len()) != length => {
                Some("the value is not of this length")
            }
            _ => self.names.contains_key(name).then_some("this name is declared twice"),
        };
        if let Some(fault) = fault {
            return Err(self.source.error_at(place, format!("{name:.60}: {fault}")));
        }
        let value = self.program.declare(domain, is_bool, given, Some(place));
        for annotation in &annotations {
            if let Some(args) = annotation.call("output_var").or(annotation.call("output_array")) {
                let sets = args.iter().flat_map(Value::items);
                let dimensions = sets.filter_map(|set| {
                    if let Value::Set(set) = set { Some(set.clone()) } else { None }
                });
                self.program.outputs.push(Output {
                    name: name.to_owned(),
                    dimensions: dimensions.collect(),
                    value: value.clone(),
                });
            }
        }
        self.names.insert(name, value);
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        let place = self.place();
        let name = self.name()?;
        self.expect("(")?;
        let args = self.list(")", 0, false)?;
        self.annotations()?;
        let name = self.predicates.entry(name).or_insert_with(|| name.into()).clone();
        self.program.constraints.push(Constraint { name, args, place: Some(place) });
        Ok(())
    }

    fn solve_item(&mut self) -> Result<()> {
        self.program.annotations = self.annotations()?;
        if self.keyword("minimize") {
            self.program.goal = Goal::Minimise(self.value(0, false)?);
        } else if self.keyword("maximize") {
            self.program.goal = Goal::Maximise(self.value(0, false)?);
        } else {
            self.expect("satisfy")?;
        }
        self.expect(";")?;
        self.expected(self.rest.is_empty().then_some(()), "the end of the file")
    }
}
