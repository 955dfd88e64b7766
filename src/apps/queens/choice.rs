//! Which method and order suit a request.

use anyhow::{Result, ensure};

use super::board::Board;
use super::method::{Method, Order};
use super::request::{Goal, Request};
use super::{count, model};
use crate::apps::limits::Limits;

/// Up to this size, one solution is the lexicographically first.
const MAX_TEXTBOOK_N: usize = 20;
/// Up to this size a row is one word, and depth-first search beats learning on hard boards.
const MAX_WORD_N: usize = 64;
/// With more queens than this to place, local search tries a board before the engine does.
const MAX_ENGINE_FIRST: usize = 100;
/// Learning finishes an easy board within this many nodes.
const FIRST_TRY_NODES: u64 = 3000;

/// A method that is not `Auto`, and suits the request.
#[derive(Clone, Copy)]
pub struct Choice {
    pub method: Method,
    pub order: csp::Order,
}

/// What to turn to if a first try gives no answer.
pub struct Fallback {
    pub method: Method,
    /// `None` if the first try gives up by itself.
    pub after_nodes: Option<u64>,
}

impl Choice {
    /// The request's own method, or else the best one.
    pub fn new(board: &Board, request: &Request, limits: &Limits) -> Result<Self> {
        request.check(board)?;
        let method = match request.method {
            Method::Auto => best_method(board, request, limits),
            named => named,
        };
        Choice::with_method(method, board, request, limits)
    }

    /// Fails if the method does not suit the request.
    pub fn with_method(
        method: Method,
        board: &Board,
        request: &Request,
        limits: &Limits,
    ) -> Result<Self> {
        ensure!(
            !method.finds_only_one() || request.wants_one(),
            "{method} finds only one solution"
        );
        ensure!(
            board.is_empty() || method.takes_given_squares(),
            "{method} takes no given squares"
        );
        ensure!(
            request.state.is_none() || method == Method::Halves,
            "--state needs the method halves"
        );
        let is_by_rows = request.order.is_none_or(|order| order == Order::Rows);
        ensure!(
            is_by_rows || method.on_engine().is_some(),
            "--order is for the general engine, not for {method}"
        );
        let order = match request.order {
            None => best_order(method, board, request, limits),
            Some(Order::Rows) => csp::Order::Given,
            Some(Order::FirstFail) => csp::Order::FirstFail,
            Some(Order::DomWdeg) => csp::Order::DomWdeg,
            Some(Order::Activity) => {
                ensure!(method == Method::Learn, "--order activity needs --method learn");
                csp::Order::Auto
            }
        };
        Ok(Choice { method, order })
    }

    /// Repair and learning finish an easy board at once. For a hard one, `Auto` turns to a method
    /// that is better at proofs.
    pub fn fallback(self, board: &Board, request: &Request) -> Option<Fallback> {
        if request.method != Method::Auto || request.goal.wanted() > 1 || board.is_empty() {
            return None;
        }
        let chose_activity = self.order == csp::Order::Auto && request.order.is_none();
        if self.method == Method::Repair && board.missing() <= model::MAX_QUEENS {
            Some(Fallback { method: Method::Learn, after_nodes: None })
        } else if self.method == Method::Learn && chose_activity && board.n <= MAX_WORD_N {
            Some(Fallback { method: Method::Propagate, after_nodes: Some(FIRST_TRY_NODES) })
        } else {
            None
        }
    }
}

fn best_method(board: &Board, request: &Request, limits: &Limits) -> Method {
    if request.trace {
        Method::Forward
    } else if request.state.is_some() {
        Method::Halves
    } else if request.order == Some(Order::Activity) {
        Method::Learn
    } else if !board.is_empty() {
        best_to_complete(board, request)
    } else if request.order.is_some() {
        Method::Forward
    } else if request.is_count() {
        match count::Method::fastest(board.n) {
            count::Method::Bitmask => Method::Bitmask,
            count::Method::Halves => Method::Halves,
        }
    } else {
        best_to_list(board.n, request, limits.seed.is_some())
    }
}

/// For a board with given squares.
fn best_to_complete(board: &Board, request: &Request) -> Method {
    if request.wants_one() && request.order.is_none() {
        if board.missing() > MAX_ENGINE_FIRST { Method::Repair } else { Method::Learn }
    } else if board.missing() <= MAX_TEXTBOOK_N || board.n <= MAX_WORD_N {
        Method::Propagate
    } else {
        Method::Learn
    }
}

/// For an empty board.
fn best_to_list(n: usize, request: &Request, is_shuffled: bool) -> Method {
    if n <= MAX_TEXTBOOK_N && (request.wants_one() || is_shuffled) {
        Method::Forward
    } else if is_shuffled {
        if request.wants_one() { Method::Repair } else { Method::Learn }
    } else if request.wants_one() && request.goal == Goal::One {
        Method::Construct
    } else if n <= count::bitmask::MAX_N {
        Method::Bitmask
    } else {
        Method::Forward
    }
}

/// Rows in turn give lexicographic order. Where that is not needed, another order is faster.
fn best_order(method: Method, board: &Board, request: &Request, limits: &Limits) -> csp::Order {
    let is_lexicographic = match request.goal {
        Goal::First(_) | Goal::All => limits.seed.is_none(),
        Goal::One | Goal::Count => false,
    };
    if is_lexicographic {
        csp::Order::Given
    } else if method == Method::Learn && board.n > MAX_TEXTBOOK_N {
        csp::Order::Auto
    } else if method == Method::Propagate && request.method == Method::Auto {
        csp::Order::DomWdeg
    } else {
        csp::Order::Given
    }
}
