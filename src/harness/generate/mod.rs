//! Tiny random models, each condition paired with a meaning written independently of the library.

mod cases;
mod program;

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use fastrand::Rng;

use crate::propagators::Thresholds;
use crate::{Condition, Domains, Expr, Fact, Failure, Model, Propagator, Solver, Task, Var};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Comparison,
    Linear,
    AllDifferent,
    Table,
    Predicate,
    Custom,
    Logic,
    Extremum,
    Element,
    Product,
    Division,
    Precedence,
    Disjunctive,
    Cumulative,
    Circuit,
    /// Equations and equivalences that name other things, as a compiled model has them.
    Definition,
    /// The constraint in `Case::given`.
    Given,
    /// An integer program: rows that may be parallel, guarded or badly scaled, and a linear cost.
    Program,
    /// Variables that have next to no bounds, but a value in each of some cases.
    Cases,
}

/// The kinds that can be part of any model.
pub const KINDS: [Kind; 16] = {
    use Kind::*;
    [
        Comparison,
        Linear,
        AllDifferent,
        Table,
        Predicate,
        Custom,
        Logic,
        Extremum,
        Element,
        Product,
        Division,
        Precedence,
        Disjunctive,
        Cumulative,
        Circuit,
        Definition,
    ]
};

/// A constraint on a list of any length: how to ask for it, and what it should mean.
#[derive(Clone, Copy)]
pub struct Given {
    pub build: fn(Vec<Expr>) -> Condition,
    pub meaning: fn(&[i64]) -> bool,
}

type Meaning<T> = Rc<dyn Fn(&[i64]) -> T>;
pub type Number = (Expr, Meaning<Option<i64>>);
type Truth = (Condition, Meaning<bool>);

pub struct Case {
    pub seed: u64,
    pub model: Model,
    pub vars: Vec<Var>,
    /// The variables after this many are helpers.
    pub projected: usize,
    kind: Kind,
    given: Option<Given>,
    domains: Vec<Vec<i64>>,
    rules: Vec<Meaning<bool>>,
    /// What is required without a name, and so is never blamed.
    requirements: Vec<Meaning<bool>>,
    rng: Rng,
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} case {} over {:?}", self.kind, self.seed, self.domains)
    }
}

/// The arguments never fall. It gives a reason of its own for lower bounds only.
struct Ascending;

impl Propagator for Ascending {
    fn holds(&self, values: &[i64]) -> bool {
        values.is_sorted()
    }

    fn propagate(&self, domains: &mut Domains) -> Result<(), Failure> {
        for next in 1..domains.arity() {
            if domains.min(next - 1) > domains.max(next) {
                return Err(Failure);
            }
            domains.infer(Fact::AtLeast(next, domains.min(next - 1)))?;
            domains.infer(Fact::AtMost(next - 1, domains.max(next)))?;
        }
        Ok(())
    }

    fn explain(&self, _: &Domains, inference: Option<Fact>) -> Option<Vec<Fact>> {
        let Fact::AtLeast(arg, min) = inference? else { return None };
        Some(vec![Fact::AtLeast(arg - 1, min)])
    }
}

fn exprs(numbers: &[Number]) -> Vec<Expr> {
    numbers.iter().map(|number| number.0.clone()).collect()
}

fn evaluate(numbers: &[Number], values: &[i64]) -> Option<Vec<i64>> {
    numbers.iter().map(|number| number.1(values)).collect()
}

fn function(expr: Expr, args: Vec<Number>, f: impl Fn(&[i64]) -> Option<i64> + 'static) -> Number {
    (expr, Rc::new(move |values| f(&evaluate(&args, values)?)))
}

fn relation(
    condition: Condition,
    args: Vec<Number>,
    f: impl Fn(&[i64]) -> bool + 'static,
) -> Truth {
    (condition, Rc::new(move |values| evaluate(&args, values).is_some_and(|args| f(&args))))
}

