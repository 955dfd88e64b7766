//! A flat model as the textbook solver's problem. That searches only the model's own variables, so
//! each test works out the helpers that it needs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::literal::{Lit, View};
use crate::model::{
    Comparison, Constraint, Error, Flat, Global, Guard, Helpers, Kind, Origin, Sum,
};
use crate::search::forward_checking::{Difference, Problem, Test, Variable};
use crate::search::job::Job;
use crate::search::options::Method;

/// The most bits in all domains together, and the most items in all constraints. It lets 2,000
/// queens in.
const MAX_SIZE: usize = 1 << 24;

pub struct Translation {
    pub problem: Arc<Problem>,
    /// By variable: what its value 0 stands for.
    pub least: Arc<[i64]>,
    /// A test allows only costs below this.
    pub cutoff: Arc<AtomicI64>,
    /// The variables that the cost depends on, in order.
    pub cost_scope: Vec<usize>,
}

/// The problem would pass `MAX_SIZE`.
struct TooLarge;

impl Translation {
    /// `None` unless the method is one of the textbook's, and there is a search that it can do.
    pub fn of(job: &Job) -> Result<Option<Self>, Error> {
        let method = job.options.method;
        if !matches!(method, Method::Backtrack | Method::Forward) || job.presolved.is_refuted {
            return Ok(None);
        }
        let flat = job.model.flatten(job.purpose)?;
        Ok(Translation::new(&flat, &job.presolved.flat, method == Method::Forward))
    }

    /// `flat` is as it was written, and `presolved` only gives bounds. `None` if it is too large.
    fn new(flat: &Flat, presolved: &Flat, checks_forward: bool) -> Option<Self> {
        let mut translator = Translator {
            flat,
            helpers: Helpers::of(flat),
            problem: Problem { variables: vec![], tests: vec![] },
            least: vec![],
            cost_scope: vec![],
            assigned: vec![None; flat.originals.len()],
            size: 0,
        };
        let cutoff = Arc::new(AtomicI64::new(i64::MAX));
        translator.add_variables(presolved).ok()?;
        translator.add_constraints().ok()?;
        translator.add_cutoff(&cutoff).ok()?;
        if !checks_forward {
            translator.check_against_single_values();
        }
        let Translator { problem, least, cost_scope, .. } = translator;
        Some(Translation { problem: Arc::new(problem), least: least.into(), cutoff, cost_scope })
    }
}

struct Translator<'a> {
    flat: &'a Flat,
    helpers: Helpers,
    /// Its variable `k` is variable `k + 1` of the flat model.
    problem: Problem,
    least: Vec<i64>,
    cost_scope: Vec<usize>,
    /// Where tests are tried before the search.
    assigned: Vec<Option<usize>>,
    size: usize,
}

