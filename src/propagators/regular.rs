//! An automaton accepts the arguments. It is unrolled into a graph with a layer for each argument
//! (Pesant, 2004), and clauses keep just the nodes, arcs and values that lie on a path through that
//! (Abío, Gange, Mayer-Eichberger and Stuckey, 2016).

use std::iter::zip;

use fixedbitset::FixedBitSet;

use super::Builder;
use crate::literal::{Lit, MAX_VALUE, MAX_VARIABLES, View};
use crate::model::{Automaton, Error};

/// A value that more arcs than this allow, and most of its layer's, seldom loses them all. It gets
/// no clause.
const MAX_COMMON_SUPPORTS: usize = 32;

/// All the values that lead from one state to another, by their places in the alphabet.
struct Arc {
    to: usize,
    letters: FixedBitSet,
}

struct Graph<'a> {
    automaton: &'a Automaton,
    alphabet: Vec<i64>,
    /// By state.
    arcs: Vec<Vec<Arc>>,
    /// By argument: the letters that it can be.
    domains: Vec<FixedBitSet>,
    /// Before each argument and after the last: the states that an accepted word can be in.
    layers: Vec<FixedBitSet>,
}

pub fn post(
    builder: &mut Builder,
    word: &[View],
    automaton: &Automaton,
    guard: Lit,
) -> Result<(), Error> {
    let graph = Graph::new(builder, word, automaton);
    if graph.layers[0].is_clear() {
        builder.engine.assert(!guard);
        return Ok(());
    }
    // Each state of a layer, with the literal that says that the path goes through it.
    let mut nodes = vec![(automaton.start, guard)];
    for (place, &letter) in word.iter().enumerate() {
        if builder.engine.store.variables() > MAX_VARIABLES {
            return Err(Error::TooLarge);
        }
        let mut arcs = vec![];
        let mut lits = vec![];
        for (state, node) in nodes {
            arcs.extend(graph.arcs_on_paths(place, state));
            leave(builder, node, arcs.len() - lits.len(), &mut lits);
        }
        graph.read(builder, (place, letter), &arcs, &lits, guard);
        nodes = arrive(builder, &arcs, &lits);
    }
    Ok(())
}

impl<'a> Graph<'a> {
    fn new(builder: &Builder, word: &[View], automaton: &'a Automaton) -> Self {
        let mut alphabet = Vec::from_iter(automaton.transitions().map(|(_, value, _)| value));
        alphabet.retain(|value| (-MAX_VALUE..=MAX_VALUE).contains(value));
        alphabet.sort_unstable();
        alphabet.dedup();
        let arcs_from = |state| {
            let mut steps = automaton.steps_from(state).to_vec();
            steps.sort_by_key(|&(_, to)| to);
            let arcs = steps.chunk_by(|a, b| a.1 == b.1).map(|steps| Arc {
                to: steps[0].1,
                letters: steps.iter().flat_map(|step| alphabet.binary_search(&step.0)).collect(),
            });
            arcs.collect()
        };
        let domain = |&view: &View| {
            let places = 0..alphabet.len();
            places.filter(|&place| builder.engine.store.contains(view, alphabet[place])).collect()
        };
        let mut graph = Graph {
            automaton,
            arcs: (0..automaton.states()).map(arcs_from).collect(),
            domains: word.iter().map(domain).collect(),
            layers: vec![FixedBitSet::with_capacity(automaton.states()); word.len() + 1],
            alphabet,
        };
        graph.find_paths();
        graph
    }

    /// Forwards to the states that can be reached, and back to keep those that lead to an end.
    fn find_paths(&mut self) {
        let Graph { automaton, .. } = *self;
        self.layers[0].extend(Some(automaton.start).filter(|&start| start < automaton.states()));
        for place in 0..self.domains.len() {
            let arcs = self.layers[place].ones().flat_map(|state| self.open_arcs(place, state));
            let reached = Vec::from_iter(arcs.map(|arc| arc.to));
            self.layers[place + 1].extend(reached);
        }
        for place in (0..self.layers.len()).rev() {
            let goes_on = |&state: &usize| match self.domains.get(place) {
                Some(_) => self.arcs_on_paths(place, state).next().is_some(),
                None => automaton.is_final(state),
            };
            let dead = Vec::from_iter(self.layers[place].ones().filter(|state| !goes_on(state)));
            dead.into_iter().for_each(|state| self.layers[place].remove(state));
        }
    }

    fn open_arcs(&self, place: usize, state: usize) -> impl Iterator<Item = &Arc> {
        self.arcs[state].iter().filter(move |arc| !arc.letters.is_disjoint(&self.domains[place]))
    }

