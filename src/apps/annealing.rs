//! Simulated annealing: how far a run has come, how hot it is, and which moves it accepts. A
//! search supplies the moves, and a schedule of cooling.

use std::time::Instant;

/// How the temperature falls.
pub trait Cooling {
    /// The share of the time by which the moves may fall behind before the clock sets the pace.
    /// While they keep up, a run repeats itself exactly.
    const CLOCK_LAG: f64;

    /// Sets the temperature for a run of `length` moves, whose `progress` goes from 0 to 1.
    fn cool(&mut self, progress: f64, moves: u64, length: u64);

    fn temperature(&self) -> f64;
}

/// A run that lasts for some moves or until a deadline, whichever comes first.
#[derive(Clone)]
pub struct Annealing<C> {
    pub cooling: C,
    length: u64,
    started: Instant,
    deadline: Option<Instant>,
}

impl<C: Cooling> Annealing<C> {
    pub fn new(cooling: C, length: u64, deadline: Option<Instant>) -> Self {
        Annealing { cooling, length, started: Instant::now(), deadline }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// From the start of the run to its deadline.
    pub fn seconds(&self) -> f64 {
        let from_start = |end: Instant| end.saturating_duration_since(self.started).as_secs_f64();
        self.deadline.map_or(f64::INFINITY, from_start)
    }

    /// Begins another run.
    pub fn restart(&mut self, length: u64) {
        self.length = length;
        self.started = Instant::now();
    }

    /// Cools as far as these moves and the time have come. Returns that progress, which is `None`
    /// once the run is over.
    pub fn cool(&mut self, moves: u64) -> Option<f64> {
        let mut progress = if self.length == 0 { 1.0 } else { moves as f64 / self.length as f64 };
        if self.deadline.is_some() {
            let by_time = self.started.elapsed().as_secs_f64() / self.seconds();
            progress = progress.max(by_time - C::CLOCK_LAG);
        }
        self.cooling.cool(progress, moves, self.length);
        (progress < 1.0).then_some(progress)
    }

    /// The most that the next move may add to the cost. With an exponential `variate`, this is
    /// Metropolis's rule, but known before the move, which can so be given up early.
    #[inline(always)]
    pub fn allowance(&self, variate: f64) -> f64 {
        self.cooling.temperature() * variate
    }
}

/// Falls geometrically from `hottest` to `cool`, and in the last part of the run to `coldest`.
#[derive(Clone)]
pub struct Geometric {
    pub hottest: f64,
    pub cool: f64,
    pub coldest: f64,
    /// The progress at which it is `cool`.
    pub cool_at: f64,
    pub temperature: f64,
}

impl Cooling for Geometric {
    const CLOCK_LAG: f64 = 0.0;

    fn cool(&mut self, progress: f64, _: u64, _: u64) {
        let Geometric { hottest, cool, coldest, cool_at, temperature: _ } = *self;
        self.temperature = if progress < cool_at {
            hottest * (cool / hottest).powf(progress / cool_at)
        } else {
            cool * (coldest / cool).powf((progress - cool_at) / (1.0 - cool_at))
        };
    }

    #[inline(always)]
    fn temperature(&self) -> f64 {
        self.temperature
    }
}

/// The share of worsening moves that are accepted falls geometrically. The temperature follows it,
/// whatever the units of the cost.
pub struct Adaptive {
    /// How many things there are to move.
    size: usize,
    acceptance: f64,
    temperature: f64,
}

impl Adaptive {
    /// A longer run has time to recover from a hotter start. So the first share is this times the
    /// root of the moves for each thing, up to a limit.
    const FIRST_SHARE: f64 = 0.012;
    const MAX_FIRST_SHARE: f64 = 0.25;
    /// The last share, as a part of the first.
    const FALL: f64 = 0.02;
    /// However slowly a run starts, it is expected to make one in so many of its moves.
    const MAX_SHORTFALL: f64 = 100.0;
    /// How fast the temperature follows. It is faster where accepted moves are rare, down to
    /// `RARE`.
    const GAIN: f64 = 0.01;
    const RARE: f64 = 0.004;
    const COLDEST: f64 = 1e-9;
    const HOTTEST: f64 = 1e15;

    pub fn new(size: usize) -> Self {
        Adaptive { size, acceptance: 0.0, temperature: 1.0 }
    }

    /// Hears what became of a move that made things worse.
    #[inline]
    pub fn observe(&mut self, is_accepted: bool) {
        let miss = self.acceptance - f64::from(is_accepted);
        let rate = Self::GAIN / self.acceptance.max(Self::RARE).sqrt();
        self.temperature =
            (self.temperature * (1.0 + rate * miss)).clamp(Self::COLDEST, Self::HOTTEST);
    }
}

impl Cooling for Adaptive {
    const CLOCK_LAG: f64 = 0.02;

    fn cool(&mut self, progress: f64, moves: u64, length: u64) {
        let at_this_pace = moves as f64 / progress.max(f64::EPSILON);
        let expected = at_this_pace.max(length as f64 / Self::MAX_SHORTFALL);
        let first = Self::FIRST_SHARE * (expected / self.size as f64).sqrt();
        self.acceptance = first.min(Self::MAX_FIRST_SHARE) * Self::FALL.powf(progress);
    }

    #[inline(always)]
    fn temperature(&self) -> f64 {
        self.temperature
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_ends_with_its_moves_or_its_time() {
        let cooling =
            Geometric { hottest: 100.0, cool: 1.0, coldest: 0.25, cool_at: 0.5, temperature: 0.0 };
        let mut run = Annealing::new(cooling.clone(), 100, None);
        for (moves, temperature) in [(0, 100.0), (25, 10.0), (50, 1.0), (75, 0.5)] {
            assert_eq!(run.cool(moves), Some(moves as f64 / 100.0));
            assert!((run.allowance(1.0) - temperature).abs() < 1e-9);
        }
        assert_eq!(run.cool(100), None);
        let mut late = Annealing::new(cooling, 100, Some(Instant::now()));
        std::thread::sleep(std::time::Duration::from_millis(1));
        assert_eq!(late.cool(0), None);
    }

    #[test]
    fn an_adaptive_temperature_finds_its_share_in_any_units() {
        for worsening in [0.001, 1000.0] {
            let mut rng = fastrand::Rng::with_seed(0);
            let mut run = Annealing::new(Adaptive::new(1), 1_000_000, None);
            run.cool(1);
            let mut accept = || {
                let is_accepted = worsening <= run.allowance(-rng.f64().ln());
                run.cooling.observe(is_accepted);
                is_accepted
            };
            let accepted = (0..200_000)
                .map(|_| accept())
                .enumerate()
                .filter(|&(step, yes)| yes && step >= 100_000)
                .count();
            assert!((24_000..26_000).contains(&accepted), "{accepted}");
        }
    }
}
