//! Turns a model into an engine.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::condition::Node;
use super::expr::{Call, Term};
use super::{Condition, Error, Expr, Model, Solution};
use crate::constraints::custom::Custom;
use crate::constraints::linear::Sum;
use crate::constraints::predicate::Predicate;
use crate::constraints::{Builder, Ordering, Relation, narrow};
use crate::engine::{Engine, Lit, MAX_VARIABLES, Store, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Enumerate,
    /// Also lowers the objective.
    Optimise,
    /// Guards each named rule with a literal, so that it can be switched off.
    Explain,
}

/// An engine that holds a model. Its variables from 1 to `user_variables` are the model's own.
pub struct Lowered {
    pub engine: Engine,
    pub user_variables: usize,
    /// What to minimise. It is constant without an objective.
    pub cost: View,
    pub rule_guards: Vec<Lit>,
    pub orderings: Vec<Ordering>,
    /// The start of every task on a resource, and whether orderings alone settle it there.
    pub starts: Vec<(View, bool)>,
}

impl Model {
    /// The solution that an engine of this model holds, with every variable fixed.
    pub(crate) fn solution_in(&self, store: &Store) -> Solution {
        let values = (1..=self.variables()).map(|var| store.min(View::of(var))).collect();
        self.check(values).expect("the checker rejects what the search found: please report this")
    }

    /// If the engine is interrupted, this leaves conditions out, and the engine will not start.
    pub(crate) fn lower(&self, engine: Engine, purpose: Purpose) -> Result<Lowered, Error> {
        let mut lowering = Lowering {
            model: self,
            builder: Builder::new(engine),
            sums: HashMap::new(),
            calls: HashMap::new(),
            helpers: HashMap::new(),
        };
        lowering.add_variables()?;
        let mut rule_guards = vec![];
        for requirement in &self.requirements {
            let engine = &mut lowering.builder.engine;
            let mut guard = Lit::TRUE;
            if requirement.rule.is_some() && purpose == Purpose::Explain {
                guard = engine.new_literal();
                rule_guards.push(guard);
            }
            if engine.interrupt.check().is_ok() {
                lowering.impose(&requirement.condition, guard)?;
            }
        }
        let mut cost = View::constant(0);
        if let Some(objective) = &self.objective {
            let mut defined = vec![];
            let view = lowering.view(&objective.cost, &mut defined)?;
            defined.into_iter().for_each(|lit| lowering.builder.engine.assert(lit));
            cost = if purpose == Purpose::Optimise { view } else { cost };
        }
        lowering.check_size()?;
        let Builder { engine, orderings, starts, .. } = lowering.builder;
        Ok(Lowered {
            engine,
            user_variables: self.variables(),
            cost,
            rule_guards,
            orderings,
            starts,
        })
    }
}

struct Lowering<'a> {
    model: &'a Model,
    builder: Builder,
    /// Helper variables for what was lowered before. The model keeps the addresses alive.
    sums: HashMap<Sum, View>,
    calls: HashMap<*const Call, (View, Lit)>,
    helpers: HashMap<(*const Node, Link), Lit>,
}

/// How a helper literal is tied to a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    /// If the literal is true, the node has this truth value.
    Implies(bool),
    Equivalent,
}

