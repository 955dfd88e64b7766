//! When work can be done: weekly hours and downtime, unrolled into stretches of time.

use super::clock::{DAY, WEEK};

pub const FOREVER: i64 = i64::MAX / 2;

/// From a time up to, but not including, another.
pub type Stretch = (i64, i64);

/// Working hours that repeat every week.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hours {
    pub words: String,
    /// In minutes from Monday at midnight, in order, and within one week.
    pub shifts: Vec<Stretch>,
}

/// What two lists of stretches have in common. Both are in order.
pub fn intersection(first: &[Stretch], second: &[Stretch]) -> Vec<Stretch> {
    let mut common = vec![];
    let mut a = 0;
    let mut b = 0;
    while let (Some(ours), Some(theirs)) = (first.get(a), second.get(b)) {
        let from = ours.0.max(theirs.0);
        let to = ours.1.min(theirs.1);
        common.extend((from < to).then_some((from, to)));
        *(if ours.1 < theirs.1 { &mut a } else { &mut b }) += 1;
    }
    common
}

/// Sorts stretches, and joins those that touch.
pub fn joined(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    stretches.sort();
    stretches.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1;
        kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
        touches
    });
    stretches
}

/// The times from 0 on that are in none of the stretches, which are in order.
pub fn complement(stretches: &[Stretch]) -> Vec<Stretch> {
    let starts = [0].into_iter().chain(stretches.iter().map(|stretch| stretch.1.max(0)));
    let ends = stretches.iter().map(|stretch| stretch.0).chain([FOREVER]);
    starts.zip(ends).filter(|(from, to)| from < to).collect()
}

impl Hours {
    /// The minutes of the most usual working day, and of a week.
    pub fn day_and_week(&self) -> (i64, i64) {
        let minutes = |day: i64| -> i64 {
            let shifts = intersection(&self.shifts, &[(day * DAY, (day + 1) * DAY)]);
            shifts.iter().map(|shift| shift.1 - shift.0).sum()
        };
        let days: Vec<i64> = (0..7).map(minutes).filter(|&minutes| minutes > 0).collect();
        let usual = days.iter().max_by_key(|&day| (days.iter().filter(|&d| d == day).count(), day));
        usual.map_or((DAY, WEEK), |&usual| (usual, days.iter().sum()))
    }
}

#[derive(Clone, Debug)]
pub struct Calendar {
    /// In order, with gaps between them. The last has no end.
    pub open: Vec<Stretch>,
    /// For each `1 << shift` units of time, the first stretch that is not over by then.
    index: Vec<u32>,
    shift: u32,
}

impl Calendar {
    pub fn new(open: Vec<Stretch>) -> Self {
        let last = open[open.len() - 1].0;
        let shift = (last / open.len() as i64).max(1).ilog2();
        let place = |bucket: i64| open.partition_point(|s| s.1 <= bucket << shift) as u32;
        Calendar { index: (0..=last >> shift).map(place).collect(), open, shift }
    }

    pub fn always() -> Self {
        Calendar::new(vec![(0, FOREVER)])
    }

    /// From this time on, it is always open.
    pub fn last_change(&self) -> i64 {
        self.open[self.open.len() - 1].0
    }

    /// The stretches that are not over at `time`.
    #[inline]
    fn from(&self, time: i64) -> &[Stretch] {
        let bucket = ((time.max(0) >> self.shift) as usize).min(self.index.len() - 1);
        let mut place = self.index[bucket] as usize;
        while self.open[place].1 <= time {
            place += 1;
        }
        &self.open[place..]
    }

    /// The first start and end of some work, from a time on. Unless it `pauses`, it has no break.
    #[inline(always)]
    pub fn run(&self, from: i64, duration: i64, pauses: bool) -> Stretch {
        if duration == 0 {
            return (from, from);
        }
        let open = self.from(from);
        let mut left = duration;
        for &(opens, closes) in open {
            let begin = opens.max(from);
            if begin + left <= closes {
                return (if pauses { open[0].0.max(from) } else { begin }, begin + left);
            }
            left -= if pauses { closes - begin } else { 0 };
        }
        unreachable!("the last stretch has no end")
    }

    /// The first time that is at least so much work after another. Negative work leads back, at
    /// most to 0.
    pub fn shift(&self, from: i64, work: i64) -> i64 {
        if work >= 0 {
            return self.run(from, work, true).1;
        }
        let mut left = -work;
        let begun = &self.open[..self.open.partition_point(|stretch| stretch.0 < from)];
        for &(opens, closes) in begun.iter().rev() {
            let end = closes.min(from);
            if left < end - opens {
                return end - left;
            }
            left -= end - opens;
        }
        0
    }

    /// The working time within a stretch.
    pub fn within(&self, (from, to): Stretch) -> impl Iterator<Item = Stretch> {
        let open = self.from(from).iter().take_while(move |stretch| stretch.0 < to);
        open.map(move |stretch| (stretch.0.max(from), stretch.1.min(to)))
    }

    /// The breaks before a time.
    pub fn breaks(&self, to: i64) -> Vec<Stretch> {
        intersection(&complement(&Vec::from_iter(self.within((0, to)))), &[(0, to)])
    }
}
