//! Why a board has no completion: a minimal set of its given queens and blocks.

use anyhow::Result;
use serde_json::{Value, json};

use super::board::{Board, Square};
use super::check::attack_in_words;
use super::model::Queens;
use crate::apps::limits::Limits;

/// Given squares that alone leave no completion.
pub struct Cause {
    pub board: Board,
    /// Whether each of them is needed.
    pub minimal: bool,
}

const MAX_SQUARES_SHOWN: usize = 100;

impl Cause {
    /// For a board that has no completion. A limit can leave the set larger than it need be.
    pub fn of(board: &Board, limits: &Limits) -> Result<Self> {
        let Queens { mut model, columns, .. } = Queens::new(&Board::empty(board.n))?;
        let givens: Vec<Square> = board.queens.iter().chain(&board.blocks).copied().collect();
        for (index, square) in givens.iter().enumerate() {
            let is_there = columns[square.row].eq(square.column as i64);
            model.rule(
                square.to_string(),
                if index < board.queens.len() { is_there } else { !is_there },
            );
        }
        let Some(conflict) = limits.solver(&model).conflict()? else {
            return Ok(Cause { board: board.clone(), minimal: false });
        };
        let mut blamed = Board::empty(board.n);
        for rule in conflict.rules {
            if rule.index < board.queens.len() { &mut blamed.queens } else { &mut blamed.blocks }
                .insert(givens[rule.index]);
        }
        Ok(Cause { board: blamed, minimal: conflict.minimal })
    }

    pub fn in_words(&self) -> String {
        let (queens, blocks) = (
            Vec::from_iter(self.board.queens.iter().copied()),
            Vec::from_iter(self.board.blocks.iter().copied()),
        );
        let list = |one: &str, squares: &[Square]| match squares.len() {
            0 => None,
            1 => Some(format!("the {one} at {}", squares[0])),
            2..=MAX_SQUARES_SHOWN => Some(format!(
                "the {one}s at {}",
                Vec::from_iter(squares.iter().map(Square::to_string)).join(" ")
            )),
            count => Some(format!("{count} {one}s (--format json lists them)")),
        };
        match (&queens[..], &blocks[..]) {
            ([], []) => format!("Even the empty board has no solution for N = {}.", self.board.n),
            ([queen], [block]) if queen == block => {
                format!("The given queen at {queen} is on a blocked square.")
            }
            (&[a, b], []) if a.shared_line(b).is_some() => {
                format!("As given, {}.", attack_in_words([a, b]))
            }
            _ => {
                let parts: Vec<String> = [list("queen", &queens), list("block", &blocks)]
                    .into_iter()
                    .flatten()
                    .collect();
                let verdict = match (self.minimal, queens.len() + blocks.len()) {
                    (true, 1) => "",
                    (true, _) => " Each of these is needed for that.",
                    (false, _) => " Fewer may be enough: the search for them was cut short.",
                };
                format!("It is ruled out by {}.{verdict}", parts.join(" with "))
            }
        }
    }

    pub fn json(&self) -> Value {
        let [queens, blocks] = [&self.board.queens, &self.board.blocks].map(|squares| {
            Vec::from_iter(squares.iter().map(|square| [square.row + 1, square.column + 1]))
        });
        json!({ "queens": queens, "blocks": blocks, "minimal": self.minimal })
    }
}