impl Lowering<'_> {
    fn check_size(&self) -> Result<(), Error> {
        // The margin covers what one constraint adds between two checks.
        let needed = self.builder.engine.store.variables().max(self.model.variables());
        if needed + MAX_VARIABLES / 32 > MAX_VARIABLES { Err(Error::TooLarge) } else { Ok(()) }
    }

    fn add_variables(&mut self) -> Result<(), Error> {
        self.check_size()?;
        for domain in &self.model.domains {
            let (engine, range) = (&mut self.builder.engine, &domain.range);
            if range.is_empty() {
                engine.new_variable(1, 0);
                continue;
            }
            let (min, max) = (narrow((*range.start()).into())?, narrow((*range.end()).into())?);
            match &domain.values {
                Some(values) => engine.new_listed_variable(values),
                None => engine.new_variable(min, max),
            };
        }
        Ok(())
    }

    /// Adds to `defined` the literals that must be true for the expression to have a value.
    fn sum(&mut self, expr: &Expr, defined: &mut Vec<Lit>) -> Result<Sum, Error> {
        let mut terms = SmallVec::<[(i64, View); 4]>::new();
        for (coefficient, term) in &expr.terms {
            let view = match term {
                Term::Var(var) => View::of(self.model.index_of(*var)?),
                Term::Truth(condition) => {
                    let lit = self.equivalent(condition)?;
                    self.builder.indicator(lit)
                }
                Term::Call(call) => {
                    let (view, is_defined) = self.call(call)?;
                    defined.extend((is_defined != Lit::TRUE).then_some(is_defined));
                    view
                }
            };
            terms.push((*coefficient, view));
        }
        Ok(Sum::new(&self.builder.engine.store, &terms, expr.constant)?)
    }

    fn view(&mut self, expr: &Expr, defined: &mut Vec<Lit>) -> Result<View, Error> {
        let sum = self.sum(expr, defined)?;
        if expr.terms.len() <= 1 && expr.terms.iter().all(|&(a, _)| a == 1) {
            return Ok(self.builder.view_of_sum(&sum)?);
        }
        if let Some(&view) = self.sums.get(&sum) {
            return Ok(view);
        }
        let view = self.builder.view_of_sum(&sum)?;
        self.sums.insert(sum, view);
        Ok(view)
    }

    fn views(&mut self, exprs: &[Expr], defined: &mut Vec<Lit>) -> Result<Vec<View>, Error> {
        exprs.iter().map(|expr| self.view(expr, defined)).collect()
    }

    fn call(&mut self, call: &Arc<Call>) -> Result<(View, Lit), Error> {
        if let Some(&lowered) = self.calls.get(&Arc::as_ptr(call)) {
            return Ok(lowered);
        }
        self.check_size()?;
        let mut defined = vec![];
        let args = self.views(&call.args, &mut defined)?;
        let (view, is_defined) = call.function.post(&mut self.builder, &args)?;
        defined.push(is_defined);
        let lowered = (view, self.builder.conjunction(&defined));
        self.calls.insert(Arc::as_ptr(call), lowered);
        Ok(lowered)
    }

    /// Requires `guard → condition`.
    fn impose(&mut self, condition: &Condition, guard: Lit) -> Result<(), Error> {
        self.impose_node(&condition.node, !condition.negated, guard)
    }

    fn impose_node(&mut self, node: &Arc<Node>, truth: bool, guard: Lit) -> Result<(), Error> {
        self.check_size()?;
        let guard = if self.builder.engine.store.is_true(guard) { Lit::TRUE } else { guard };
        let mut defined = vec![];
        match &**node {
            Node::Invalid(error) => return Err(error.clone()),
            Node::All(parts) if truth => {
                for part in parts {
                    self.impose_part(&part.node, !part.negated, guard)?;
                }
            }
            Node::All(parts) => self.impose_some_false(parts, guard)?,
            Node::Compare(expr, comparison) => {
                let sum = self.sum(expr, &mut defined)?;
                let guard = self.guard_where_defined(&defined, truth, guard);
                let comparison = if truth { *comparison } else { comparison.opposite() };
                self.builder.compare(sum, comparison, guard);
            }
            Node::Relation(relation, args) => {
                let args = self.views(args, &mut defined)?;
                let guard = self.guard_where_defined(&defined, truth, guard);
                let relation = relation.clone();
                if truth {
                    relation.post(&mut self.builder, &args, guard);
                } else {
                    let negation = Predicate(move |values: &[i64]| !relation.holds(values));
                    Arc::new(Custom(negation)).post(&mut self.builder, &args, guard);
                }
            }
        }
        Ok(())
    }

    /// Like `impose_node`, but a large part that is shared is lowered only once.
    fn impose_part(&mut self, node: &Arc<Node>, truth: bool, guard: Lit) -> Result<(), Error> {
        let is_nested = matches!(&**node, Node::All(parts) if parts.iter().any(|p| p.depth > 4));
        if !is_nested || Arc::strong_count(node) == 1 {
            return self.impose_node(node, truth, guard);
        }
        let lit = self.helper(node, Link::Implies(truth))?;
        self.builder.engine.add_clause([!guard, lit]);
        Ok(())
    }

    /// What is undefined is false. So to be true it must be defined, and to be false it need only
    /// be false where it is defined.
    fn guard_where_defined(&mut self, defined: &[Lit], truth: bool, guard: Lit) -> Lit {
        if truth {
            defined.iter().for_each(|&lit| self.builder.engine.add_clause([!guard, lit]));
            return guard;
        }
        self.builder.conjunction(&[defined, &[guard]].concat())
    }

    fn impose_some_false(&mut self, parts: &[Condition], guard: Lit) -> Result<(), Error> {
        let (mut clause, mut compound) = (vec![!guard], vec![]);
        for part in parts {
            match self.direct_literal(&part.node)? {
                Some(lit) => clause.push(if part.negated { lit } else { !lit }),
                None => compound.push(part),
            }
        }
        clause.retain(|&lit| !self.builder.engine.store.is_false(lit));
        // An implication needs no helper: the other literal is the guard.
        if let ([part], [] | [_]) = (&compound[..], &clause[..]) {
            let guard = clause.first().map_or(Lit::TRUE, |&lit| !lit);
            return self.impose_part(&part.node, part.negated, guard);
        }
        for part in compound {
            clause.push(self.helper(&part.node, Link::Implies(part.negated))?);
        }
        self.builder.engine.add_clause(clause);
        Ok(())
    }

    /// The node's own literal, if it is a comparison on one variable.
    fn direct_literal(&mut self, node: &Node) -> Result<Option<Lit>, Error> {
        let Node::Compare(expr, comparison) = node else { return Ok(None) };
        let mut defined = vec![];
        let sum = self.sum(expr, &mut defined)?;
        let lit = defined.is_empty().then(|| self.builder.comparison_literal(&sum, *comparison));
        Ok(lit.flatten())
    }

    fn equivalent(&mut self, condition: &Condition) -> Result<Lit, Error> {
        let lit = self.helper(&condition.node, Link::Equivalent)?;
        Ok(if condition.negated { !lit } else { lit })
    }

    fn helper(&mut self, node: &Arc<Node>, link: Link) -> Result<Lit, Error> {
        if let Some(&lit) = self.helpers.get(&(Arc::as_ptr(node), link)) {
            return Ok(lit);
        }
        let direct = if link == Link::Equivalent { self.direct_literal(node)? } else { None };
        let lit = direct.unwrap_or_else(|| self.builder.engine.new_literal());
        match link {
            Link::Implies(truth) => self.impose_node(node, truth, lit)?,
            Link::Equivalent if direct.is_none() => {
                self.impose_node(node, true, lit)?;
                self.impose_node(node, false, !lit)?;
            }
            Link::Equivalent => {}
        }
        self.helpers.insert((Arc::as_ptr(node), link), lit);
        Ok(lit)
    }
}
