//! The changes from an earlier timetable, in words and as JSON.

use serde_json::{Map, Value, json};

use super::Presentation;
use crate::exams::changes::{Change, Changes};
use crate::exams::problem::When;
use crate::io::report::counted;

fn rooms_before<'a>(change: &Change<'a>) -> Vec<&'a str> {
    let names = change.from.shares.iter().map(|share| share.room_name.as_str());
    names.filter(|name| !name.is_empty()).collect()
}

fn joined(rooms: &[&str]) -> String {
    if rooms.is_empty() { "no room".to_owned() } else { rooms.join(" + ") }
}

impl Presentation<'_> {
    fn rooms_now(&self, change: &Change) -> Vec<&str> {
        change.to.seats.iter().map(|share| self.problem.rooms[share.0].name.as_str()).collect()
    }

    fn name_of_room(&self, room: Option<usize>) -> &str {
        room.map_or("no room", |room| &self.problem.rooms[room].name)
    }

    /// "2 students leave", with their names if those may be given.
    fn who(&self, names: Vec<String>, [one, many]: [&str; 2]) -> Option<String> {
        let verb = if names.len() == 1 { one } else { many };
        let words = format!("{} {verb}", counted(names.len(), "student"));
        match names[..] {
            [] => None,
            _ if self.with_students => Some(format!("{words} ({})", names.join(", "))),
            _ => Some(words),
        }
    }

    fn change_in_words(&self, change: &Change) -> String {
        let problem = self.problem;
        let exam = &problem.exams[change.exam];
        let name = |student: usize| problem.students[student].name.clone();
        let reseated = change.reseated.iter().map(|own| {
            format!("{}: {} → {}", name(own.student), own.from, self.name_of_room(own.to))
        });
        let parts = [
            change
                .has_new_time
                .then(|| format!("{} → {}", change.from.when, self.when(change.to.period))),
            change.has_new_length.then(|| {
                format!("{} → {} minutes", change.from.minutes.unwrap_or(0), exam.minutes)
            }),
            change.has_new_rooms.then(|| {
                format!("{} → {}", joined(&rooms_before(change)), joined(&self.rooms_now(change)))
            }),
            self.who(reseated.collect(), ["changes room", "change room"]),
            change.may_reseat.then(|| "students who were not named may change room".to_owned()),
            self.who(change.joined.iter().copied().map(name).collect(), ["is new", "are new"]),
            self.who(change.left().map(str::to_owned).collect(), ["has left", "have left"]),
        ];
        format!("{}: {}", exam.name, Vec::from_iter(parts.into_iter().flatten()).join("; "))
    }

    pub(super) fn changes_in_brief(&self, changes: &Changes) -> String {
        let (moved, unmoved): (Vec<&Change>, Vec<&Change>) =
            changes.changed.iter().partition(|change| change.has_new_time);
        let mut words = format!(
            "Moved to another time: {}. Only to other rooms: {}. New: {}. Dropped: {}.",
            moved.len(),
            unmoved.iter().filter(|change| change.changes_seats()).count(),
            changes.added.len(),
            changes.earlier.dropped.len(),
        );
        let is_split = |exam: usize| {
            self.solved.timetable[exam].seats.len() > self.problem.exams[exam].sittings.len()
        };
        if !changes.earlier.names_students && (0..self.problem.exams.len()).any(is_split) {
            words += "\nThe earlier file names no students. To keep each in their room as entries change, give the staff's file.";
        }
        words
    }

    /// One for each exam: those with a new time first.
    pub(super) fn change_lines(&self, changes: &Changes) -> Vec<String> {
        let mut changed = Vec::from_iter(&changes.changed);
        changed.sort_by_key(|change| (!change.has_new_time, !change.is_move()));
        let added = changes.added.iter().map(|&exam| {
            let when = self.when(self.solved.timetable[exam].period);
            format!("{}: new, in {when}", self.problem.exams[exam].name)
        });
        let dropped = changes
            .earlier
            .dropped
            .iter()
            .map(|exam| format!("{}: dropped from {}", exam.name, exam.when));
        dropped
            .chain(added)
            .chain(changed.iter().map(|change| self.change_in_words(change)))
            .collect()
    }

    fn move_json(&self, change: &Change) -> Value {
        let exam = &self.problem.exams[change.exam];
        let place = |when: &When, minutes: Option<u32>, rooms: Vec<&str>| {
            let date = when.date.map(|date| date.to_string());
            let start = when.start.map(|start| start.format("%R").to_string());
            json!({ "period": when.period, "date": date, "start": start, "minutes": minutes, "rooms": rooms })
        };
        let kinds = [
            (change.has_new_time, "time"),
            (change.has_new_length, "length"),
            (change.changes_seats(), "rooms"),
        ];
        let minutes = Some(exam.minutes).filter(|&minutes| minutes > 0);
        let mut object = json!({
            "exam": exam.name,
            "changed": Vec::from_iter(kinds.iter().filter(|kind| kind.0).map(|kind| kind.1)),
            "from": place(&change.from.when, change.from.minutes, rooms_before(change)),
            "to": place(&self.when(change.to.period), minutes, self.rooms_now(change)),
            "reseated": (!change.may_reseat).then_some(change.reseated.len()),
        });
        if self.with_students {
            let students = change.reseated.iter().map(|own| {
                let name = &self.problem.students[own.student].name;
                json!({ "student": name, "from": own.from, "to": self.name_of_room(own.to) })
            });
            object["students"] = students.collect();
        }
        object
    }

    pub(super) fn changes_json(&self, changes: &Changes) -> Map<String, Value> {
        let name = |exam: usize| self.problem.exams[exam].name.as_str();
        let entries = |change: &Change| {
            let left = Vec::from_iter(change.left());
            let mut object = json!({ "exam": name(change.exam), "joined": change.joined.len(), "left": left.len() });
            if self.with_students {
                object["students"] = json!({ "joined": self.names(&change.joined), "left": left });
            }
            object
        };
        let those =
            |test: fn(&Change) -> bool| changes.changed.iter().filter(move |change| test(change));
        let fields: [(&str, Value); 4] = [
            ("moves", those(|own| own.is_move()).map(|change| self.move_json(change)).collect()),
            ("entries", those(|own| own.changes_entries()).map(entries).collect()),
            ("added", changes.added.iter().map(|&exam| name(exam)).collect()),
            ("dropped", changes.earlier.dropped.iter().map(|exam| exam.name.as_str()).collect()),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
