//! Why a board has no completion: a minimal set of its given queens and blocks.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use serde_json::{Value, json};

use super::board::{Board, Square};
use super::check::{attack_in_words, contradiction};
use super::model::{MAX_QUEENS, Queens};
use crate::apps::limits::Limits;

/// A quick search gets this many nodes times squares, but at least `MIN_QUICK_NODES`, on boards up
/// to `MAX_QUICK_N`. That is a fraction of a second.
const QUICK_WORK: u64 = 4_000_000;
const MIN_QUICK_NODES: u64 = 3000;
const MAX_QUICK_N: usize = 200;
/// Above this size, the empty board has a solution.
const MAX_UNSOLVABLE_N: usize = 3;
/// Above this size, every square is in some solution, so two queens that attack are both needed.
const MAX_N_WITH_DEAD_SQUARES: usize = 6;
const MAX_SQUARES_SHOWN: usize = 100;

/// How long to look for a [`Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a fraction of a second, measured in nodes.
    Quick,
    /// Until it is minimal, or a limit is reached.
    UntilMinimal,
}

/// Given squares that alone leave no completion. It displays as a sentence.
#[derive(Clone, Debug)]
pub struct Conflict {
    /// The board with only those squares.
    pub board: Board,
    /// Whether each of them is proved to be needed.
    pub is_minimal: bool,
    /// Whether [`Effort::UntilMinimal`] would search further.
    pub more_effort_helps: bool,
}

impl Conflict {
    /// The board is proved to have no completion.
    pub(super) fn find(board: &Board, effort: Effort, limits: &Limits) -> Result<Self> {
        let n = board.n;
        let pair = contradiction(board);
        let can_go_on = pair.is_none() && effort == Effort::Quick && n <= MAX_QUEENS;
        let mut conflict = if n > MAX_UNSOLVABLE_N
            && let Some(pair) = pair
        {
            Conflict::new(pair, n > MAX_N_WITH_DEAD_SQUARES)
        } else if effort == Effort::UntilMinimal && n <= MAX_QUEENS {
            Conflict::by_search(board, limits)?
        } else if n <= MAX_QUICK_N {
            let nodes = MIN_QUICK_NODES.max(QUICK_WORK / n.pow(2) as u64);
            Conflict::by_search(board, &Limits { work: Some(nodes), ..limits.clone() })?
        } else {
            Conflict::new(board.clone(), false)
        };
        conflict.more_effort_helps = can_go_on && !conflict.is_minimal;
        Ok(conflict)
    }

    fn new(board: Board, is_minimal: bool) -> Self {
        Conflict { board, is_minimal, more_effort_helps: false }
    }

    /// A limit can leave the set larger than it need be.
    fn by_search(board: &Board, limits: &Limits) -> Result<Self> {
        let Queens { mut model, columns, .. } = Queens::new(&Board::empty(board.n))?;
        let givens: Vec<Square> = board.queens.iter().chain(&board.blocks).copied().collect();
        let is_queen = |index: usize| index < board.queens.len();
        for (index, square) in givens.iter().enumerate() {
            let is_there = columns[square.row].eq(square.column as i64);
            model.rule(square.to_string(), if is_queen(index) { is_there } else { !is_there });
        }
        let Some(conflict) = limits.solver(&model).conflict()? else {
            return Ok(Conflict::new(board.clone(), false));
        };
        let mut blamed = Board::empty(board.n);
        for rule in conflict.rules {
            let squares =
                if is_queen(rule.index) { &mut blamed.queens } else { &mut blamed.blocks };
            squares.insert(givens[rule.index]);
        }
        Ok(Conflict::new(blamed, conflict.minimal))
    }

    pub(super) fn json(&self) -> Value {
        let pairs = |squares: &BTreeSet<Square>| {
            Vec::from_iter(squares.iter().map(|square| [square.row + 1, square.column + 1]))
        };
        let Board { queens, blocks, .. } = &self.board;
        json!({ "queens": pairs(queens), "blocks": pairs(blocks), "minimal": self.is_minimal })
    }
}

/// "the queens at (1,1) (8,7)".
fn squares_in_words(noun: &str, squares: &[Square]) -> Option<String> {
    match squares.len() {
        0 => None,
        1 => Some(format!("the {noun} at {}", squares[0])),
        2..=MAX_SQUARES_SHOWN => {
            let places = Vec::from_iter(squares.iter().map(Square::to_string));
            Some(format!("the {noun}s at {}", places.join(" ")))
        }
        count => Some(format!("{count} {noun}s (--format json lists them)")),
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let queens = Vec::from_iter(self.board.queens.iter().copied());
        let blocks = Vec::from_iter(self.board.blocks.iter().copied());
        match (&queens[..], &blocks[..]) {
            ([], []) => write!(f, "Even the empty board has no solution for N = {}.", self.board.n),
            ([queen], [block]) if queen == block => {
                write!(f, "The given queen at {queen} is on a blocked square.")
            }
            (&[a, b], []) if a.shared_line(b).is_some() => {
                write!(f, "As given, {}.", attack_in_words([a, b]))
            }
            _ => {
                let parts =
                    [squares_in_words("queen", &queens), squares_in_words("block", &blocks)];
                let parts = Vec::from_iter(parts.into_iter().flatten());
                let remark = match (self.is_minimal, queens.len() + blocks.len()) {
                    (true, 1) => "",
                    (true, _) => " Each of these is needed for that.",
                    (false, _) => " Fewer may be enough: the search for them was cut short.",
                };
                write!(f, "It is ruled out by {}.{remark}", parts.join(" with "))
            }
        }
    }
}
