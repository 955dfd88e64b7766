//! Follows the branchings that a model declares.

use fastrand::Rng;

use crate::engine::{MAX_TRACKED_SPAN, Store};
use crate::literal::{Lit, View};
use crate::model::{Branching, Pick, Select, Sum};

pub struct Declared {
    branchings: Vec<Branching<View>>,
    cursors: Vec<Cursor>,
    rng: Rng,
    /// The chance that a value is drawn at random instead.
    pub noise: f64,
    /// A value without a literal takes two decisions. This is the second, and its level.
    second_half: Option<(Lit, usize)>,
}

/// At this level, everything before this item of this branching was fixed.
#[derive(Clone, Copy, Default)]
struct Cursor {
    level: usize,
    stage: usize,
    first: usize,
}

/// An open variable, and the values that it should try first.
pub struct Suggestion {
    pub var: usize,
    pub low: i64,
    pub high: i64,
}

impl Declared {
    pub fn new(branchings: Vec<Branching<View>>, seed: u64) -> Self {
        Declared {
            branchings,
            cursors: vec![],
            rng: Rng::with_seed(seed),
            noise: 0.0,
            second_half: None,
        }
    }

    /// One that halves each term of a sum towards its least value. It is empty for a single term.
    pub fn greedy(sum: &Sum, seed: u64) -> Self {
        let items = sum.terms.iter().map(|&(_, term)| term.into()).collect();
        let branching = Branching { items, select: Select::InOrder, pick: Pick::Split };
        Declared::new(Vec::from_iter((sum.terms.len() > 1).then_some(branching)), seed)
    }

    /// Begins again, with the items of each branching in a random order.
    pub fn shuffle(&mut self) {
        self.cursors.clear();
        self.branchings.iter_mut().for_each(|branching| self.rng.shuffle(&mut branching.items));
    }

    pub fn is_empty(&self) -> bool {
        self.branchings.is_empty()
    }

    /// Those of each branching.
    pub fn variables(&self) -> Vec<Vec<usize>> {
        let of =
            |branching: &Branching<View>| branching.items.iter().map(|item| item.var()).collect();
        self.branchings.iter().map(of).collect()
    }

    /// To be called on a return to `level` that is not followed by a call to `decide`.
    pub fn forget_above(&mut self, level: usize) {
        while self.cursors.pop_if(|cursor| cursor.level > level).is_some() {}
    }

    /// Like `decide`, for a search whose decisions are literals.
    pub fn literal(&mut self, store: &mut Store, weight: impl Fn(usize) -> f64) -> Option<Lit> {
        if let Some((lit, level)) = self.second_half.take()
            && level == store.level()
            && !store.is_true(lit)
            && !store.is_false(lit)
        {
            return Some(lit);
        }
        let Suggestion { var, low, high } = self.decide(store, weight)?;
        let view = View::of(var);
        if high == store.max(view) {
            return Some(view.at_least(low));
        }
        if low > store.min(view) {
            if let Some(equal) = store.value_literal(view, low).filter(|&l| !store.is_false(l)) {
                return Some(equal);
            }
            self.second_half = Some((view.at_least(low), store.level() + 1));
        }
        Some(view.at_most(high))
    }

    /// `weight` counts a variable's failures.
    pub fn decide(
        &mut self,
        store: &mut Store,
        weight: impl Fn(usize) -> f64,
    ) -> Option<Suggestion> {
        self.forget_above(store.level());
        let Cursor { mut stage, mut first, .. } = self.cursors.last().copied().unwrap_or_default();
        while let Some(branching) = self.branchings.get(stage) {
            match branching.items.get(first) {
                Some(&view) if store.value(view).is_none() => break,
                Some(_) => first += 1,
                None => (stage, first) = (stage + 1, 0),
            }
        }
        self.cursors.pop_if(|cursor| cursor.level == store.level());
        self.cursors.push(Cursor { level: store.level(), stage, first });
        let Branching { items, select, pick } = self.branchings.get(stage)?;
        let items = &items[first..if *select == Select::InOrder { first + 1 } else { items.len() }];
        store.work += items.len() as u64;
        let mut key = |view: View| match select {
            Select::InOrder => 0,
            Select::FirstFail => store.size(view.var()) as i64,
            Select::AntiFirstFail => -(store.size(view.var()) as i64),
            Select::Smallest => store.min(view),
            Select::Largest => -store.max(view),
            Select::MaxRegret => {
                let unscaled = View::from(view.signed);
                let least = store.min(unscaled);
                (least - first_from(store, unscaled, least + 1)) * i64::from(view.scale)
            }
            // Positive floats are in the order of their bits.
            Select::DomWdeg => {
                (store.size(view.var()) as f64 / weight(view.var())).to_bits() as i64
            }
            Select::Random => self.rng.i64(..),
        };
        let open = items.iter().copied().filter(|&view| store.value(view).is_none());
        // Its scale and offset make no difference to which value is picked.
        let view = View::from(open.min_by_key(|&view| key(view))?.signed);
        let (min, max) = (store.min(view), store.max(view));
        let middle = min + (max - min) / 2;
        let only = |value| [value, value];
        let is_noisy = self.noise > 0.0 && self.rng.f64() < self.noise;
        let ends = match if is_noisy { &Pick::Random } else { pick } {
            Pick::Split => [min, middle],
            Pick::ReverseSplit => [middle + 1, max],
            Pick::Min => only(min),
            Pick::Max => only(max),
            Pick::Median if max - min < MAX_TRACKED_SPAN => {
                let size = store.values(view).count();
                only(store.values(view).nth((size - usize::from(!view.signed.is_negated())) / 2)?)
            }
            Pick::Median => only(first_from(store, view, middle)),
            Pick::Random => only(first_from(store, view, self.rng.i64(min..=max))),
        };
        let [from, to] = ends.map(|value| view.underlying(value));
        Some(Suggestion { var: view.var(), low: from.min(to), high: from.max(to) })
    }
}

/// The least value of a view from `from` on. In a wide domain it may be a hole.
fn first_from(store: &Store, view: View, from: i64) -> i64 {
    (from..=store.max(view))
        .take(MAX_TRACKED_SPAN as usize)
        .find(|&value| store.contains(view, value))
        .unwrap_or(from)
}
