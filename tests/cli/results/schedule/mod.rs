//! Schedules that are right by default.

mod edits;
mod goals;
mod meaning;

use serde_json::Value;

use crate::Sandbox;

const OFFICE: &str = "--start 2027-03-01 --hours 'Mon-Fri 08:00-16:00'";

struct Plan {
    json: Value,
    remarks: String,
}

impl Sandbox {
    /// The command must give a result, which may be that there is no schedule.
    #[track_caller]
    fn plan(&self, args: &str) -> Plan {
        let output = self.shell(&format!("schedule {args} --threads 1 --format json"));
        let remarks = String::from_utf8(output.stderr).unwrap();
        let json = serde_json::from_slice(&output.stdout).expect(&remarks);
        Plan { json, remarks }
    }
}

impl Plan {
    #[track_caller]
    fn cell(&self, task: &str, column: &str) -> String {
        let rows = self.json["schedule"].as_array().expect("there is a schedule");
        let cell = &rows.iter().find(|row| row["task"] == task).expect(task)[column];
        cell.as_str().map_or(cell.to_string(), |text| text.trim_start_matches("2027-").to_owned())
    }

    #[track_caller]
    fn start(&self, task: &str) -> String {
        self.cell(task, "start")
    }

    #[track_caller]
    fn end(&self, task: &str) -> String {
        self.cell(task, "end")
    }

    #[track_caller]
    fn names(&self, list: &str) -> Vec<&str> {
        self.json[list].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
    }

    #[track_caller]
    fn value(&self, goal: &str) -> i64 {
        let goals = self.json["goals"].as_array().unwrap();
        goals.iter().find(|own| own["goal"] == goal).expect(goal)["value"].as_i64().unwrap()
    }
}

fn tasks(text: &str) -> Sandbox {
    Sandbox::of(&[("tasks.csv", text)])
}
