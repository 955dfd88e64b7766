//! What makes a timetable better or worse.

use clap::ValueEnum;

pub const MAX_WEIGHT: i64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Cost {
    /// A student has exams in two periods in a row, on one day
    BackToBack,
    /// A student has two exams on one day, with a period between
    TwoInADay,
    /// A student has three or more exams on one day
    ThreeInADay,
    /// A student has exams on two days in a row
    ConsecutiveDays,
    /// A point of a period's penalty, for each exam in it
    Period,
    /// A point of a room's penalty, for each exam in it
    Room,
    /// An exam takes one more room
    Split,
    /// A room holds one more length of exam at once
    MixedDurations,
    /// One of the largest exams is in one of the last periods
    LargeLate,
    /// The benchmarks' cost of two exams of a student that are few periods apart
    #[value(skip)]
    Spread,
}

impl Cost {
    pub fn all() -> impl Iterator<Item = Cost> {
        Cost::value_variants().iter().copied().chain([Cost::Spread])
    }

    pub fn name(self) -> String {
        self.to_possible_value().map_or("spread".to_owned(), |value| value.get_name().to_owned())
    }
}

/// A number for each kind of cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByCost([i64; 10]);

impl ByCost {
    pub fn of(values: &[(Cost, i64)]) -> Self {
        let mut all = ByCost::default();
        values.iter().for_each(|&(cost, value)| all[cost] = value);
        all
    }

    pub fn default_weights() -> Self {
        use Cost::*;
        let students = [(BackToBack, 20), (TwoInADay, 8), (ThreeInADay, 60), (ConsecutiveDays, 1)];
        let office = [(Period, 1), (Room, 1), (Split, 10), (MixedDurations, 5), (LargeLate, 20)];
        ByCost::of(&[&students[..], &office].concat())
    }
}

impl std::ops::Index<Cost> for ByCost {
    type Output = i64;

    fn index(&self, cost: Cost) -> &i64 {
        &self.0[cost as usize]
    }
}

impl std::ops::IndexMut<Cost> for ByCost {
    fn index_mut(&mut self, cost: Cost) -> &mut i64 {
        &mut self.0[cost as usize]
    }
}
