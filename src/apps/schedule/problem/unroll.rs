//! Weekly hours and downtime become a calendar for each resource and team.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use smallvec::SmallVec;

use super::Problem;
use crate::schedule::calendar::{
    Calendar, FOREVER, Hours, Stretch, complement, intersection, joined,
};
use crate::schedule::clock::WEEK;

/// Weekly hours are unrolled this far, and a plan that has any must end by then.
const TEN_YEARS: i64 = 522 * WEEK;
/// Over all calendars: those of about 3,000 different teams with a lunch break.
const MAX_STRETCHES: usize = 16_000_000;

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
        let mut calendars = vec![Calendar::always()];
        let mut stretches = 0;
        let mut add = |calendars: &mut Vec<Calendar>, open: Vec<Stretch>| {
            stretches += open.len();
            ensure!(stretches <= MAX_STRETCHES, "too many teams have different working hours");
            calendars.push(Calendar::new(open));
            Ok(calendars.len() - 1)
        };
        let mut places = vec![];
        let mut known = HashMap::new();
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
