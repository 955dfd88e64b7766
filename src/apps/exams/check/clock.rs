//! The checker's own account of when things start and end, from the tables' dates and lengths.

use std::ops::Range;

use crate::exams::problem::{Exam, Origin, Period, Problem, Student, USUAL_MINUTES};
use crate::exams::weights::Cost;

/// In minutes.
pub type Span = Range<i64>;

pub fn overlap(first: &Span, second: &Span) -> bool {
    first.start < second.end && second.start < first.end
}

/// 0 if the exam's length is not known.
pub fn minutes_allowed(student: &Student, exam: &Exam) -> i64 {
    // As near as a percentage such as 15 minutes in 45 can be stored.
    const ROUNDING: f64 = 1e-9;
    if exam.minutes == 0 {
        return 0;
    }
    let share = f64::from(exam.minutes) * student.extra_percent / 100.0;
    i64::from(exam.minutes) + (share - ROUNDING).ceil() as i64 + i64::from(student.extra_minutes)
}

pub struct Clock<'a> {
    periods: &'a [Period],
    /// By period: its own time, and that of the later period which is over first.
    pub spans: Vec<Span>,
    following: Vec<Option<Span>>,
}

impl<'a> Clock<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let periods = &problem.periods;
        let start = |place: usize| match periods[place].date.zip(periods[place].start) {
            Some((date, time)) if problem.origin == Origin::Tables => {
                (date.and_time(time) - chrono::NaiveDateTime::default()).num_minutes()
            }
            // Periods without times, and those of a benchmark, never overlap.
            _ => place as i64 * i64::from(u32::MAX),
        };
        let starts: Vec<i64> = (0..periods.len()).map(start).collect();
        let span = |(&start, period): (&i64, &Period)| match period.minutes {
            Some(minutes) => start..start + i64::from(minutes.max(1)),
            None => {
                let later = starts.iter().copied().filter(|&other| other > start);
                start..later.fold(start + i64::from(USUAL_MINUTES), i64::min)
            }
        };
        let spans: Vec<Span> = starts.iter().zip(periods).map(span).collect();
        let following = |own: &Span| {
            let later = spans.iter().filter(|other| other.start >= own.end);
            later.min_by_key(|other| other.end).cloned()
        };
        Clock { periods, following: spans.iter().map(following).collect(), spans }
    }

    /// One of 0 minutes takes the whole period.
    pub fn sitting(&self, period: usize, minutes: i64) -> Span {
        let Span { start, end } = self.spans[period];
        if minutes == 0 { start..end } else { start..start + minutes }
    }

    /// How close two sittings are that do not overlap.
    pub fn closeness(&self, early: usize, late: usize) -> Option<Cost> {
        let has_period_between =
            self.following[early].as_ref().is_some_and(|next| next.end <= self.spans[late].start);
        let day = self.periods[early].date;
        let later_day = self.periods[late].date;
        if day == later_day && !has_period_between {
            Some(Cost::BackToBack)
        } else if day? == later_day? {
            Some(Cost::TwoInADay)
        } else {
            (day?.succ_opt() == later_day).then_some(Cost::ConsecutiveDays)
        }
    }
}
