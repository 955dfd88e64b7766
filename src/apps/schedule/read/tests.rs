//! Random plans, written as different tools and people write them, are read back as they were.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::io::table::Request;
use crate::io::table::disguise::{Draft, pick, read_with_offers};
use crate::schedule::problem::Problem;
use crate::seeds;

const PEOPLE: [&str; 4] = ["Ann", "José", "Lathe 2", "R & D"];

/// All that a table of tasks says, by the tasks' places. Times are minutes.
#[derive(Debug, Default, PartialEq)]
struct Plan {
    durations: Vec<i64>,
    teams: Vec<BTreeSet<String>>,
    links: BTreeSet<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    after: usize,
    before: usize,
    is_from_start: bool,
    wait: i64,
}

/// A spelling of lengths, and the unit that their heading needs.
type Spelling = (fn(i64) -> String, &'static str);

const SPELLINGS: [Spelling; 8] = [
    (|minutes| format!("{minutes}m"), ""),
    (|minutes| format!("{minutes} mins"), ""),
    (|minutes| format!("{} hrs?", minutes as f64 / 60.0), ""),
    (|minutes| format!("{}:{:02}", minutes / 60, minutes % 60), ""),
    (|minutes| format!("PT{}H{}M0S", minutes / 60, minutes % 60), ""),
    (|minutes| minutes.to_string(), " (min)"),
    (|minutes| (minutes as f64 / 60.0).to_string().replace('.', ","), " in hours"),
    (|minutes| (60 * minutes).to_string(), " (s)"),
];

fn add_lengths(rng: &mut Rng, draft: &mut Draft, headings: &[&str], lengths: &[i64]) {
    let (spell, unit) = SPELLINGS[rng.usize(..SPELLINGS.len())];
    let heading = format!("{}{unit}", pick(rng, headings));
    draft.add_exactly(&heading, lengths.iter().map(|&length| spell(length)));
}

impl Plan {
    fn of(problem: &Problem) -> Self {
        let modes = problem.tasks.iter().map(|task| {
            assert_eq!(task.modes.len(), 1);
            &task.modes[0]
        });
        let name = |demand: &(usize, i64)| problem.resources[demand.0].name.clone();
        let links = problem.links.iter().map(|link| Link {
            after: link.after,
            before: link.before,
            is_from_start: link.is_from_start,
            wait: link.least,
        });
        Plan {
            durations: modes.clone().map(|mode| mode.duration).collect(),
            teams: modes.map(|mode| mode.demands.iter().map(name).collect()).collect(),
            links: links.collect(),
        }
    }

    fn random_project(rng: &mut Rng) -> Self {
        let mut plan = Plan::default();
        for after in 0..rng.usize(3..25) {
            plan.durations.push(30 * rng.i64(1..20));
            plan.teams.push((0..rng.usize(..3)).map(|_| pick(rng, &PEOPLE).to_owned()).collect());
            let count = if after == 0 { 0 } else { rng.usize(usize::from(after == 1)..3) };
            for before in BTreeSet::from_iter((0..count).map(|_| rng.usize(..after))) {
                let wait = if rng.bool() { 0 } else { 60 * rng.i64(-2..4) };
                plan.links.insert(Link { after, before, is_from_start: rng.u8(..4) == 0, wait });
            }
        }
        plan
    }

    /// Each job has a step on each machine, in this order or in one of its own.
    fn random_shop(rng: &mut Rng, steps: usize, is_flow: bool) -> Self {
        let mut plan = Plan::default();
        for _ in 0..rng.usize(2..7) {
            let mut machines = Vec::from_iter(1..=steps);
            if !is_flow {
                rng.shuffle(&mut machines);
            }
            for (step, machine) in machines.into_iter().enumerate() {
                let after = plan.durations.len();
                plan.durations.push(30 * rng.i64(2..20));
                plan.teams.push([format!("M{machine}")].into());
                if step > 0 {
                    plan.links.insert(Link {
                        after,
                        before: after - 1,
                        is_from_start: false,
                        wait: 0,
                    });
                }
            }
        }
        plan
    }

    fn links_into(&self, task: usize) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(move |link| link.after == task)
    }

    fn team(&self, task: usize, joint: &str) -> String {
        Vec::from_iter(self.teams[task].iter().cloned()).join(joint)
    }

    /// As our own manual, MS Project or Primavera spells links.
    fn as_task_list(&self, rng: &mut Rng) -> Draft {
        let tasks = || 0..self.durations.len();
        let title = |task: usize| format!("Fit part {}", char::from(b'a' + task as u8));
        let code = |task: usize| format!("A{}", 1000 + 10 * task);
        let mut draft = Draft::default();
        let style = rng.u8(..3);
        let write = |link: &Link| {
            let kind = if link.is_from_start { "SS" } else { "FS" };
            let hours = link.wait / 60;
            match style {
                0 if kind == "FS" && hours == 0 => title(link.before),
                0 => format!("{} {kind}{hours:+}h", title(link.before)),
                1 if kind == "FS" && hours == 0 => (link.before + 1).to_string(),
                1 => format!("{}{kind}{hours:+} hrs", link.before + 1),
                _ if hours == 0 => format!("{}: {kind}", code(link.before)),
                _ => format!("{}: {kind} {hours}h", code(link.before)),
            }
        };
        match style {
            0 => {}
            1 => draft.add(rng, &["ID", "Task ID"], tasks().map(|task| (task + 1).to_string())),
            _ => draft.add(rng, &["Activity ID", "task code"], tasks().map(code)),
        }
        draft.add(rng, &["Task Name", "Name", "Activity"], tasks().map(title));
        add_lengths(rng, &mut draft, &["Duration", "duration", "Time"], &self.durations);
        let joint = pick(rng, &[",", ", ", "; "]);
        let links = |task| Vec::from_iter(self.links_into(task).map(write)).join(joint);
        draft.add(rng, &["after", "Predecessors", "Depends on"], tasks().map(links));
        let (heading, joint) = [("needs", "; "), ("Resource Names", ",")][rng.usize(..2)];
        draft.add(rng, &[heading], tasks().map(|task| self.team(task, joint)));
        draft.add_harmless_columns(rng);
        rng.shuffle(&mut draft.0);
        draft
    }

    fn as_a_row_for_each_link(&self, rng: &mut Rng) -> Draft {
        let mut rows: Vec<(usize, Option<&Link>)> = vec![];
        for task in 0..self.durations.len() {
            rows.extend(self.links_into(task).map(|link| (task, Some(link))));
            rows.extend(self.links_into(task).next().is_none().then_some((task, None)));
        }
        let of_links = |cell: fn(&Link) -> String| {
            rows.iter().map(move |row| row.1.map_or(String::new(), cell))
        };
        let mut draft = Draft::default();
        draft.add(rng, &["task", "Task Code"], rows.iter().map(|row| format!("T{}", row.0)));
        let durations = Vec::from_iter(rows.iter().map(|row| self.durations[row.0]));
        add_lengths(rng, &mut draft, &["Duration"], &durations);
        draft.add(rng, &["needs"], rows.iter().map(|row| self.team(row.0, ";")));
        draft.add(rng, &["Predecessor"], of_links(|link| format!("T{}", link.before)));
        let kind = |link: &Link| if link.is_from_start { "Start to Start" } else { "PR_FS" }.into();
        draft.add(rng, &["Link Type", "Rel Type"], of_links(kind));
        draft.add(rng, &["Lag hours"], of_links(|link| (link.wait / 60).to_string()));
        draft
    }

    /// A duration may be a setup of half an hour, and a time for each of two pieces.
    fn as_routings(&self, rng: &mut Rng, steps: usize) -> Draft {
        let tasks = || 0..self.durations.len();
        let mut draft = Draft::default();
        let order = |task: usize| format!("WO{}", 100 + task / steps);
        draft.add(rng, &["Order", "Job", "Work Order No"], tasks().map(order));
        let step = |task: usize| (10 + 10 * (task % steps)).to_string();
        draft.add(rng, &["Operation", "Op No", "Step"], tasks().map(step));
        draft.add(rng, &["Machine", "Work Center"], tasks().map(|task| self.team(task, "")));
        if rng.bool() {
            add_lengths(rng, &mut draft, &["Duration", "Processing Time"], &self.durations);
        } else {
            let each = Vec::from_iter(self.durations.iter().map(|duration| (duration - 30) / 2));
            add_lengths(rng, &mut draft, &["Time per piece", "Run time each"], &each);
            add_lengths(rng, &mut draft, &["Setup", "Setup Time"], &vec![30; each.len()]);
            draft.add(rng, &["Qty", "Order Quantity"], tasks().map(|_| "2".to_owned()));
        }
        draft.add_harmless_columns(rng);
        rng.shuffle(&mut draft.0);
        draft
    }

    fn as_wide_shop(&self, rng: &mut Rng, steps: usize, is_flow: bool) -> Draft {
        let mut draft = Draft::default();
        let jobs = 0..self.durations.len() / steps;
        draft.add(rng, &["Job", "Order", ""], jobs.clone().map(|job| format!("J{job}")));
        for step in 0..steps {
            let tasks = jobs.clone().map(|job| job * steps + step);
            let times = tasks.clone().map(|task| self.durations[task].to_string());
            if is_flow {
                draft.add_exactly(&format!("M{} (min)", step + 1), times);
            } else {
                draft.add_exactly(
                    &format!("Machine {}", step + 1),
                    tasks.map(|task| self.team(task, "")),
                );
                draft.add_exactly(&format!("Time {} (min)", step + 1), times);
            }
        }
        draft
    }
}