impl Translator<'_> {
    fn grow(&mut self, size: usize) -> Result<(), TooLarge> {
        self.size = self.size.saturating_add(size);
        if self.size > MAX_SIZE { Err(TooLarge) } else { Ok(()) }
    }

    fn add_variables(&mut self, presolved: &Flat) -> Result<(), TooLarge> {
        for (var, &view) in (1..).zip(&presolved.originals) {
            let (min, max) = (presolved.bounds.min(view) as i64, presolved.bounds.max(view) as i64);
            let span = (max - min + 1) as usize;
            self.grow(span)?;
            let mut domain = FixedBitSet::with_capacity(span);
            match self.flat.bounds.listed(var) {
                Some(values) => {
                    let inside = values.iter().filter(|value| (min..=max).contains(value));
                    domain.extend(inside.map(|value| (value - min) as usize));
                }
                None => domain.insert_range(..),
            }
            self.least.push(min);
            self.problem.variables.push(Variable { domain, differences: vec![], tests: vec![] });
        }
        self.size = 0;
        Ok(())
    }

    fn add_constraints(&mut self) -> Result<(), TooLarge> {
        let flat = self.flat;
        for (place, constraint) in flat.constraints.iter().enumerate() {
            match (&constraint.kind, constraint.guard) {
                _ if self.helpers.is_definition(place) => {}
                (Kind::Global(Global::AllDifferent, args), Guard::If(Lit::TRUE)) => {
                    self.grow(args.len() * args.len().saturating_sub(1))?;
                    for (second, &right) in args.iter().enumerate() {
                        for &left in &args[..second] {
                            self.add_not_equal(left, right, constraint.origin)?;
                        }
                    }
                }
                (Kind::Linear(sum, Comparison::NotEqual), Guard::If(Lit::TRUE))
                    if let [(1, x), (1, y)] = sum.terms[..] =>
                {
                    let (x, y) = if x.is_negated() { (y, x) } else { (x, y) };
                    self.add_not_equal(
                        View::from(x) + sum.constant,
                        (-y).into(),
                        constraint.origin,
                    )?;
                }
                _ => self.add_constraint(constraint.clone())?,
            }
        }
        for variable in &mut self.problem.variables {
            variable.differences.sort_by_key(|difference| difference.other);
        }
        Ok(())
    }

    fn add_cutoff(&mut self, cutoff: &Arc<AtomicI64>) -> Result<(), TooLarge> {
        let flat = self.flat;
        if flat.cost.var() == 0 {
            return Ok(());
        }
        let cone = self.cone([flat.cost.var()])?;
        let cost = flat.cost.through(cone.local(flat.cost.var())).expect("it is only renumbered");
        let cutoff = cutoff.clone();
        let is_cheaper =
            move |values: &[i64]| cost.value_at(values[cost.var()]) < cutoff.load(Relaxed);
        let test = self.test(cone, is_cheaper);
        self.cost_scope = test.scope.clone();
        // The cutoff falls during the search, so any assignment is a time to look at it.
        let Problem { variables, tests } = &mut self.problem;
        variables.iter_mut().for_each(|variable| variable.tests.push(tests.len()));
        tests.push(test);
        Ok(())
    }

    fn add_not_equal(&mut self, left: View, right: View, origin: Origin) -> Result<(), TooLarge> {
        let is_plain = |view: View| view.is_shift() && (1..=self.least.len()).contains(&view.var());
        if !is_plain(left) || !is_plain(right) || left.var() == right.var() {
            let difference = Sum::new([(1, left), (-1, right)], 0).map_err(|_| TooLarge)?;
            let kind = Kind::Linear(difference, Comparison::NotEqual);
            return self.add_constraint(Constraint::implied(Lit::TRUE, kind, origin));
        }
        let (first, second) = (left.var() - 1, right.var() - 1);
        let distance = left.value_at(self.least[first]) - right.value_at(self.least[second]);
        // Domains that are further apart than they can be wide never meet.
        if distance.unsigned_abs() <= MAX_SIZE as u64 {
            let variables = &mut self.problem.variables;
            let shift = distance as i32;
            variables[first].differences.push(Difference { other: second as u32, shift });
            variables[second].differences.push(Difference { other: first as u32, shift: -shift });
        }
        Ok(())
    }

    fn add_constraint(&mut self, mut constraint: Constraint) -> Result<(), TooLarge> {
        let cone = self.cone(constraint.variables())?;
        constraint.substitute(|var| cone.local(var)).map_err(|_| TooLarge)?;
        let test = self.test(cone, move |values| constraint.holds(values));
        match test.scope[..] {
            [] | [_] => self.filter_now(&test),
            _ => self.push_test(test),
        }
        Ok(())
    }

    fn cone(&mut self, roots: impl IntoIterator<Item = usize>) -> Result<Cone, TooLarge> {
        let mut variables = BTreeSet::from([0]);
        let mut open = Vec::from_iter(roots);
        while let Some(var) = open.pop() {
            self.grow(1)?;
            if variables.insert(var)
                && let Some(place) = self.helpers.definition(var)
            {
                open.extend(self.flat.constraints[place].variables());
            }
        }
        let mut cone = Cone { variables: variables.into_iter().collect(), definitions: vec![] };
        for place in cone.variables.iter().filter_map(|&var| self.helpers.definition(var)) {
            let mut definition = self.flat.constraints[place].clone();
            definition.substitute(|var| cone.local(var)).map_err(|_| TooLarge)?;
            cone.definitions.push(definition);
        }
        Ok(cone)
    }

    /// `holds` gets the values of the cone's variables.
    fn test(&self, cone: Cone, holds: impl Fn(&[i64]) -> bool + Send + Sync + 'static) -> Test {
        let Cone { variables, definitions } = cone;
        let own = &variables[1..variables.len() - definitions.len()];
        let scope = Vec::from_iter(own.iter().map(|var| var - 1));
        let inputs = Vec::from_iter(scope.iter().map(|&var| (var, self.least[var])));
        let holds = move |assigned: &[Option<usize>]| {
            let mut values = SmallVec::<i64, 16>::from([0]);
            let value = |&(var, least): &(usize, i64)| least + assigned[var].unwrap_or(0) as i64;
            values.extend(inputs.iter().map(value));
            values.resize(values.len() + definitions.len(), 0);
            definitions.iter().all(|definition| definition.define(&mut values)) && holds(&values)
        };
        Test { scope, holds: Box::new(holds) }
    }

    fn push_test(&mut self, test: Test) {
        let Problem { variables, tests } = &mut self.problem;
        test.scope.iter().for_each(|&var| variables[var].tests.push(tests.len()));
        tests.push(test);
    }

    /// Applies a test on at most one variable before the search, which is node consistency.
    fn filter_now(&mut self, Test { scope, holds }: &Test) {
        let variables = &mut self.problem.variables;
        let Some(&var) = scope.first() else {
            if !holds(&[]) {
                let domain = FixedBitSet::new();
                variables.push(Variable { domain, differences: vec![], tests: vec![] });
            }
            return;
        };
        for value in variables[var].domain.clone().into_ones() {
            self.assigned[var] = Some(value);
            variables[var].domain.set(value, holds(&self.assigned));
        }
    }

    /// Lets plain backtracking take a variable with one value for assigned, before its turn comes.
    fn check_against_single_values(&mut self) {
        for single in 0..self.problem.variables.len() {
            let Variable { domain, differences, .. } = &self.problem.variables[single];
            let (Some(value), 1) = (domain.minimum(), domain.count_ones(..)) else { continue };
            for Difference { other, shift } in differences.clone() {
                let other = other as usize;
                let forbidden = value.checked_add_signed(shift as isize);
                let holds = Box::new(move |values: &[Option<usize>]| values[other] != forbidden);
                self.push_test(Test { scope: vec![other], holds });
            }
        }
    }
}

/// Some variables of the flat model with all that they depend on, numbered from 0.
struct Cone {
    /// In order: zero, some of the model's own, and then helpers.
    variables: Vec<usize>,
    /// One for each of those helpers.
    definitions: Vec<Constraint>,
}

impl Cone {
    fn local(&self, var: usize) -> View {
        View::of(self.variables.partition_point(|&other| other < var))
    }
}