fn distinct(args: Vec<Number>) -> Truth {
    let condition = crate::all_different(exprs(&args));
    relation(condition, args, |a| (0..a.len()).all(|place| !a[..place].contains(&a[place])))
}

fn constant(value: i64) -> Number {
    (value.into(), Rc::new(move |_| Some(value)))
}

impl Case {
    pub fn random(kind: Kind, given: Option<Given>, seed: u64) -> Case {
        let rng = Rng::with_seed(seed << 8 | kind as u64);
        let model = Model::new();
        let mut case = Case {
            seed,
            model,
            vars: vec![],
            projected: 0,
            kind,
            given,
            domains: vec![],
            rules: vec![],
            requirements: vec![],
            rng,
        };
        match kind {
            Kind::Program => case.add_program(),
            Kind::Cases => case.add_cases(),
            _ => case.add_constraints(),
        }
        case
    }

    fn add_constraints(&mut self) {
        let Case { kind, seed, .. } = *self;
        let is_shop =
            matches!(kind, Kind::Disjunctive | Kind::Cumulative) && seed.is_multiple_of(3);
        let is_crowd = kind == Kind::AllDifferent && seed.is_multiple_of(3);
        let variables = match kind {
            _ if is_crowd => 5,
            _ if is_shop => 4,
            Kind::Definition => 6,
            _ => self.rng.usize(1..=4),
        };
        self.projected = if kind == Kind::Definition { self.rng.usize(..=3) } else { variables };
        for index in 0..variables {
            let rng = &mut self.rng;
            let domain = if is_crowd {
                let values = BTreeSet::from_iter((0..rng.usize(2..6)).map(|_| rng.i64(0..6)));
                values.into_iter().collect()
            } else if is_shop {
                (rng.i64(0..3)..rng.i64(5..9)).collect()
            } else if kind == Kind::Definition && index % 2 == 1 {
                vec![0, 1]
            } else {
                self.domain()
            };
            self.add_variable(domain);
        }
        let mut conditions = vec![if is_crowd {
            distinct((0..self.vars.len()).map(|index| self.variable(index)).collect())
        } else if is_shop {
            self.resource(kind, true)
        } else {
            self.in_context(kind)
        }];
        for _ in 0..self.rng.usize(..if kind == Kind::Definition { 5 } else { 3 }) {
            let other = if self.rng.bool() { kind } else { self.any_kind() };
            conditions.push(self.in_context(other));
        }
        self.rng.shuffle(&mut conditions);
        conditions.into_iter().for_each(|condition| self.add_rule(condition));
    }

    fn add_variable(&mut self, domain: Vec<i64>) {
        if self.vars.len() == self.projected {
            self.model.begin_helpers();
        }
        self.vars.push(self.model.int(domain.clone()));
        self.domains.push(domain);
    }

    fn add_rule(&mut self, (condition, meaning): Truth) {
        self.model.rule("rule", condition);
        self.rules.push(meaning);
    }

    /// Every other model gets the encodings that only large ones would.
    pub fn thresholds(&self) -> Thresholds {
        match self.seed % 4 {
            0 | 1 => Thresholds::DEFAULT,
            _ => Thresholds {
                values: 0,
                clause_words: 0,
                ordered_tasks: 0,
                summed_terms: 0,
                paired_items: 2,
            },
        }
    }

