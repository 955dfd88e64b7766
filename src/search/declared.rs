//! Follows the branchings that a model declares.

use fastrand::Rng;

use crate::engine::{MAX_TRACKED_SPAN, Store};
use crate::literal::View;
use crate::model::{Branching, Pick, Select};

pub struct Declared {
    branchings: Vec<Branching<View>>,
    cursors: Vec<Cursor>,
    rng: Rng,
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
        Declared { branchings, cursors: vec![], rng: Rng::with_seed(seed) }
    }

    pub fn is_empty(&self) -> bool {
        self.branchings.is_empty()
    }

    /// To be called on a return to `level` that is not followed by a call to `decide`.
    pub fn forget_above(&mut self, level: usize) {
        while self.cursors.pop_if(|cursor| cursor.level > level).is_some() {}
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
        let ends = match pick {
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