/// Returns whether a question was asked that the layout does not call for.
fn write_and_read(seed: u64) -> bool {
    let rng = &mut Rng::with_seed(seed);
    let layout = rng.u8(..7);
    let steps = rng.usize(2..5);
    let is_flow = rng.bool();
    let plan =
        if layout < 4 { Plan::random_project(rng) } else { Plan::random_shop(rng, steps, is_flow) };
    let draft = match layout {
        0..=2 => plan.as_task_list(rng),
        3 => plan.as_a_row_for_each_link(rng),
        4 | 5 => plan.as_routings(rng, steps),
        _ => plan.as_wide_shop(rng, steps, is_flow),
    };
    let folder = tempfile::tempdir().unwrap();
    let path = draft.save(rng, folder.path(), "export");
    let (read, was_asked) =
        read_with_offers(|choices| super::read(&Request::of_path(&path), choices))
            .unwrap_or_else(|error| panic!("seed {seed}: {error:#}\n{draft:?}"));
    let account = read.book.account.lines();
    assert_eq!(Plan::of(&read.problem), plan, "seed {seed}: {account:?}\n{draft:?}");
    was_asked && layout != 6
}

#[test]
fn every_layout_gives_the_same_plan() {
    let questions = seeds(400).filter(|&seed| write_and_read(seed)).count();
    assert!(questions <= seeds(400).count() / 50, "{questions} needless questions");
}
