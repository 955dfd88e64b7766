//! Backtracking with forward checking, as a textbook has it (Haralick and Elliott, 1980). This file
//! is a whole solver, and uses nothing of the engine.
//!
//! A variable's values are numbered from 0. Give one variable a value. Remove from the others each
//! value that this rules out. If one has none left, undo that and try the next value. If there is
//! no next value, go back to the variable before.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

pub struct Problem {
    pub variables: Vec<Variable>,
    pub tests: Vec<Test>,
}

pub struct Variable {
    pub domain: FixedBitSet,
    /// Its constraints, of two kinds. The tests are places in `Problem::tests`.
    pub differences: Vec<Difference>,
    pub tests: Vec<usize>,
}

/// `other ≠ this variable + shift`. Two queens have three: a column and two diagonals.
#[derive(Clone, Copy)]
pub struct Difference {
    pub other: u32,
    pub shift: i32,
}

impl Difference {
    /// The other variable, and what it must not be. That may lie outside its domain.
    fn forbids(self, value: usize) -> (usize, usize) {
        (self.other as usize, value.wrapping_add_signed(self.shift as isize))
    }
}

/// Any other constraint.
pub struct Test {
    pub scope: Vec<usize>,
    pub holds: Box<Holds>,
}

/// It gets the values of all variables, and may count on those in its scope.
pub type Holds = dyn Fn(&[Option<usize>]) -> bool + Send + Sync;

/// What the search has just done.
#[derive(Clone, Copy)]
pub enum Step {
    /// The variable took the value, and every other still has one left.
    Assign { var: usize, value: usize },
    /// The variable took the value, and that left none to `emptied`.
    DeadEnd { var: usize, value: usize, emptied: usize },
    /// Without forward checking: the value broke a constraint with `other`, so it was not taken.
    Reject { var: usize, value: usize, other: usize },
    /// The assignment was taken back.
    Backtrack { var: usize, value: usize },
}

/// Makes the choices that the algorithm leaves open, and watches it.
pub trait Guide {
    /// Why the guide may end a search.
    type Stop;

    /// The next variable to assign, or `None` if this is a solution.
    fn choose(&mut self, search: &Search) -> Option<usize>;

    /// Puts its values, which are ascending, in the order in which to try them.
    fn order(&mut self, values: &mut [usize]);

    fn observe(&mut self, step: Step, search: &Search) -> Result<(), Self::Stop>;
}

/// A variable that is being tried, and how long the two stacks were before that.
#[derive(Clone, Copy)]
struct Choice {
    var: usize,
    untried: usize,
    trail: usize,
}

#[derive(Clone)]
pub struct Search {
    problem: Arc<Problem>,
    /// Without forward checking this is plain backtracking, which removes no values.
    checks_forward: bool,
    /// By variable: the values that it has left, their number, and the one that it has taken.
    pub domains: Vec<FixedBitSet>,
    pub sizes: Vec<usize>,
    pub values: Vec<Option<usize>>,
    /// Each variable and value that was removed, so that it can be put back.
    trail: Vec<(usize, usize)>,
    /// The choices from the first to the latest. A stack, unlike recursion, lets the search pause.
    path: Vec<Choice>,
    /// The values that those choices have yet to try. The next is on top.
    untried: Vec<usize>,
    /// Whether the assignments so far are consistent, and nothing below them has been tried.
    can_go_deeper: bool,
}

impl Search {
    pub fn new(problem: Arc<Problem>, checks_forward: bool) -> Self {
        let domains = Vec::from_iter(problem.variables.iter().map(|var| var.domain.clone()));
        let sizes = Vec::from_iter(domains.iter().map(|domain| domain.count_ones(..)));
        Search {
            problem,
            checks_forward,
            can_go_deeper: !sizes.contains(&0),
            values: vec![None; domains.len()],
            domains,
            sizes,
            trail: vec![],
            path: vec![],
            untried: vec![],
        }
    }

