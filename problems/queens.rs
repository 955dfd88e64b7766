//! N queens on an N×N board, so that none attacks another.
//!
//!     cargo run --example queens -- 8

use std::env;
use std::error::Error;

use csp::{Method, Model, all_different};

fn report(n: i64) -> Result<String, Box<dyn Error>> {
    let mut model = Model::new();
    // One variable for each row: the column of its queen. So no two queens share a row.
    let columns = model.ints(n.try_into()?, 0..n);
    // Two queens share a column, or a diagonal, if `column + slope · row` is the same for both.
    for slope in [0, 1, -1] {
        model.require(all_different(
            columns.iter().zip(0..).map(|(column, row)| column + slope * row),
        ));
    }

    let solver = model.solver().method(Method::Forward);
    let solution = solver.solve()?.solution.ok_or("the queens do not fit")?;
    let mut text = String::new();
    for queen in solution.values(&columns) {
        let squares = Vec::from_iter((0..n).map(|column| if column == queen { "Q" } else { "." }));
        text += &format!("{}\n", squares.join(" "));
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn Error>> {
    let n = env::args().nth(1).map_or(Ok(8), |text| text.parse())?;
    print!("{}", report(n)?);
    Ok(())
}

#[test]
fn prints_a_board_or_says_that_there_is_none() {
    assert_eq!(report(4).unwrap(), ". Q . .\n. . . Q\nQ . . .\n. . Q .\n");
    assert_eq!(report(3).unwrap_err().to_string(), "the queens do not fit");
}
