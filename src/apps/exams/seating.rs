//! Who sits in which of an exam's rooms.

use std::cmp::Reverse;

use super::problem::{Placement, Problem, Seating};

/// Students stay in the room that `earlier` gives for their exam and their place in it, as far as
/// there are seats. The rest fill their group's rooms in order of name, the fullest room first.
pub fn seat_students(
    problem: &Problem,
    timetable: &[Placement],
    earlier: impl Fn(usize, usize) -> Option<usize>,
) -> Seating {
    let seat = |(exam, placement): (usize, &Placement)| {
        let students = &problem.exams[exam].students;
        let student = |place: usize| &problem.students[students[place] as usize];
        let mut free = placement.seats.clone();
        free.sort_by_key(|&(room, count)| (Reverse(count), room));
        let mut take_seat = |suits: &dyn Fn(usize) -> bool| {
            let (room, seats) = free.iter_mut().find(|(room, seats)| *seats > 0 && suits(*room))?;
            *seats -= 1;
            Some(*room)
        };
        let mut by_name: Vec<usize> = (0..students.len()).collect();
        by_name.sort_by_key(|&place| &student(place).name);
        let mut rooms = vec![None; students.len()];
        for &place in &by_name {
            rooms[place] = earlier(exam, place).and_then(|home| take_seat(&|room| room == home));
        }
        for &place in &by_name {
            let is_theirs = |room: usize| problem.rooms[room].group == student(place).group;
            rooms[place] = rooms[place].or_else(|| take_seat(&is_theirs));
        }
        rooms
    };
    timetable.iter().enumerate().map(seat).collect()
}
