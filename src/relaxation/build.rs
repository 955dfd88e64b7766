//! Makes the relaxation of a model that an engine has loaded.

use super::cuts::Circuit;
use super::encoding::{Encoder, terms_of};
use super::exact::Accumulator;
use super::lemma::Lemmas;
use super::program::Program;
use super::row::{Point, Row};
use super::scaling::Scaling;
use super::{Relaxation, State, definitions, differences};
use crate::engine::{Halt, Limit, Store};
use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::Sum;
use crate::propagators::{Builder, Loaded, Record, Thresholds};

/// Constraints give no more rows once these have this many entries.
const MAX_ENTRIES: usize = 4_000_000;
const CONSTRAINTS_BETWEEN_POLLS: usize = 8;
const WORK_PER_ENTRY: usize = 20;

/// The model in linear terms.
#[derive(Default)]
struct Linearised {
    rows: Vec<Row>,
    circuits: Vec<Circuit>,
    /// It equals the cost in every solution.
    objective: Sum,
}

impl Relaxation {
    /// Adds Booleans to the engine where rows need them.
    pub fn new(loaded: &mut Loaded, record: Record) -> Result<Self, Limit> {
        // Tighter bounds give stronger rows. If there is no solution, the engine remembers that.
        let is_feasible = Halt::survived(loaded.engine.propagate())?;
        let Linearised { mut rows, circuits, objective } =
            if is_feasible { linearise(loaded, record)? } else { Linearised::default() };
        let lemmas = Lemmas::attach(&mut loaded.engine);
        let (cost, store) = (loaded.cost, &loaded.engine.store);
        let variables = store.variables();
        let objective = definitions::substitute(&mut rows, objective, cost.var(), variables, store);

        let sums = rows.iter().map(|row| &row.sum).chain(circuits.iter().flat_map(Circuit::arcs));
        let columns = open_variables(sums.chain([&objective]), store);
        let scaling = Scaling::new(&rows, &objective, variables, store);
        let mut program = Program::new(objective, scaling);
        program.rebuild(columns, store, |_, _| false);
        rows.extract_if(.., |row| row.is_equation).for_each(|row| program.add(row, store, 0));
        Ok(Relaxation {
            program,
            waiting: rows,
            circuits,
            cost,
            state: State::Unsolved { slices: 0 },
            point: Point((0..variables).map(|var| store.min(View::of(var)) as f64).collect()),
            clock: 0,
            saved_basis: vec![],
            accumulator: Accumulator::new(variables),
            lemmas,
        })
    }
}

fn linearise(loaded: &mut Loaded, record: Record) -> Result<Linearised, Limit> {
    let interrupt = loaded.engine.interrupt.clone();
    let mut builder = Builder::new(&mut loaded.engine, Thresholds::DEFAULT);
    builder.indicators = record.indicators;
    let mut encoder = Encoder::new(builder);
    let objective = encoder.spell(terms_of(&loaded.cost_terms));
    let objective = encoder.sum(objective).unwrap_or_else(|| loaded.cost_terms.clone());
    let mut circuits = vec![];
    for constraints in record.constraints.chunks(CONSTRAINTS_BETWEEN_POLLS) {
        interrupt.check()?;
        for (guard, kind) in constraints {
            if encoder.entries < MAX_ENTRIES {
                encoder.linearise(kind, *guard, &mut circuits);
            }
        }
    }
    for group in differences::groups(&record.constraints) {
        if encoder.entries < MAX_ENTRIES {
            encoder.all_different(&group, Lit::TRUE);
        }
    }
    let Encoder { rows, entries, .. } = encoder;
    loaded.engine.store.work += (WORK_PER_ENTRY * entries) as u64;
    Ok(Linearised { rows, circuits, objective })
}

/// Those that the sums mention, in order.
fn open_variables<'a>(sums: impl Iterator<Item = &'a Sum>, store: &Store) -> Vec<usize> {
    let mut is_used = vec![false; store.variables()];
    sums.flat_map(|sum| &sum.terms).for_each(|(_, x)| is_used[x.var()] = true);
    (0..is_used.len()).filter(|&var| is_used[var] && store.width(Signed::of(var)) > 0).collect()
}
