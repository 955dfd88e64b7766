//! The finished parts of a long count, kept in a folder that many machines may share.
//!
//! Each run appends to a file of its own, so nothing is locked. Each line stands alone, with a
//! checksum, so a torn or damaged line costs only its own part.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

/// It must rise whenever the share of the total that a part stands for changes.
const VERSION: &str = "v1";
const EXTENSION: &str = "parts";

pub struct Ledger {
    folder: PathBuf,
    n: usize,
    parts: u64,
    /// The subtotal of each part that was recorded before this run.
    pub known: BTreeMap<u64, u128>,
    /// Lines that fail their checksum, or disagree with another.
    pub damaged: usize,
    /// Made at the first record.
    file: Mutex<Option<File>>,
}

fn checksum(body: &str) -> String {
    format!("{:08x}", crc32fast::hash(body.as_bytes()))
}

impl Ledger {
    pub fn open(folder: &Path, n: usize, parts: u64) -> Result<Self> {
        let mut ledger = Ledger {
            folder: folder.to_owned(),
            n,
            parts,
            known: BTreeMap::new(),
            damaged: 0,
            file: Mutex::new(None),
        };
        ledger.read().with_context(|| ledger.complaint())?;
        Ok(ledger)
    }

    fn complaint(&self) -> String {
        format!("cannot use {} as state", self.folder.display())
    }

    fn read(&mut self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut disputed = BTreeSet::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != EXTENSION) {
                continue;
            }
            for line in BufReader::new(File::open(path)?).split(b'\n') {
                match self.parse(String::from_utf8_lossy(&line?).trim())? {
                    Some((part, count)) => disputed.extend(
                        (*self.known.entry(part).or_insert(count) != count).then_some(part),
                    ),
                    None => self.damaged += 1,
                }
            }
        }
        self.known.retain(|part, _| !disputed.contains(part));
        self.damaged += disputed.len();
        Ok(())
    }

    /// `None` if the line is damaged, and an error if it is sound but belongs to another count.
    fn parse(&self, line: &str) -> Result<Option<(u64, u128)>> {
        let Some((body, _)) =
            line.rsplit_once(" crc=").filter(|(body, sum)| checksum(body) == *sum)
        else {
            return Ok(None);
        };
        let [VERSION, "n", n, "part", part, parts, "count", count] =
            body.split([' ', '=', '/']).collect::<Vec<_>>()[..]
        else {
            bail!("it was written by a later version of csp");
        };
        ensure!(n.parse() == Ok(self.n), "it holds a count for N = {n}, not {}", self.n);
        ensure!(
            parts.parse() == Ok(self.parts),
            "it was cut into {parts} parts, not {}",
            self.parts
        );
        let part = part.parse::<u64>().ok().filter(|part| (1..=self.parts).contains(part));
        // No part comes near this size, and with it no sum can overflow.
        Ok(part
            .map(|part| part - 1)
            .zip(count.parse().ok().filter(|&count: &u128| count < 1 << 100)))
    }

    pub fn record(&self, part: u64, count: u128) -> Result<()> {
        let body = format!("{VERSION} n={} part={}/{} count={count}", self.n, part + 1, self.parts);
        let mut file = self.file.lock().expect("another thread panicked");
        let mut append = || -> Result<()> {
            let file = match &mut *file {
                Some(file) => file,
                None => file.insert(self.new_file()?),
            };
            Ok(file.write_all(format!("{body} crc={}\n", checksum(&body)).as_bytes())?)
        };
        append().with_context(|| self.complaint())
    }

    fn new_file(&self) -> Result<File> {
        let suffix = format!(".{EXTENSION}");
        let mut builder = tempfile::Builder::new();
        // Opened here, so that other users of the folder can read it.
        let file = builder
            .prefix("run-")
            .rand_bytes(12)
            .suffix(&suffix)
            .make_in(&self.folder, |path| File::create_new(path))?;
        Ok(file.keep()?.0)
    }
}
