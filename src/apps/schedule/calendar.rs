//! When work can be done: weekly hours and downtime, unrolled into stretches of time.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use smallvec::SmallVec;

use super::clock::{DAY, WEEK};
use super::problem::Problem;

/// Weekly hours are unrolled this far, and a plan that has any must end by then.
const TEN_YEARS: i64 = 522 * WEEK;
const FOREVER: i64 = i64::MAX / 2;
/// Over all calendars: those of about 3,000 different teams with a lunch break.
const MAX_STRETCHES: usize = 16_000_000;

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
fn intersection(first: &[Stretch], second: &[Stretch]) -> Vec<Stretch> {
    let (mut common, mut a, mut b) = (vec![], 0, 0);
    while let (Some(ours), Some(theirs)) = (first.get(a), second.get(b)) {
        let (from, to) = (ours.0.max(theirs.0), ours.1.min(theirs.1));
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
fn complement(stretches: &[Stretch]) -> Vec<Stretch> {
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
    open: Vec<Stretch>,
    /// For each `1 << shift` units of time, the first stretch that is not over by then.
    index: Vec<u32>,
    shift: u32,
}

impl Calendar {
    fn new(open: Vec<Stretch>) -> Self {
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
        let (open, mut left) = (self.from(from), duration);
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

impl Problem {
    /// Derives the calendar of each resource and mode from the hours and downtime.
    pub fn unroll_calendars(&mut self) -> Result<()> {
        // After the resources' calendars stand that of tasks that need nothing, and that of waits.
        let own = self.resources.len();
        let mut closures = vec![vec![]; own];
        let mut holidays = vec![];
        for downtime in &self.downtimes {
            downtime.resource.map_or(&mut holidays, |r| &mut closures[r]).push(downtime.during);
        }
        closures.extend([vec![], vec![]]);
        let hours = self.resources.iter().map(|resource| &resource.hours);
        let hours = hours.chain([&self.hours, &self.wait_hours]).map(Option::as_deref);
        let has_hours = hours.clone().any(|own| own.is_some());
        let (mut calendars, mut stretches) = (vec![Calendar::always()], 0);
        let mut add = |calendars: &mut Vec<Calendar>, open: Vec<Stretch>| {
            stretches += open.len();
            ensure!(stretches <= MAX_STRETCHES, "too many teams have different working hours");
            calendars.push(Calendar::new(open));
            Ok(calendars.len() - 1)
        };
        let (mut places, mut known) = (vec![], HashMap::new());
        if holidays.is_empty() {
            known.insert((None, vec![]), 0);
        }
        for key in hours.zip(closures) {
            if !known.contains_key(&key) {
                let mut open = complement(&joined([&holidays[..], &key.1].concat()));
                if let Some(hours) = key.0 {
                    open = intersection(&open, &unrolled(hours, self.clock.into_week()));
                }
                known.insert(key.clone(), add(&mut calendars, open)?);
            }
            places.push(known[&key]);
        }
        let mut teams = HashMap::<SmallVec<usize, 4>, usize>::new();
        for mode in self.tasks.iter_mut().flat_map(|task| &mut task.modes) {
            let mut team: SmallVec<_, 4> =
                mode.demands.iter().map(|demand| places[demand.0]).collect();
            team.retain(|calendar| *calendar != 0);
            team.sort_unstable();
            team.dedup();
            mode.calendar = match (&team[..], teams.get(&team)) {
                _ if mode.duration == 0 => 0,
                _ if mode.demands.is_empty() => places[own],
                ([], _) => 0,
                ([only], _) | (_, Some(only)) => *only,
                _ => {
                    let meet = |open: Vec<_>, &c: &usize| intersection(&open, &calendars[c].open);
                    let open = team.iter().fold(vec![(0, FOREVER)], meet);
                    *teams.entry(team).or_insert(add(&mut calendars, open)?)
                }
            };
        }
        self.wait_calendar = places[own + 1];
        self.resources.iter_mut().zip(places).for_each(|(r, place)| r.calendar = place);
        self.calendars = calendars.into_iter().map(Into::into).collect();
        self.last_end = has_hours.then_some(TEN_YEARS);
        Ok(())
    }
}

fn unrolled(hours: &Hours, into_week: i64) -> Vec<Stretch> {
    let mondays = (-into_week..TEN_YEARS).step_by(WEEK as usize);
    let shifts = mondays.flat_map(|at| hours.shifts.iter().map(move |s| (at + s.0, at + s.1)));
    joined(shifts.chain([(TEN_YEARS, FOREVER)]).collect())
}
