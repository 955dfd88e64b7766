//! How the relaxation speaks to the engine. A lemma is a sum of rows, and so an ordinary linear
//! constraint. To propagate it once gives a bound on the cost, reduced-cost fixing or a conflict.

use std::ops::Range;

use super::exact::WideSum;
use crate::engine::{Engine, Fallible, Handle, Past, Propagate, Reversible, Store};
use crate::literal::{Lit, LowerBounds, Signed, View};

/// A term that was above its least value at the root.
struct Premise {
    bound: Lit,
    /// What it adds to the sum by that.
    gain: i128,
}

/// What a reason needs of a lemma, for one bound that came from it.
struct Inference {
    /// In rising order of gain.
    premises: Range<usize>,
    /// The term that was bounded, and its least value then. For a conflict it weighs nothing.
    coefficient: i128,
    least: i64,
    /// How far the sum was below zero.
    slack: i128,
}

pub struct Lemmas {
    /// A sum that is at most zero in every solution.
    pending: WideSum,
    /// Two stacks, of which the trail still has the first `live` inferences.
    premises: Vec<Premise>,
    inferences: Vec<Inference>,
    live: Reversible,
}

impl Lemmas {
    pub fn attach(engine: &mut Engine) -> Handle<Lemmas> {
        let live = engine.store.reversibles.add(0);
        let lemmas =
            Lemmas { pending: WideSum::default(), premises: vec![], inferences: vec![], live };
        engine.add_sleeper(lemmas)
    }

    pub fn submit(&mut self, lemma: WideSum) {
        self.pending = lemma;
    }

    fn note_premises(&mut self, store: &Store, lemma: &WideSum) -> Range<usize> {
        let live = if store.level() == 0 { 0 } else { store.reversibles.get(self.live) };
        self.inferences.truncate(live as usize);
        let start = self.inferences.last().map_or(0, |last| last.premises.end);
        self.premises.truncate(start);
        for &(a, x) in &lemma.terms {
            let rise = store.lower(x) - store.root().lower(x);
            if rise > 0 {
                let bound = store.min_lit(x.into());
                self.premises.push(Premise { bound, gain: a * i128::from(rise) });
            }
        }
        self.premises[start..].sort_unstable_by_key(|premise| premise.gain);
        start..self.premises.len()
    }

    fn infer(&mut self, store: &mut Store, lit: Lit, inference: Inference) -> Fallible {
        let hint = self.inferences.len() as u32;
        self.inferences.push(inference);
        if store.level() > 0 {
            store.reversibles.replace(self.live, self.inferences.len() as i64);
        }
        store.infer_lazily(lit, hint)
    }
}

impl Propagate for Lemmas {
    fn propagate(&mut self, store: &mut Store) -> Fallible {
        let lemma = std::mem::take(&mut self.pending);
        store.work += 2 * lemma.terms.len() as u64;
        let slack = -lemma.min(store);
        if slack < 0 {
            let premises = self.note_premises(store, &lemma);
            let conflict = Inference { premises, coefficient: 0, least: 0, slack };
            return self.infer(store, Lit::FALSE, conflict);
        }
        let is_too_wide = |&&(a, x): &&(i128, Signed)| a * i128::from(store.width(x)) > slack;
        let too_wide = Vec::from_iter(lemma.terms.iter().filter(is_too_wide));
        if too_wide.is_empty() {
            return Ok(());
        }
        let premises = self.note_premises(store, &lemma);
        for &(coefficient, x) in too_wide {
            let least = store.lower(x);
            let room = if coefficient > slack { 0 } else { (slack / coefficient) as i64 };
            let inference = Inference { premises: premises.clone(), coefficient, least, slack };
            self.infer(store, View::from(x).at_most(least + room), inference)?;
        }
        Ok(())
    }

    /// Leaves out the smallest premises, for as long as the negation of `lit` breaks the sum.
    fn explain(&self, _: Past, lit: Lit, hint: u32, why: &mut Vec<Lit>) {
        let Inference { ref premises, coefficient, least, slack } = self.inferences[hint as usize];
        let supposed = !lit;
        let mut excess = coefficient * i128::from(supposed.bound() - least) - slack - 1;
        for premise in &self.premises[premises.clone()] {
            if premise.bound.signed() == supposed.signed() {
                continue;
            }
            if premise.gain <= excess {
                excess -= premise.gain;
            } else {
                why.push(premise.bound);
            }
        }
    }
}

#[test]
fn each_reason_implies_its_inference() {
    use crate::engine::Interrupt;

    const VARIABLES: u32 = 4;
    let points = || (0..4_i64.pow(VARIABLES)).map(|n| [0, n % 4, n / 4 % 4, n / 16 % 4, n / 64]);
    let mut reasons = 0;
    for seed in crate::seeds(300) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut engine = Engine::new(true, Interrupt::default());
        let views = Vec::from_iter((0..VARIABLES).map(|_| engine.new_variable(0, 3)));
        let lemmas = Lemmas::attach(&mut engine);
        engine.propagate().unwrap();
        // Several lemmas on several levels share the stacks.
        let mut claims = vec![];
        for _ in 0..6 {
            let mut side = |view: &View| if rng.bool() { view.signed } else { -view.signed };
            let sides = Vec::from_iter(views.iter().map(&mut side));
            let start = engine.store.changes();
            engine.store.push_level();
            _ = engine.store.decide(sides[0].at_least(engine.store.lower(sides[0]) + 1));
            let terms = sides.iter().map(|&x| (rng.i128(1..9) << 70, x)).collect();
            let mut lemma = WideSum { terms, constant: 0 };
            lemma.constant = -lemma.min(&engine.store) - (rng.i128(-3..20) << 70);
            engine.wake(&lemmas).submit(lemma.clone());
            let has_failed = engine.propagate().is_err();
            let inferred = (start..).zip(engine.store.changes_since(start)).skip(1);
            claims.extend(inferred.map(|(position, &change)| (position, change, lemma.clone())));

            let mut check = |lemma: &WideSum, nogood: Vec<Lit>| {
                let term = |point: [i64; 5], (a, x): (i128, Signed)| {
                    a * i128::from(x.orient(point[x.var()]))
                };
                for point in
                    points().filter(|p| nogood.iter().all(|lit| lit.holds_at(p[lit.var()])))
                {
                    let total: i128 = lemma.terms.iter().map(|&own| term(point, own)).sum();
                    assert!(total + lemma.constant > 0, "{nogood:?} at {point:?}, seed {seed}");
                }
                reasons += 1;
            };
            for (position, change, lemma) in &claims {
                let mut nogood = vec![!change.lit];
                engine.explain(change.lit, change.reason, *position, &mut nogood);
                check(lemma, nogood);
            }
            if has_failed {
                let mut nogood = vec![];
                engine.explain_failure(&mut nogood);
                check(&lemma, nogood);
                engine.backtrack(engine.store.level() / 2);
                claims.retain(|(position, ..)| *position < engine.store.changes());
            }
        }
    }
    assert!(reasons > 1000);
}
