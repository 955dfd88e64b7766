//! Feeds one of the readers, which `READER` names, and gives what it accepts a short search.

#![no_main]

/// Each template is a whole program in one file, for users to copy, so no library exports it.
#[path = "../problems"]
#[allow(dead_code, reason = "only their readers are called")]
mod templates {
    pub mod chip;
    pub mod landing;
    pub mod roster;
    pub mod traffic;
}

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use csp::exams::Session;
use csp::io::Error;
use csp::queens::{self, Board, Goal, Search, State, Verdict};
use csp::schedule::Plan;
use csp::{Limits, flatzinc};
use templates::{chip, landing, roster, traffic};

/// A larger board takes too long to model.
const MAX_SEARCHED_N: usize = 32;
const FORM_FEED: u8 = 12;

static READER: LazyLock<String> = LazyLock::new(|| env::var("READER").expect("see fuzz/run"));

/// Each file of an input follows a form feed and its name. Returns the path of the first.
fn unpack(input: &[u8], folder: &Path) -> Option<PathBuf> {
    let write = |file: &[u8]| {
        let (name, text) = file.split_at(file.iter().position(|&byte| byte == b'\n')?);
        let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_lowercase() || c == '.');
        let path = folder.join(str::from_utf8(name).ok().filter(is_plain)?);
        fs::write(&path, &text[1..]).ok().map(|()| path)
    };
    Vec::from_iter(input.split(|&byte| byte == FORM_FEED).filter_map(write)).into_iter().next()
}

fn limits() -> Limits {
    let deadline = Some(Instant::now() + Duration::from_millis(5));
    Limits { work: Some(20), deadline, ..Default::default() }
}

fn read_queens(path: &Path) -> Result<(), Error> {
    Verdict::of_file(path, None)?;
    let board = Board::read(path)?;
    if board.n() <= MAX_SEARCHED_N {
        queens::solve(&board, &limits())?;
    }
    Ok(())
}

/// A record is read only if its checksum holds, so the empty ones are filled in.
fn read_state(input: &[u8], folder: &Path) -> Result<(), Error> {
    let sign = |line: &str| match line.strip_suffix(" crc=") {
        Some(body) => format!("{line}{:08x}\n", crc32fast::hash(body.as_bytes())),
        None => format!("{line}\n"),
    };
    let text = String::from_iter(String::from_utf8_lossy(input).lines().map(sign));
    fs::write(folder.join("run.parts"), text)?;
    let state = Some(State { folder: folder.to_owned(), shard: None });
    let request = queens::Request { goal: Goal::Count, state, ..Default::default() };
    Search::new(&Board::new(12)?, &request, &limits())?.run(|_| Ok(())).map(drop)
}

/// A search takes far longer than a reading, so only some inputs get one.
fn is_searched(input: &[u8]) -> bool {
    input.len().is_multiple_of(16)
}

/// The earlier result, if the input has one.
fn saved_result(folder: &Path) -> Option<PathBuf> {
    ["plan.csv", "plan.sol"].into_iter().map(|name| folder.join(name)).find(|path| path.exists())
}

fn read_exams(path: &Path, folder: &Path, input: &[u8]) -> Result<(), Error> {
    let mut builder = Session::builder();
    builder.read(path);
    if let Some(saved) = saved_result(folder) {
        // One that fails its check may still be started from.
        let _ = builder.check(&saved);
        builder.start_from(saved);
    }
    let session = builder.build()?;
    if is_searched(input) {
        session.solve(&limits())?;
    }
    Ok(())
}

fn read_schedule(path: &Path, folder: &Path, input: &[u8]) -> Result<(), Error> {
    let mut builder = Plan::builder();
    builder.read(path);
    if let Some(saved) = saved_result(folder) {
        let _ = builder.check(&saved);
        builder.start_from(saved);
    }
    let plan = builder.build()?;
    if is_searched(input) {
        plan.solve(&limits())?;
    }
    Ok(())
}

fn read_flatzinc(path: &Path, input: &[u8]) -> Result<(), Error> {
    let request = flatzinc::Request { solutions: 1 + input.len() as u64 % 2, is_free: false };
    flatzinc::Problem::read(path)?.solve(&request, &limits(), |_| {}).map(drop)
}

fn read_template<T, E>(path: &Path, read: fn(&str) -> Result<T, E>) -> Result<(), Error> {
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
        "flatzinc" | "json" => read_flatzinc(&first, input),
        "chip" => read_template(&first, chip::Chip::read),
        "traffic" => read_template(&first, traffic::Junction::read),
        "landing" => read_template(&first, landing::read),
        "roster" => read_template(&first, roster::Ward::read),
        other => panic!("there is no reader {other}"),
    };
});
