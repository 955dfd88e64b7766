//! A count that records its parts, so that it can be resumed, or shared between machines.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Error, Result};

use super::driver::{self, PartOrder, Pieces};
use super::halves::{self, Halves, Scratch};
use super::ledger::Ledger;
use super::{Count, SizeError, unique};
use crate::apps::meter::{Meter, Stopped};

/// Keeps the records of the largest count to some tens of megabytes.
const MAX_PARTS: u64 = 1 << 20;

/// One share of a long count. It is parsed from text such as `3/64`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Which share, counted from 1.
    pub index: u64,
    /// How many shares there are.
    pub of: u64,
}

impl Shard {
    pub(crate) fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.index)
    }

    /// This share of the numbers below `total`.
    fn share(self, total: u64) -> Range<u64> {
        let edge =
            |index: u64| (u128::from(total) * u128::from(index) / u128::from(self.of)) as u64;
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, of)| {
            Some(Shard { index: index.parse().ok()?, of: of.parse().ok()? })
        });
        shard
            .filter(|shard| shard.is_valid())
            .ok_or("expected I/K with I from 1 to K, such as 3/64")
    }
}

/// What the state of a long count holds, in parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// Those of the whole count.
    pub all: u64,
    /// Those that earlier runs finished.
    pub recorded: usize,
    /// Those that this run has to count.
    pub wanted: usize,
    /// Records that are ignored, as they fail their checksum or disagree.
    pub damaged: usize,
}

/// A count by half boards, with what a folder knows of it.
pub struct Resumable {
    n: usize,
    halves: Halves,
    order: PartOrder,
    ledger: Ledger,
    /// The number of parts in the whole count. Each is a run of tiles.
    parts: u64,
    /// Those that this run has to count.
    wanted: Vec<u64>,
    pub shard: Option<Shard>,
}

impl Resumable {
    pub fn open(n: usize, folder: &Path, shard: Option<Shard>) -> Result<Self> {
        SizeError::check(n, halves::MAX_N)?;
        let halves = Halves::new(n);
        let order = PartOrder::new(halves.len());
        let parts = halves.len().min(MAX_PARTS);
        let ledger = Ledger::open(folder, n, parts)?;
        let own = shard.map_or(0..parts, |shard| shard.share(parts));
        let wanted = own.filter(|part| !ledger.known.contains_key(part)).collect();
        Ok(Resumable { n, halves, order, ledger, parts, wanted, shard })
    }

    pub fn parts(&self) -> Parts {
        let Ledger { known, damaged, .. } = &self.ledger;
        Parts {
            all: self.parts,
            recorded: known.len(),
            wanted: self.wanted.len(),
            damaged: *damaged,
        }
    }

    /// Like [`count`](super::count). For a shard, only the work in the result means anything.
    pub fn count(
        &self,
        unique: bool,
        threads: usize,
        meter: &Meter,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Option<Count>> {
        let run = Run { job: self, progress, tiles_done: 0.into(), failure: OnceLock::new() };
        let count = driver::sum(&run, threads, meter, &|_| ()).and_then(|counted| {
            let total = counted + self.ledger.known.values().sum::<u128>();
            let unique = (unique && self.shard.is_none())
                .then(|| unique::from_total(self.n, total, threads, meter));
            Ok(Count { total, unique: unique.transpose()?, work: meter.work() })
        });
        run.failure.into_inner().map_or(Ok(count.ok()), Err)
    }
}

struct Run<'a> {
    job: &'a Resumable,
    /// A part can take minutes, so progress goes by tiles.
    progress: &'a (dyn Fn(f64) + Sync),
    tiles_done: AtomicU64,
    failure: OnceLock<Error>,
}

impl Pieces for Run<'_> {
    type Scratch = Scratch;

    fn len(&self) -> u64 {
        self.job.wanted.len() as u64
    }

    fn subtotal(&self, piece: u64, scratch: &mut Scratch, meter: &Meter) -> Result<u128, Stopped> {
        let Resumable { halves, order, ledger, parts, wanted, .. } = self.job;
        let part = wanted[piece as usize];
        let mut count = 0;
        let tiles_wanted = halves.len() as f64 / *parts as f64 * wanted.len() as f64;
        for tile in (Shard { index: part + 1, of: *parts }).share(halves.len()) {
            meter.check()?;
            count += halves.subtotal(order.piece(tile), scratch, meter)?;
            (self.progress)((self.tiles_done.fetch_add(1, Relaxed) + 1) as f64 / tiles_wanted);
        }
        match ledger.record(part, count).map_err(|error| self.failure.set(error)) {
            Ok(()) if self.failure.get().is_none() => Ok(count),
            _ => Err(Stopped),
        }
    }
}