    fn arcs_on_paths(&self, place: usize, state: usize) -> impl Iterator<Item = &Arc> {
        self.open_arcs(place, state).filter(move |arc| self.layers[place + 1][arc.to])
    }

    /// An arc needs one of its values, and a value one of its arcs.
    fn read(
        &self,
        builder: &mut Builder,
        (place, view): (usize, View),
        arcs: &[&Arc],
        lits: &[Lit],
        guard: Lit,
    ) {
        let mut letters = FixedBitSet::with_capacity(self.alphabet.len());
        arcs.iter().for_each(|arc| letters.union_with(&arc.letters));
        letters.intersect_with(&self.domains[place]);
        let count = letters.count_ones(..);
        builder.track_values(view, count);
        let mut equals = vec![Lit::FALSE; self.alphabet.len()];
        for letter in letters.ones() {
            equals[letter] = builder.equals(view, self.alphabet[letter]);
        }
        builder.restrict(view, letters.ones().map(|letter| self.alphabet[letter]), guard);
        let engine = &mut *builder.engine;
        for (arc, &lit) in zip(arcs, lits) {
            if 2 * arc.letters.intersection_count(&letters) <= count {
                let own = arc.letters.intersection(&letters);
                engine.add_clause(own.map(|letter| equals[letter]).chain([!lit]));
            } else {
                let others = letters.difference(&arc.letters);
                others.for_each(|letter| engine.add_clause([!lit, !equals[letter]]));
            }
        }
        let most = MAX_COMMON_SUPPORTS.max(arcs.len() / 2);
        for letter in letters.ones() {
            let supports = zip(arcs, lits).filter(|(arc, _)| arc.letters.contains(letter));
            let supports = Vec::from_iter(supports.map(|(_, &lit)| lit).take(most + 1));
            if supports.len() <= most {
                engine.add_clause(supports.into_iter().chain([!equals[letter], !guard]));
            }
        }
    }
}

/// Adds a literal for each of a node's arcs. The path is at a node just if it leaves by one.
fn leave(builder: &mut Builder, node: Lit, arcs: usize, lits: &mut Vec<Lit>) {
    if arcs == 1 {
        return lits.push(node);
    }
    let first = lits.len();
    lits.extend((0..arcs).map(|_| builder.engine.new_literal()));
    make_any(builder, node, &lits[first..]);
}

/// The nodes of the next layer.
fn arrive(builder: &mut Builder, arcs: &[&Arc], lits: &[Lit]) -> Vec<(usize, Lit)> {
    let mut entries = Vec::from_iter(zip(arcs, lits).map(|(arc, &lit)| (arc.to, lit)));
    entries.sort_by_key(|&(state, _)| state);
    let node = |entries: &[(usize, Lit)]| {
        if let [only] = *entries {
            return only;
        }
        let node = builder.engine.new_literal();
        make_any(builder, node, &Vec::from_iter(entries.iter().map(|&(_, lit)| lit)));
        (entries[0].0, node)
    };
    entries.chunk_by(|a, b| a.0 == b.0).map(node).collect()
}

fn make_any(builder: &mut Builder, any: Lit, lits: &[Lit]) {
    lits.iter().for_each(|&lit| builder.engine.add_clause([!lit, any]));
    builder.engine.add_clause(lits.iter().copied().chain([!any]));
}

#[test]
fn agrees_with_brute_force() {
    // The sum so far must stay from 0 to 4, and be even at the end.
    let build = |items| {
        let next = |sum: usize, value: i64| sum.checked_add_signed(value as isize);
        crate::regular(items, &Automaton::new(5, -2..=3, next).starting_in(1).ending_in([0, 2, 4]))
    };
    crate::harness::check_constraint(build, |values| {
        let sum = |length: usize| 1 + values[..length].iter().sum::<i64>();
        values.iter().all(|value| (-2..=3).contains(value))
            && (0..=values.len()).all(|length| (0..=4).contains(&sum(length)))
            && sum(values.len()) % 2 == 0
    });
}

#[test]
fn agrees_with_brute_force_where_values_share_an_arc() {
    let build = |items| {
        let next = |zeros, value| Some(if value == 0 { zeros + 1 } else { 0 });
        crate::regular(items, &Automaton::new(2, [-3, -1, 0, 1, 2, 4], next))
    };
    crate::harness::check_constraint(build, |values| {
        values.iter().all(|value| [-3, -1, 0, 1, 2, 4].contains(value))
            && values.windows(2).all(|pair| pair != [0, 0])
    });
}