    /// Moves to the next solution, and returns false if there is none.
    pub fn advance<G: Guide>(&mut self, guide: &mut G) -> Result<bool, G::Stop> {
        let problem = self.problem.clone();
        loop {
            if std::mem::take(&mut self.can_go_deeper) {
                let Some(var) = guide.choose(self) else { return Ok(true) };
                let untried = self.untried.len();
                self.path.push(Choice { var, untried, trail: self.trail.len() });
                self.untried.extend(self.domains[var].ones());
                guide.order(&mut self.untried[untried..]);
                self.untried[untried..].reverse();
            }
            let Some(&choice) = self.path.last() else { return Ok(false) };
            if let Some(value) = self.take_back(choice) {
                guide.observe(Step::Backtrack { var: choice.var, value }, self)?;
            }
            if self.untried.len() == choice.untried {
                self.path.pop();
            } else if let Some(value) = self.untried.pop() {
                let step = self.assign(&problem, choice.var, value);
                self.can_go_deeper = matches!(step, Step::Assign { .. });
                guide.observe(step, self)?;
            }
        }
    }

    fn assign(&mut self, problem: &Problem, var: usize, value: usize) -> Step {
        self.values[var] = Some(value);
        if self.checks_forward {
            if let Err(emptied) = self.check_forward(problem, var, value) {
                return Step::DeadEnd { var, value, emptied };
            }
        } else if let Err(other) = self.check_backward(problem, var, value) {
            self.values[var] = None;
            return Step::Reject { var, value, other };
        }
        Step::Assign { var, value }
    }

    /// Compares a new assignment with the earlier ones. The error is one that it clashes with.
    fn check_backward(&self, problem: &Problem, var: usize, value: usize) -> Result<(), usize> {
        for difference in &problem.variables[var].differences {
            let (other, forbidden) = difference.forbids(value);
            if self.values[other] == Some(forbidden) {
                return Err(other);
            }
        }
        for &test in &problem.variables[var].tests {
            let Test { scope, holds } = &problem.tests[test];
            if scope.iter().all(|&other| self.values[other].is_some()) && !holds(&self.values) {
                return Err(scope.first().copied().unwrap_or(var));
            }
        }
        Ok(())
    }

    /// Removes what a new assignment rules out. The error is a variable with no value left.
    fn check_forward(&mut self, problem: &Problem, var: usize, value: usize) -> Result<(), usize> {
        for difference in &problem.variables[var].differences {
            let (other, forbidden) = difference.forbids(value);
            if self.values[other].is_none() && self.domains[other].contains(forbidden) {
                self.remove(other, forbidden)?;
            }
        }
        for &test in &problem.variables[var].tests {
            let Test { scope, holds } = &problem.tests[test];
            let mut open = scope.iter().filter(|&&other| self.values[other].is_none());
            // A test can judge values only once all but one of its variables have theirs.
            let (Some(&last), None) = (open.next(), open.next()) else { continue };
            for candidate in self.domains[last].clone().into_ones() {
                self.values[last] = Some(candidate);
                let is_allowed = holds(&self.values);
                self.values[last] = None;
                if !is_allowed {
                    self.remove(last, candidate)?;
                }
            }
        }
        Ok(())
    }

    fn remove(&mut self, var: usize, value: usize) -> Result<(), usize> {
        self.domains[var].remove(value);
        self.sizes[var] -= 1;
        self.trail.push((var, value));
        if self.sizes[var] == 0 { Err(var) } else { Ok(()) }
    }

    /// Undoes the assignment of a choice, if it has one, and returns its value.
    fn take_back(&mut self, choice: Choice) -> Option<usize> {
        let value = self.values[choice.var].take()?;
        for (var, removed) in self.trail.drain(choice.trail..) {
            self.domains[var].insert(removed);
            self.sizes[var] += 1;
        }
        Some(value)
    }

    /// The number of choices that are being tried.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// Gives up the latest choices, for as long as their variables are `unwanted`.
    pub fn abandon(&mut self, unwanted: impl Fn(usize) -> bool) {
        while let Some(choice) = self.path.pop_if(|choice| unwanted(choice.var)) {
            self.take_back(choice);
            self.untried.truncate(choice.untried);
        }
    }

    /// A search of just what lies below the present assignments, for another thread.
    pub fn subtree(&self) -> Search {
        Search { path: vec![], can_go_deeper: true, ..self.clone() }
    }
}
