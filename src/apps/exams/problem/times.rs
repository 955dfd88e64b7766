//! When sittings start and end, in the form that the search and the model use.
//!
//! A moment is a time at which some period starts. Two sittings overlap just if one is still going
//! on when the other starts, so only moments matter.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Exam, Origin, Period, Problem, USUAL_MINUTES};
use crate::exams::weights::Cost;

/// Between the starts of periods that have no time. No exam is this long.
const UNTIMED_GAP: i64 = 1 << 32;

/// Where a period lies, in minutes on one axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub start: i64,
    pub moment: usize,
    /// Its length, or the usual one if it gives none.
    pub minutes: u32,
    /// The first time by which a whole period has passed since this one ended.
    next_end: i64,
}

/// How long the longest of some sittings lasts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    minutes: u32,
    /// Whether any of them has no length of its own.
    fills_period: bool,
}

/// So many of an exam's students are writing up to this length.
#[derive(Clone, Copy)]
pub struct Stage {
    pub length: Length,
    pub students: u32,
}

impl Length {
    /// 0 stands for a length that is not known.
    pub fn of(minutes: u32) -> Self {
        Length { minutes, fills_period: minutes == 0 }
    }

    pub fn max(self, other: Length) -> Self {
        Length {
            minutes: self.minutes.max(other.minutes),
            fills_period: self.fills_period || other.fills_period,
        }
    }

    #[inline]
    pub fn minutes_in(self, period: &Period) -> u32 {
        if self.fills_period { self.minutes.max(period.timing.minutes) } else { self.minutes }
    }

    /// Whether, if it starts with one period, it is over when another starts.
    #[inline]
    pub fn ends_before(self, own: &Period, other: &Period) -> bool {
        own.timing.start + i64::from(self.minutes_in(own)) <= other.timing.start
    }
}

impl Exam {
    /// Until its last student ends.
    pub fn length(&self) -> Length {
        Length::of(self.minutes_needed)
    }
}

impl Problem {
    /// Takes periods in order of time.
    pub fn set_periods(&mut self, mut periods: Vec<Period>) {
        // The benchmarks' periods never overlap, whatever their times say.
        let start = |(period, place): (&Period, i64)| match period.begins() {
            Some(at) if self.origin == Origin::Tables => at.and_utc().timestamp().div_euclid(60),
            _ => place * UNTIMED_GAP,
        };
        let starts: Vec<i64> = periods.iter().zip(0..).map(start).collect();
        self.moments = starts.clone();
        self.moments.dedup();
        for (period, start) in periods.iter_mut().zip(starts) {
            let moment = self.moments.partition_point(|&other| other < start);
            let gap = self.moments.get(moment + 1).map_or(UNTIMED_GAP, |next| next - start);
            let minutes = period.minutes.unwrap_or(gap.min(USUAL_MINUTES.into()) as u32).max(1);
            period.timing = Timing { start, moment, minutes, next_end: 0 };
        }
        let timings: Vec<Timing> = periods.iter().map(|period| period.timing).collect();
        let end = |timing: &Timing| timing.start + i64::from(timing.minutes);
        for Period { timing, .. } in &mut periods {
            let later = timings.iter().filter(|other| other.start >= end(timing));
            timing.next_end = later.map(end).min().unwrap_or(i64::MAX);
        }
        if self.origin == Origin::Tables {
            self.late_periods = periods.len() / 4;
        }
        self.periods = periods;
    }

    /// Those during something that starts with a period.
    pub fn moments_of(&self, period: usize, length: Length) -> Range<usize> {
        let period = &self.periods[period];
        let end = period.timing.start + i64::from(length.minutes_in(period));
        period.timing.moment..self.moments.partition_point(|&moment| moment < end)
    }

    /// Those during the period itself.
    fn moments_within(&self, period: usize) -> Range<usize> {
        self.moments_of(period, Length::of(0))
    }

    /// A room is closed for the whole time of each period in which it is unavailable.
    pub fn closed_moments(&self, room: usize) -> impl Iterator<Item = usize> {
        let periods = self.rooms[room].unavailable.iter();
        let known = periods.filter(|&&period| period < self.periods.len());
        known.flat_map(|&period| self.moments_within(period))
    }

    /// By period: the moments that an exam which fits it may take up.
    pub fn reaches(&self) -> Vec<Range<usize>> {
        let longest = self.exams.iter().map(Exam::length).fold(Length::of(0), Length::max);
        let reach = |period: usize| match self.periods[period].minutes {
            Some(_) => self.moments_within(period),
            None => self.moments_of(period, longest),
        };
        (0..self.periods.len()).map(reach).collect()
    }

    /// Whether exams in different periods can be going on at once.
    pub fn can_overlap(&self) -> bool {
        self.moments.len() < self.periods.len() || self.reaches().iter().any(|own| own.len() > 1)
    }

    /// For any other exam: how long this one keeps the students who take both.
    pub fn lengths_beside(&self, exam: usize) -> impl Fn(usize) -> Length + use<> {
        let exam = &self.exams[exam];
        let usual = exam.minutes;
        let mut longer = FxHashMap::<u32, u32>::default();
        for student in exam.students.iter().map(|&student| &self.students[student as usize]) {
            let minutes = student.minutes_for(exam);
            if minutes > usual {
                for &other in &student.exams {
                    let longest = longer.entry(other).or_default();
                    *longest = minutes.max(*longest);
                }
            }
        }
        move |other| Length::of(longer.get(&(other as u32)).copied().unwrap_or(usual))
    }

    /// How one group of an exam thins out: the shortest first. There is at least one.
    pub fn stages(&self, exam: usize, group: usize) -> Vec<Stage> {
        let exam = &self.exams[exam];
        let mut leaving = BTreeMap::from([(exam.minutes, 0)]);
        for student in exam.students.iter().map(|&student| &self.students[student as usize]) {
            if student.group == group {
                *leaving.entry(student.minutes_for(exam)).or_default() += 1;
            }
        }
        let mut students: u32 = leaving.values().sum();
        let mut stages = vec![];
        for (minutes, count) in leaving {
            stages.push(Stage { length: Length::of(minutes), students });
            students -= count;
        }
        stages
    }

    /// What it is for a student to have exams that do not clash in these two periods.
    pub(super) fn closeness(&self, first: usize, second: usize) -> Option<Cost> {
        let early = &self.periods[first.min(second)];
        let late = &self.periods[first.max(second)];
        let is_next = late.timing.start < early.timing.next_end;
        match early.date.zip(late.date).map(|(early, late)| (late - early).num_days()) {
            _ if early.timing.moment == late.timing.moment => None,
            None | Some(0) if is_next => Some(Cost::BackToBack),
            Some(0) => Some(Cost::TwoInADay),
            Some(1) => Some(Cost::ConsecutiveDays),
            _ => None,
        }
    }
}
