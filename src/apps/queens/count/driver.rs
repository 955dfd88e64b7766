//! Runs the parts of a count on threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_integer::gcd;

use crate::apps::meter::{Meter, Stopped};
use crate::threads::on_threads;

/// A count cut into independent pieces, which depend on nothing but the board and the method.
pub trait Pieces: Sync {
    /// Memory that a thread reuses from piece to piece.
    type Scratch: Default;

    /// How many pieces there are.
    fn len(&self) -> u64;

    /// The share of the total that falls to one piece.
    fn subtotal(
        &self,
        piece: u64,
        scratch: &mut Self::Scratch,
        meter: &Meter,
    ) -> Result<u128, Stopped>;
}

/// Numbers the pieces as parts, so that any run of consecutive parts is a fair sample of the work.
///
/// Neighbouring pieces cost about the same, and steps of the golden ratio spread most evenly
/// over them. That makes progress linear in time, and equal ranges of parts equal in cost.
pub struct PartOrder {
    len: u64,
    stride: u64,
}

impl PartOrder {
    pub fn new(len: u64) -> Self {
        const INVERSE_GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
        let mut stride = ((u128::from(len) * INVERSE_GOLDEN_RATIO) >> 64) as u64;
        // Only a stride that shares no factor with the length visits every piece.
        while len > 0 && gcd(stride, len) != 1 {
            stride += 1;
        }
        PartOrder { len, stride }
    }

    pub fn piece(&self, part: u64) -> u64 {
        (u128::from(part) * u128::from(self.stride) % u128::from(self.len)) as u64
    }
}

/// The sum of all subtotals.
pub fn sum<P: Pieces>(
    pieces: &P,
    threads: usize,
    meter: &Meter,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<u128, Stopped> {
    let parts = pieces.len();
    let order = PartOrder::new(parts);
    let next_part = AtomicU64::new(0);
    let finished = Mutex::new(0u64);
    let work = || {
        let mut scratch = P::Scratch::default();
        let mut total = 0;
        loop {
            meter.check()?;
            let part = next_part.fetch_add(1, Relaxed);
            if part >= parts {
                return Ok(total);
            }
            total += pieces.subtotal(order.piece(part), &mut scratch, meter)?;
            // Reporting under the lock keeps the fractions in order.
            let mut finished = finished.lock().expect("another thread panicked");
            *finished += 1;
            progress(*finished as f64 / parts as f64);
        }
    };
    on_threads(parts.min(threads as u64) as usize, |_| work()).into_iter().sum()
}
