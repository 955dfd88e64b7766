//! Which of the session's periods a row means. Students go by the date and time, so those count
//! for more than a period's name, which may since have been given to another day.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::entries::{Entry, Known};
use crate::exams::draft::Draft;
use crate::exams::problem::{Problem, When};
use crate::exams::read::columns::PERIOD;
use crate::io::table::key;

/// What a row's period name, date and start come to.
#[derive(Clone, Copy)]
pub struct Candidates {
    /// The period with its name.
    pub named: Option<usize>,
    /// One with its date and start, as far as it gives them: the named one if possible.
    pub timed: Option<usize>,
}

impl Candidates {
    pub fn is_contradictory(self) -> bool {
        self.named.is_some() && self.named != self.timed
    }
}

impl Known<'_> {
    pub fn candidates(&self, when: &When) -> Candidates {
        let periods = &self.problem.periods;
        let named = self.periods.get(&when.period);
        let is_then = |&period: &usize| {
            when.date.is_none_or(|date| periods[period].date == Some(date))
                && when.start.is_none_or(|start| periods[period].start == Some(start))
        };
        if when.date.is_none() || named.as_ref().is_some_and(is_then) {
            return Candidates { named, timed: named.filter(is_then) };
        }
        let then = Vec::from_iter((0..periods.len()).filter(is_then));
        let place_in_day = |period: usize| {
            periods[..period].iter().filter(|other| other.date == periods[period].date).count()
        };
        let timed = match then[..] {
            [only] => Some(only),
            // Of periods that start together, the longest is sure to hold the exam.
            _ if when.start.is_some() => {
                then.iter().rev().copied().max_by_key(|&own| periods[own].minutes)
            }
            // With no start, the second period of one day stands for the second of another.
            _ => named.and_then(|named| then.get(place_in_day(named)).copied()),
        };
        Candidates { named, timed }
    }

    /// A row that contradicts the periods is out of date, unless only half of it was edited. That
    /// is so if the file `is_edited`, or if other rows show what the name or the time stood for.
    pub fn refuse_half_edits(&self, entries: &[Entry], is_edited: bool) -> Result<()> {
        let mut seen = FxHashSet::default();
        let distinct = Vec::from_iter(entries.iter().filter(|entry| seen.insert(&entry.when)));
        let (suspects, sound): (Vec<&Entry>, Vec<&Entry>) =
            distinct.iter().partition(|entry| self.candidates(&entry.when).is_contradictory());
        let times =
            FxHashSet::from_iter(sound.iter().map(|entry| (entry.when.date, entry.when.start)));
        let names = FxHashSet::from_iter(sound.iter().map(|entry| key(&entry.when.period)));
        let is_half_edited = |entry: &&&Entry| {
            let When { period, date, start } = &entry.when;
            is_edited || times.contains(&(*date, *start)) || names.contains(&key(period))
        };
        let Some(Entry { row, exam, when, .. }) = suspects.iter().find(is_half_edited) else {
            return Ok(());
        };
        let cell = row.get(&PERIOD);
        let doubt = format!(
            "the date or start of {exam:.60} is not that of period {:.60}, and either may be an edit. Make them agree, or go by the dates and starts alone",
            when.period
        );
        Err(cell.ask(doubt, cell.place.map(|place| cell.table().ignore(place))))
    }

    /// Gives each exam whose time is gone the most alike of the periods that no exam had.
    pub fn find_stand_ins(&self, draft: &mut Draft) {
        let Problem { periods, .. } = self.problem;
        let taken =
            FxHashSet::from_iter(draft.exams.iter().flatten().filter_map(|saved| saved.period));
        for saved in draft.exams.iter_mut().flatten().filter(|saved| saved.period.is_none()) {
            let When { period: name, date, start } = &saved.when;
            let free = (0..periods.len()).filter(|period| !taken.contains(period));
            let named = self.periods.get(name).filter(|period| !taken.contains(period));
            let that_day = free.filter(|&period| date.is_some() && periods[period].date == *date);
            let distance = |&period: &usize| {
                let shift = periods[period].start.zip(*start).map(|(new, old)| (new - old).abs());
                (Some(period) != named, shift)
            };
            saved.stand_in = that_day.min_by_key(distance).or(named);
        }
    }
}
