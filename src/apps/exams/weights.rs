//! What makes a timetable better or worse.

use crate::apps::named::named_enum;

named_enum! {
    /// Something that makes a timetable worse. Each time that it arises, it costs its weight.
    pub enum Cost {
        /// A student has exams in two periods in a row, on one day.
        BackToBack = "back-to-back",
        /// A student has two exams on one day, with a period between.
        TwoInADay = "two-in-a-day",
        /// A student has three or more exams on one day.
        ThreeInADay = "three-in-a-day",
        /// A student has exams on two days in a row.
        ConsecutiveDays = "consecutive-days",
        /// A point of a period's penalty, for each exam in it.
        Period = "period",
        /// A point of a room's penalty, for each exam in it.
        Room = "room",
        /// An exam takes one more room.
        Split = "split",
        /// A room holds one more length of exam at once.
        MixedDurations = "mixed-durations",
        /// One of the largest exams is in one of the last periods.
        LargeLate = "large-late",
        /// The benchmarks' cost of two exams of a student that are few periods apart.
        Spread = "spread",
    }
}

impl Cost {
    /// The most that a weight can be. The least is 0.
    pub const MAX_WEIGHT: i64 = 1000;

    /// Those whose weights can be changed. A benchmark fixes that of [`Cost::Spread`].
    pub fn adjustable() -> impl Iterator<Item = Cost> {
        Cost::all().filter(|&cost| cost != Cost::Spread)
    }

    pub(crate) fn all() -> impl Iterator<Item = Cost> {
        Cost::ALL.iter().copied()
    }

    fn default_weight(self) -> i64 {
        match self {
            Cost::BackToBack => 20,
            Cost::TwoInADay => 8,
            Cost::ThreeInADay => 60,
            Cost::ConsecutiveDays => 1,
            Cost::Period => 1,
            Cost::Room => 1,
            Cost::Split => 10,
            Cost::MixedDurations => 5,
            Cost::LargeLate => 20,
            Cost::Spread => 0,
        }
    }
}

/// A number for each kind of cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct ByCost([i64; Cost::ALL.len()]);

impl ByCost {
    pub fn of(values: &[(Cost, i64)]) -> Self {
        let mut all = ByCost::default();
        values.iter().for_each(|&(cost, value)| all[cost] = value);
        all
    }

    pub fn default_weights() -> Self {
        ByCost(std::array::from_fn(|place| Cost::ALL[place].default_weight()))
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
