//! The limits of one search, shared by its threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::engine::{Cancel, Interrupt, Limit};

#[derive(Clone)]
pub struct Budget {
    pub interrupt: Interrupt,
    pub started: Instant,
    nodes_left: Option<Arc<AtomicU64>>,
}

impl Budget {
    pub fn new(time: Option<Duration>, nodes: Option<u64>, cancel: Cancel) -> Self {
        let started = Instant::now();
        let deadline = time.and_then(|limit| started.checked_add(limit));
        Budget {
            interrupt: Interrupt { deadline, cancel, finished: Cancel::new() },
            started,
            nodes_left: nodes.map(|nodes| Arc::new(AtomicU64::new(nodes))),
        }
    }

    /// Pays for nodes, unless none is left.
    #[inline]
    pub fn spend(&self, nodes: u64) -> Result<(), Limit> {
        let Some(left) = &self.nodes_left else { return Ok(()) };
        let pay = |left: u64| (left > 0).then(|| left.saturating_sub(nodes));
        left.try_update(Relaxed, Relaxed, pay).map(drop).map_err(|_| Limit::Nodes)
    }
}
