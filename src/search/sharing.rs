//! Learnt clauses on their way between threads.

use std::collections::VecDeque;

use crate::literal::Lit;

/// A thread that is further behind than this many clauses misses the older ones.
const MAX_CLAUSES: usize = 20_000;

#[derive(Clone)]
pub struct SharedClause {
    pub lits: Box<[Lit]>,
    pub glue: u16,
}

#[derive(Default)]
pub struct SharedClauses {
    /// The latest, each with the thread that learnt it, and how many came before them.
    latest: VecDeque<(usize, SharedClause)>,
    dropped: usize,
}

impl SharedClauses {
    /// Takes in `outbox`, and returns what other threads have sent from `*read` on.
    pub fn trade(
        &mut self,
        thread: usize,
        outbox: &mut Vec<SharedClause>,
        read: &mut usize,
    ) -> Vec<SharedClause> {
        let unread = self.latest.range(read.saturating_sub(self.dropped)..);
        let news = unread.filter(|(author, _)| *author != thread);
        let news = news.map(|(_, clause)| clause.clone()).collect();
        self.latest.extend(outbox.drain(..).map(|clause| (thread, clause)));
        *read = self.dropped + self.latest.len();
        self.dropped += self.latest.drain(..self.latest.len().saturating_sub(MAX_CLAUSES)).len();
        news
    }
}

#[test]
fn a_thread_gets_each_recent_clause_of_another_once() {
    let clause = |glue| SharedClause { lits: [].into(), glue };
    let glues = |news: Vec<SharedClause>| Vec::from_iter(news.iter().map(|clause| clause.glue));
    let mut shared = SharedClauses::default();
    let [first, second] = &mut [0; 2];
    assert!(shared.trade(0, &mut vec![clause(1)], first).is_empty());
    assert_eq!(glues(shared.trade(1, &mut vec![clause(2); MAX_CLAUSES + 5], second)), [1]);
    assert_eq!(glues(shared.trade(0, &mut vec![clause(3)], first)), [2; MAX_CLAUSES]);
    assert_eq!(glues(shared.trade(1, &mut vec![], second)), [3]);
    assert!(shared.trade(1, &mut vec![], second).is_empty());
}
