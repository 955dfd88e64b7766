//! The flat model as a network: each variable is either free, or worked out by one constraint from
//! variables before it.

use crate::literal::{Lit, LowerBounds, Signed, View};
use crate::model::{Comparison, Constraint, Flat, Global, Guard, Kind, Origin, Sum};
use crate::search::lists::Lists;

/// An `all_different` counts the takers of each value if it has no more values for each item.
const MAX_COUNTS_PER_ITEM: i128 = 16;

/// What a variable adds to the level of a constraint.
#[derive(Clone, Copy)]
pub enum Effect {
    /// Its value times this.
    Term(i64),
    /// One, if this is true.
    Literal(Lit),
    /// One for each other item with the same value. The view gives a place among the counts.
    Taker(View),
    /// Nothing: the constraint reads it afresh.
    None,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub row: u32,
    pub effect: Effect,
}

pub struct Network {
    /// Its first constraints are the definitions, in an order in which to work them out. Its last
    /// limits the cost.
    pub flat: Flat,
    /// The variable of each definition. In an equation, it has this sign.
    pub outputs: Vec<Signed>,
    /// Both by variable. A definition does not mention its own.
    pub definitions: Vec<Option<u32>>,
    pub mentions: Lists<Mention>,
    /// By constraint, if it counts takers: what to add to a value for its place among the counts.
    pub count_offsets: Vec<Option<i64>>,
    pub counts: usize,
}

impl Network {
    pub fn new(mut flat: Flat) -> Self {
        let mut slots = Vec::from_iter(std::mem::take(&mut flat.constraints).into_iter().map(Some));
        let definers = definers(&slots, &flat);
        let mut outputs = vec![];
        let mut definitions = vec![None; definers.len()];
        for (row, Definer { place, output }) in (0..).zip(in_order(&definers, &slots)) {
            let var = output.var();
            flat.constraints.extend(slots[place].take());
            outputs.push(output);
            definitions[var] = Some(row);
        }
        flat.constraints.extend(slots.into_iter().flatten());
        let most = flat.bounds.max(flat.cost) as i64;
        let excess = Sum::new([(1, flat.cost)], -most).expect("the cost is in range");
        let limit = Kind::Linear(excess, Comparison::AtMost);
        flat.constraints.push(Constraint::implied(Lit::TRUE, limit, Origin::Objective));

        let mut network = Network {
            flat,
            outputs,
            definitions,
            mentions: Lists::new(),
            count_offsets: vec![],
            counts: 0,
        };
        network.note_mentions();
        network
    }

    fn note_mentions(&mut self) {
        let bounds = &self.flat.bounds;
        let mut mentions = vec![];
        for (row, Constraint { kind, guard, .. }) in (0..).zip(&self.flat.constraints) {
            let mut add = |var: usize, effect| {
                if var != 0 && self.definitions[var] != Some(row) {
                    mentions.push((var as u32, Mention { row, effect }));
                }
            };
            add(guard.lit().var(), Effect::None);
            let mut count_offset = None;
            match kind {
                Kind::Clause(lits) => lits.iter().for_each(|&l| add(l.var(), Effect::Literal(l))),
                Kind::Linear(sum, _) => {
                    sum.terms.iter().for_each(|&(a, x)| add(x.var(), Effect::Term(x.orient(a))));
                }
                Kind::Global(Global::AllDifferent, items)
                    if let Some(min) = items.iter().map(|&item| bounds.min(item)).min()
                        && let Some(max) = items.iter().map(|&item| bounds.max(item)).max()
                        && max - min < MAX_COUNTS_PER_ITEM * items.len() as i128 =>
                {
                    let offset = *count_offset.insert(self.counts as i64 - min as i64);
                    for &item in items {
                        let effect = Effect::Taker(item + offset);
                        mentions.push((item.var() as u32, Mention { row, effect }));
                    }
                    self.counts += (max - min) as usize + 1;
                }
                _ => kind.variables().for_each(|var| add(var, Effect::None)),
            }
            self.count_offsets.push(count_offset);
        }
        self.mentions = Lists::grouped(bounds.variables(), &mentions);
    }
}

/// The place of a constraint that could work out a variable.
#[derive(Clone, Copy)]
struct Definer {
    place: usize,
    output: Signed,
}

/// By variable.
fn definers(slots: &[Option<Constraint>], flat: &Flat) -> Vec<Option<Definer>> {
    let bounds = &flat.bounds;
    let mut definers = vec![None; bounds.variables()];
    let constraints = || slots.iter().flatten().enumerate();
    for (place, Constraint { kind, guard, .. }) in constraints() {
        let (output, mentions) = match (kind, *guard) {
            (Kind::Function { result, .. }, _) => (result.signed, 1),
            (_, Guard::Iff(lit)) if bounds.indicator(lit).is_some() => (lit.signed(), 0),
            _ => continue,
        };
        let is_input = kind.variables().filter(|&var| var == output.var()).count() > mentions
            || mentions == 1 && guard.lit().var() == output.var();
        if bounds.width(output) > 0 && !is_input {
            definers[output.var()].get_or_insert(Definer { place, output });
        }
    }
    for (place, constraint) in constraints() {
        if let Kind::Linear(sum, Comparison::Equal) = &constraint.kind
            && constraint.guard == Guard::If(Lit::TRUE)
        {
            // The total is taken to be the cost, or else the widest term.
            let open = sum
                .terms
                .iter()
                .filter(|&&(a, x)| a == 1 && bounds.width(x) > 1 && definers[x.var()].is_none());
            let total = open.max_by_key(|(_, x)| (x.var() == flat.cost.var(), bounds.width(*x)));
            if let Some(&(_, output)) = total {
                definers[output.var()] = Some(Definer { place, output });
            }
        }
    }
    definers
}

/// Each comes after those of its inputs. One that would close a circle is left out.
fn in_order(definers: &[Option<Definer>], slots: &[Option<Constraint>]) -> Vec<Definer> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut states = vec![State::New; definers.len()];
    let mut order = vec![];
    let mut stack = Vec::from_iter((0..definers.len()).rev());
    while let Some(&var) = stack.last() {
        let definition = definers[var].and_then(|definer| slots[definer.place].as_ref());
        let inputs =
            || definition.into_iter().flat_map(Constraint::variables).filter(|&v| v != var);
        if states[var] == State::New
            && definition.is_some()
            && inputs().all(|input| states[input] != State::Open)
        {
            stack.extend(inputs().filter(|&input| states[input] == State::New));
            states[var] = State::Open;
            continue;
        }
        if std::mem::replace(&mut states[var], State::Done) == State::Open {
            order.extend(definers[var]);
        }
        stack.pop();
    }
    order
}