    pub fn solver(&self) -> Solver<'_> {
        self.model.solver().thresholds(self.thresholds())
    }

    /// The assignments that meet the chosen rules, in lexicographic order.
    pub fn brute_force(&self, chosen: impl Fn(usize) -> bool) -> Vec<Vec<i64>> {
        let mut all = vec![vec![]];
        for domain in &self.domains {
            let extend = |values: &Vec<i64>| -> Vec<Vec<i64>> {
                domain.iter().map(|&value| [&values[..], &[value]].concat()).collect()
            };
            all = all.iter().flat_map(extend).collect();
        }
        all.retain(|values| self.requirements.iter().all(|requirement| requirement(values)));
        all.retain(|values| {
            (0..self.rules.len()).all(|rule| !chosen(rule) || self.rules[rule](values))
        });
        all
    }

    pub fn objective(&mut self) -> Number {
        if self.kind == Kind::Program { self.linear_cost() } else { self.any_number() }
    }

    fn any_number(&mut self) -> Number {
        let kind = self.any_kind();
        self.number(kind)
    }

    fn any_kind(&mut self) -> Kind {
        *self.rng.choice(&KINDS).unwrap()
    }

    /// Ranges, constants, and holes in each of the ways that the store keeps them.
    fn domain(&mut self) -> Vec<i64> {
        let low = self.rng.i64(-4..=2);
        let mut values: Vec<i64> = (low..low + self.rng.i64(1..=6)).collect();
        match self.rng.u8(..10) {
            0 | 1 => values.retain(|&value| value == low || self.rng.bool()),
            2 => values.push(70),
            3 => values.insert(0, -300),
            4 => values.push(5000),
            5 => values = vec![0, 1],
            _ => {}
        }
        values
    }

    fn variable(&mut self, index: usize) -> Number {
        (self.vars[index].into(), Rc::new(move |values| Some(values[index])))
    }

    /// A constant, or any variable (so they repeat), perhaps negated, scaled or shifted.
    fn simple(&mut self) -> Number {
        let (index, offset) = (self.rng.usize(..self.vars.len()), self.rng.i64(-2..=3));
        let x = self.variable(index);
        match self.rng.u8(..11) {
            10 => {
                let factor = *self.rng.choice(&[-3, -2, 2, 3]).unwrap();
                function(factor * &x.0 + offset, vec![x], move |a| Some(factor * a[0] + offset))
            }
            0 | 1 => constant(offset),
            2 => function(offset - &x.0, vec![x], move |a| Some(offset - a[0])),
            3 | 4 => function(&x.0 + offset, vec![x], move |a| Some(a[0] + offset)),
            _ => x,
        }
    }

    fn argument(&mut self) -> Number {
        if self.rng.u8(..12) == 0 { self.any_number() } else { self.simple() }
    }

    fn arguments(&mut self, count: impl std::ops::RangeBounds<usize>) -> Vec<Number> {
        (0..self.rng.usize(count)).map(|_| self.argument()).collect()
    }

    fn number(&mut self, kind: Kind) -> Number {
        let (pair, list) = (self.arguments(2..3), self.arguments(0..5));
        let (x, y) = (pair[0].0.clone(), pair[1].0.clone());
        match (kind, self.rng.u8(..3)) {
            (Kind::Extremum, 0) => {
                function(crate::min(exprs(&list)), list, |a| a.iter().min().copied())
            }
            (Kind::Extremum, 1) => {
                function(crate::max(exprs(&list)), list, |a| a.iter().max().copied())
            }
            (Kind::Extremum, _) => function(x.abs(), pair[..1].to_vec(), |a| Some(a[0].abs())),
            (Kind::Product, _) => function(x * y, pair, |a| a[0].checked_mul(a[1])),
            (Kind::Division, 0) => function(x / y, pair, |a| (a[1] != 0).then(|| a[0] / a[1])),
            (Kind::Division, _) => function(x % y, pair, |a| (a[1] != 0).then(|| a[0] % a[1])),
            (Kind::Element, _) => {
                let lookup = |a: &[i64]| {
                    (0..a.len() as i64 - 1).contains(&a[0]).then(|| a[a[0] as usize + 1])
                };
                function(crate::element(exprs(&list), x), [&pair[..1], &list].concat(), lookup)
            }
            (Kind::Logic, _) => {
                let (condition, meaning) = self.condition(Kind::Comparison);
                (condition.into(), Rc::new(move |values| Some(meaning(values).into())))
            }
            _ => {
                let weights: Vec<i64> = list.iter().map(|_| self.rng.i64(-3..=3)).collect();
                let total = crate::sum(list.iter().zip(&weights).map(|(x, &a)| a * &x.0));
                function(total, list, move |xs| {
                    Some(xs.iter().zip(&weights).map(|(x, a)| a * x).sum())
                })
            }
        }
    }

    fn compare(&mut self, left: Number) -> Truth {
        let right = self.simple();
        self.compare_with(left, right)
    }

    fn compare_with(&mut self, left: Number, right: Number) -> Truth {
        let args = vec![left, right];
        let (x, y) = (args[0].0.clone(), args[1].0.clone());
        match self.rng.u8(..6) {
            0 => relation(x.eq(y), args, |a| a[0] == a[1]),
            1 => relation(x.ne(y), args, |a| a[0] != a[1]),
            2 => relation(x.le(y), args, |a| a[0] <= a[1]),
            3 => relation(x.lt(y), args, |a| a[0] < a[1]),
            4 => relation(x.ge(y), args, |a| a[0] >= a[1]),
            _ => relation(x.gt(y), args, |a| a[0] > a[1]),
        }
    }

    /// The condition alone, negated, implied or reified.
    fn in_context(&mut self, kind: Kind) -> Truth {
        let ((a, is_a), (b, is_b)) = (self.condition(Kind::Comparison), self.condition(kind));
        match self.rng.u8(..8) {
            0 => (!b, Rc::new(move |v| !is_b(v))),
            1 | 2 => (a.implies(b), Rc::new(move |v| !is_a(v) || is_b(v))),
            3 => (a.iff(b), Rc::new(move |v| is_a(v) == is_b(v))),
            _ => (b, is_b),
        }
    }

    fn condition(&mut self, kind: Kind) -> Truth {
        let args = self.arguments(0..5);
        let items = exprs(&args);
        match kind {
            Kind::Comparison => {
                let left = self.simple();
                self.compare(left)
            }
            Kind::AllDifferent => distinct(args),
            Kind::Table => {
                let row = |case: &mut Case| {
                    let values = case.domains.iter().map(|d| *case.rng.choice(d).unwrap());
                    let values: Vec<i64> = values.collect();
                    let mut cell =
                        |x: &Number| x.1(&values).filter(|_| case.rng.u8(..8) > 0).unwrap_or(1);
                    args.iter().map(&mut cell).collect()
                };
                let rows: Vec<Vec<i64>> = (0..self.rng.usize(..12)).map(|_| row(self)).collect();
                relation(crate::table(items, &rows), args, move |a| rows.contains(&a.to_vec()))
            }
            Kind::Circuit => {
                let (may_skip, places) = (self.rng.bool(), args.len() as i64);
                let place = |x: Number| {
                    function(x.0.abs() % places, vec![x], move |a| Some(a[0].abs() % places))
                };
                let args = Vec::from_iter(args.into_iter().map(place));
                let condition = if may_skip {
                    crate::subcircuit(exprs(&args))
                } else {
                    crate::circuit(exprs(&args))
                };
                relation(condition, args, move |a| {
                    let on =
                        Vec::from_iter((0..a.len()).filter(|&p| !may_skip || a[p] != p as i64));
                    let reaches = |from: usize, to| {
                        (0..a.len())
                            .scan(from, |p, _| {
                                *p = a[*p] as usize;
                                Some(*p)
                            })
                            .any(|p| p == to)
                    };
                    on.iter().all(|&from| on.iter().all(|&to| reaches(from, to)))
                })
            }
            Kind::Predicate => {
                let test = |a: &[i64]| a.iter().fold(0, |hash, value| hash * 2 + value) % 3 != 1;
                relation(crate::predicate(items, test), args, test)
            }
            Kind::Custom => relation(crate::custom(items, Ascending), args, |a| {
                a.windows(2).all(|pair| pair[0] <= pair[1])
            }),
            Kind::Given => {
                let Given { build, meaning } = self.given.unwrap();
                relation(build(items), args, meaning)
            }
            Kind::Definition => self.definition(),
            Kind::Logic => self.logic(),
            Kind::Precedence => {
                let [(first, a), (second, b)] = [self.task(None), self.task(None)];
                let holds = |a: &[i64]| a[2] == 0 || a[5] == 0 || a[0] + a[1] <= a[3];
                relation(first.before(&second), [a, b].concat(), holds)
            }
            Kind::Disjunctive | Kind::Cumulative => self.resource(kind, false),
            _ => {
                let left = self.number(kind);
                self.compare(left)
            }
        }
    }

    fn definition(&mut self) -> Truth {
        let index = self.rng.usize(..self.vars.len());
        let name = self.variable(index);
        if self.rng.bool() {
            let other = self.argument();
            return relation(name.0.eq(&other.0), vec![name, other], |a| a[0] == a[1]);
        }
        let kind = if self.rng.bool() { self.any_kind() } else { Kind::Comparison };
        let (condition, meaning) = self.condition(kind);
        (name.0.gt(0).iff(condition), Rc::new(move |values| (values[index] > 0) == meaning(values)))
    }

    fn logic(&mut self) -> Truth {
        let part = |case: &mut Case| {
            let kind = if case.rng.u8(..3) == 0 { case.any_kind() } else { Kind::Comparison };
            case.in_context(kind)
        };
        let (parts, meanings): (Vec<_>, Vec<_>) =
            (0..self.rng.usize(..4)).map(|_| part(self)).unzip();
        let count = move |values: &[i64]| meanings.iter().filter(|meaning| meaning(values)).count();
        let all = parts.len();
        match self.rng.u8(..4) {
            0 => (crate::all_of(parts), Rc::new(move |v| count(v) == all)),
            1 => (crate::any_of(parts), Rc::new(move |v| count(v) > 0)),
            2 => {
                (parts.into_iter().fold(false.into(), |a, b| a | b), Rc::new(move |v| count(v) > 0))
            }
            _ => (crate::sum(parts).eq(1), Rc::new(move |v| count(v) == 1)),
        }
    }

    /// A task, with its start, duration and presence.
    fn task(&mut self, start: Option<usize>) -> (Task, Vec<Number>) {
        let is_fixed = self.rng.u8(..4) > 0;
        let duration = if is_fixed {
            constant(self.rng.i64(start.is_some().into()..4))
        } else {
            self.simple()
        };
        let start = if let Some(index) = start { self.variable(index) } else { self.simple() };
        let (mut task, mut presence) = (Task::new(&start.0, &duration.0), constant(1));
        if self.rng.u8(..4) == 0 {
            let (condition, meaning) = self.condition(Kind::Comparison);
            presence = (condition.clone().into(), Rc::new(move |v| Some(meaning(v).into())));
            task = task.only_if(condition);
        }
        (task, vec![start, duration, presence])
    }

    /// In a shop, each variable starts one task.
    fn resource(&mut self, kind: Kind, is_shop: bool) -> Truth {
        let amount = |case: &mut Case, most| match case.rng.u8(..5) {
            _ if kind == Kind::Disjunctive => constant(1),
            0 => case.simple(),
            _ => constant(case.rng.i64(most - 3..=most)),
        };
        let (mut args, mut tasks) = (vec![amount(self, 5)], vec![]);
        for index in 0..if is_shop { self.vars.len() } else { self.rng.usize(..5) } {
            let ((task, parts), demand) = (self.task(is_shop.then_some(index)), amount(self, 3));
            tasks.push((task, demand.0.clone()));
            args.extend(parts.into_iter().chain([demand]));
        }
        let condition = match kind {
            Kind::Disjunctive => crate::disjunctive(tasks.into_iter().map(|(task, _)| task)),
            _ => crate::cumulative(tasks, &args[0].0),
        };
        relation(condition, args, |a| {
            let tasks = || a[1..].chunks(4).filter(|task| task[2] == 1);
            let running =
                |time| tasks().filter(move |task| task[0] <= time && time < task[0] + task[1]);
            let load = |time| running(time).map(|task| task[3].max(0)).sum::<i64>();
            a[0] >= 0 && tasks().all(|task| load(task[0]) <= a[0])
        })
    }
}
