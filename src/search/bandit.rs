//! Chooses among ways to do a thing, by how often each has lately succeeded for its work.

use fastrand::Rng;

/// What is left of the record after each further try.
const MEMORY: f64 = 0.998;
/// Each arm starts with this many successes at the average price, so none is ever given up.
const PRIOR_SUCCESSES: f64 = 0.5;

struct Arm<T> {
    choice: T,
    successes: f64,
    work: f64,
}

pub struct Bandit<T> {
    arms: Vec<Arm<T>>,
    chosen: usize,
}

impl<T: Copy> Bandit<T> {
    pub fn new(choices: impl IntoIterator<Item = T>) -> Self {
        let arms = choices.into_iter().map(|choice| Arm { choice, successes: 0.0, work: 0.0 });
        Bandit { arms: arms.collect(), chosen: 0 }
    }

    /// Draws an arm, with a chance in proportion to its rate of success.
    pub fn choose(&mut self, rng: &mut Rng) -> T {
        let total = |of: fn(&Arm<T>) -> f64| 1.0 + self.arms.iter().map(of).sum::<f64>();
        let price = total(|arm| arm.work) / total(|arm| arm.successes);
        let rate =
            |arm: &Arm<T>| (arm.successes + PRIOR_SUCCESSES) / (arm.work + PRIOR_SUCCESSES * price);
        let mut ticket = rng.f64() * self.arms.iter().map(rate).sum::<f64>();
        let wins = |arm: &Arm<T>| {
            ticket -= rate(arm);
            ticket <= 0.0
        };
        self.chosen = self.arms.iter().position(wins).unwrap_or(0);
        self.arms[self.chosen].choice
    }

    /// Takes the result of the last choice.
    pub fn record(&mut self, successes: f64, work: u64) {
        for arm in &mut self.arms {
            arm.successes *= MEMORY;
            arm.work *= MEMORY;
        }
        self.arms[self.chosen].successes += successes;
        self.arms[self.chosen].work += work as f64;
    }
}

#[test]
fn favours_what_pays_and_drops_nothing() {
    let mut bandit = Bandit::new([0, 1]);
    let mut rng = Rng::with_seed(1);
    let mut tries = [0; 2];
    for _ in 0..2000 {
        let arm = bandit.choose(&mut rng);
        tries[arm] += 1;
        bandit.record(if arm == 1 && rng.f64() < 0.1 { 1.0 } else { 0.0 }, 100);
    }
    assert!(tries[0] > 20 && tries[1] > 4 * tries[0], "{tries:?}");
}
