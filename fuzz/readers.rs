//! Feeds one of the readers, which `READER` names, and gives what it accepts a short search.

#![no_main]
#![allow(dead_code, unused_imports, reason = "only the command uses all of each front end")]

#[path = "../src"]
mod front_ends {
    pub mod clique;
    pub mod exams;
    pub mod flatzinc;
    pub mod input;
    pub mod limits;
    pub mod queens;
    pub mod report;
    pub mod schedule;
    pub mod table;
    pub mod threads;
}

#[path = "../problems"]
mod templates {
    pub mod chip;
    pub mod landing;
    pub mod traffic;
}

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::Result;
use front_ends::*;
use templates::*;

static READER: LazyLock<String> = LazyLock::new(|| env::var("READER").expect("see fuzz/run"));

/// Each file of an input follows a form feed and its name. Returns the path of the first.
fn unpack(input: &[u8], folder: &Path) -> Option<PathBuf> {
    let write = |file: &[u8]| {
        let (name, text) = file.split_at(file.iter().position(|&byte| byte == b'\n')?);
        let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_lowercase() || c == '.');
        let path = folder.join(str::from_utf8(name).ok().filter(is_plain)?);
        fs::write(&path, &text[1..]).ok().map(|()| path)
    };
    Vec::from_iter(input.split(|&byte| byte == 12).filter_map(write)).into_iter().next()
}

fn limits() -> limits::Limits {
    let deadline = Some(Instant::now() + Duration::from_millis(5));
    limits::Limits { work: Some(20), deadline, ..Default::default() }
}

fn read_queens(path: &Path) -> Result<()> {
    let mut reader = queens::read::Reader::open(path)?;
    while reader.next_layout()?.is_some() {}
    queens::read::board(path).map(|board| drop(board.contradiction()))
}

/// A record is read only if its checksum holds, so the empty ones are filled in.
fn read_state(input: &[u8], folder: &Path) -> Result<()> {
    let sign = |line: &str| match line.strip_suffix(" crc=") {
        Some(body) => format!("{line}{:08x}\n", crc32fast::hash(body.as_bytes())),
        None => format!("{line}\n"),
    };
    let text = String::from_iter(String::from_utf8_lossy(input).lines().map(sign));
    fs::write(folder.join("run.parts"), text)?;
    queens::count::Resumable::open(12, folder, None).map(drop)
}

/// A refusal reads on with each of its offers.
fn with_offers<T>(read: impl Fn(table::Choices) -> Result<T>) -> Result<T> {
    table::with_way_on(&[], &table::Choices::default(), read)
}

/// A search takes far longer than a reading, so only some inputs get one.
fn is_searched(input: &[u8]) -> bool {
    input.len().is_multiple_of(16)
}

fn read_exams(path: &Path, folder: &Path, input: &[u8]) -> Result<()> {
    let mut session = with_offers(|choices| exams::read::read(path, choices))?;
    let mut open = |name| exams::read::SavedTimetable::open(&folder.join(name), &mut session.book);
    let saved = open("plan.csv").or_else(|_| open("plan.sol"));
    let mut problem = session.problem;
    if problem.periods.is_empty() {
        problem.set_numbered_periods(exams::fewest::named_periods(&problem).max(4));
    }
    let draft = saved.and_then(|saved| {
        saved.draft(&problem, exams::read::Purpose::Check)?;
        saved.draft(&problem, exams::read::Purpose::Replan)
    });
    let earlier = draft.map_or(vec![], |draft| draft.homes(&problem));
    let job = exams::solve::Job {
        problem: &problem,
        earlier: &earlier,
        limits: &limits(),
        report: &|_| {},
    };
    if is_searched(input) { job.solve(None).map(drop) } else { Ok(()) }
}

fn read_schedule(path: &Path, folder: &Path, input: &[u8]) -> Result<()> {
    let mut read = with_offers(|choices| schedule::read::read(path, choices))?;
    let saved = schedule::read::SavedPlan::open(&folder.join("plan.csv"), &mut read);
    let schedule::read::Input { mut problem, goals, .. } = read;
    if let Ok(saved) = saved
        && let Ok(schedule) = saved.claim(&mut problem)?.schedule
    {
        schedule::check::Checker::judge(&problem, &schedule);
        saved.start_from(&mut problem, None)?;
    }
    let goals = schedule::goal::Goals::new(&goals, &problem);
    if is_searched(input) {
        schedule::solve::solve(&problem, &goals, &limits(), |_| {})?;
    }
    Ok(())
}

fn read_flatzinc(path: &Path) -> Result<()> {
    let source = input::Source::read(path)?;
    let request =
        flatzinc::search::Request { solutions: 1 + source.text.len() as u64 % 2, is_free: false };
    flatzinc::search::search(&source, flatzinc::read(&source)?, &request, &limits(), &mut |_| {})
        .map(drop)
}

fn read_template<T, E>(path: &Path, read: fn(&str) -> Result<T, E>) -> Result<()> {
    let _ = read(&fs::read_to_string(path)?);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let folder = scratch.path();
    let Some(first) = unpack(input, folder) else { return };
    let _ = match READER.as_str() {
        "queens" => read_queens(&first),
        "state" => read_state(input, folder),
        "toronto" | "itc2007" => read_exams(&first, folder, input),
        "exams" => read_exams(folder, folder, input),
        "shop" | "project" => read_schedule(&first, folder, input),
        "schedule" => read_schedule(folder, folder, input),
        "flatzinc" | "json" => read_flatzinc(&first),
        "chip" => read_template(&first, chip::Chip::read),
        "traffic" => read_template(&first, traffic::Junction::read),
        "landing" => read_template(&first, landing::read),
        other => panic!("there is no reader {other}"),
    };
});
