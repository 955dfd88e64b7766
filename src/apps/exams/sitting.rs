//! A row of a timetable, as programs see it.

use chrono::{NaiveDate, NaiveTime};

/// One exam in one room, or in none. An exam that is split over rooms has one for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sitting {
    /// The exam's name.
    pub exam: String,
    /// The period's name. Without a table of periods, that is a number from 1.
    pub period: String,
    /// `None` in a session without rooms.
    pub room: Option<String>,
    /// How many sit there. In a row that is to be checked, 0 stands for those who are named, or
    /// else for all who could sit in the room.
    pub seats: u32,
    /// Who sits there, in order of name.
    pub students: Vec<String>,
    /// That of the period. Like `start` and `end`, it is not read back.
    pub date: Option<NaiveDate>,
    /// That of the period.
    pub start: Option<NaiveTime>,
    /// For students without extra time.
    pub end: Option<NaiveTime>,
}
