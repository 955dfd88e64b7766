//! The public APIs of `csp::queens` and `csp::flatzinc`, as another program uses them.

use std::fmt::Display;
use std::io;

use csp::flatzinc::{self, Problem};
use csp::io::Format;
use csp::queens::{
    self, Board, Effort, Goal, Method, Order, Request, Search, Shard, Square, State, Table,
    Verdict, Writer,
};
use csp::{Limit, Limits, Status};
use serde_json::{Value, json};

use crate::Sandbox;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[track_caller]
fn assert_fails<T>(result: std::result::Result<T, impl Display>, cause: &str) {
    let message = format!("{:#}", result.err().expect("it must fail"));
    assert!(message.contains(cause), "{message}");
}

fn request(goal: Goal) -> Request {
    Request { goal, ..Request::default() }
}

#[test]
fn queens_are_solved_at_every_scale() -> Result {
    for (n, method) in [(1, Method::Forward), (8, Method::Forward), (1000, Method::Construct)] {
        let board = Board::new(n)?;
        let outcome = queens::solve(&board, &Limits::default())?;
        assert_eq!((outcome.method, outcome.total), (method, Some(1)));
        assert_eq!(queens::check(&board, &outcome.solution.unwrap()), [""; 0]);
    }
    let board = Board::new(3)?;
    let outcome = queens::solve(&board, &Limits::default())?;
    assert_eq!((outcome.summary.status, outcome.solution), (Status::Infeasible, None));
    assert_fails(queens::solve(&Board::new(Board::MAX_N)?, &Limits::default()), "takes N up to");
    Ok(())
}

#[test]
fn a_list_of_queens_ends_at_a_limit_or_an_error() -> Result {
    let board = Board::new(13)?;
    let all = request(Goal::All);
    for threads in [0, 2] {
        let limits = Limits { threads, ..Limits::default() };
        assert_eq!(Search::new(&board, &all, &limits)?.run(|_| Ok(()))?.total, Some(73_712));
    }
    let limits = Limits { work: Some(10), ..Limits::default() };
    let outcome = Search::new(&board, &all, &limits)?.run(|_| Ok(()))?;
    assert_eq!((outcome.total, outcome.summary.stopped), (None, Some(Limit::Nodes)));
    let search = Search::new(&board, &all, &Limits::default())?;
    assert_fails(search.run(|_| Err(io::Error::other("the disk is full"))), "the disk is full");
    Ok(())
}

#[test]
fn bad_boards_and_requests_are_refused() -> Result {
    assert_fails(Board::new(0), "N must be from 1");
    let far = Square { row: usize::MAX, column: 0 };
    assert_fails(Board::new(8)?.with(&[], &[far]), "is off the 8×8 board");
    assert_fails(Board::read("no such board"), "cannot read");

    let board = Board::new(8)?.with(&["1,1".parse()?], &[])?;
    let state = |shard| Some(State { folder: "unused".into(), shard: Some(shard) });
    let count = request(Goal::Count);
    for (bad, cause) in [
        (request(Goal::First(0)), "at least one solution"),
        (Request { unique: true, ..request(Goal::All) }, "need an empty board"),
        (Request { trace: true, ..count.clone() }, "a count has no trace"),
        (Request { state: state(Shard { index: 0, of: 0 }), ..count.clone() }, "shard's index"),
        (Request { method: Method::Repair, ..count.clone() }, "finds only one solution"),
        (Request { method: Method::Halves, ..count.clone() }, "takes no given squares"),
        (
            Request { method: Method::Forward, order: Some(Order::Activity), ..count.clone() },
            "learn",
        ),
    ] {
        assert_fails(Search::new(&board, &bad, &Limits::default()), cause);
    }
    let search = Search::new(&board, &count, &Limits::default())?;
    assert_fails(Writer::new(&search, Format::Svg, None, io::sink()), "only as text, json");
    assert_fails(Table::of_sizes(0..=4, &count, &Limits::default()), "from at least 1");
    Ok(())
}

#[test]
fn the_checks_of_queens_name_faults() -> Result {
    let board = Board::new(4)?.with(&[], &["1,2".parse()?])?;
    assert_eq!(queens::check(&board, &[1, 3, 0, 2]), ["the queen at (1,2) is on a blocked square"]);
    assert_eq!(queens::check(&board, &[]), ["it has 0 rows, not 4"]);
    assert!(queens::check(&board, &[2, 0, 3, usize::MAX])[0].ends_with("is off the 4×4 board"));

    let sandbox = Sandbox::of(&[("both.txt", "2 4 1 3\n3 1 4 2\n")]);
    let path = sandbox.0.path().join("both.txt");
    assert!(Verdict::of_file(&path, None)?.is_valid());
    let verdict = Verdict::of_file(&path, Some(&board))?;
    assert_eq!((verdict.checked, verdict.invalid), (2, 1));
    assert_fails(verdict.write(Format::Csv, io::sink()), "cannot be written as csv");
    Ok(())
}

#[test]
fn only_a_board_without_a_completion_has_a_conflict() -> Result {
    let limits = Limits::default();
    let board = Board::new(8)?.with(&["1,1".parse()?], &[])?;
    assert!(queens::solve(&board, &limits)?.explain(Effort::Quick, &limits)?.is_none());

    let board = board.with(&["2,3".parse()?, "8,7".parse()?], &[])?;
    let search = Search::new(&board, &Request::default(), &limits)?;
    let mut writer = Writer::new(&search, Format::Json, None, vec![])?;
    let mut outcome = search.run(|solution| writer.solution(solution))?;
    outcome.explain(Effort::Quick, &limits)?;
    writer.finish(&outcome)?;
    let written: Value = serde_json::from_slice(&writer.into_inner())?;
    assert_eq!(written["solutions"], json!([]));
    assert_eq!(written["conflict"]["queens"].as_array().map(Vec::len), Some(2));
    Ok(())
}

#[test]
fn a_flatzinc_problem_can_be_solved_again() -> Result {
    let text = "var 1..3: x :: output_var; constraint int_ne(x, 2); solve satisfy;";
    let problem = Problem::parse("small.fzn", text)?;
    for (wanted, found, is_complete) in [(1, 1, false), (5, 2, true)] {
        let request = flatzinc::Request { solutions: wanted, is_free: false };
        let mut writer = flatzinc::Writer::new(Format::Json, vec![])?;
        let outcome = problem
            .solve(&request, &Limits::default(), |solution| writer.solution(solution).unwrap())?;
        assert_eq!((outcome.solutions, outcome.is_complete), (found, is_complete));
        writer.finish(&outcome)?;
        let written: Value = serde_json::from_slice(&writer.into_inner())?;
        assert_eq!(written["solutions"].as_array().map(Vec::len), Some(found as usize));
    }
    let nothing = flatzinc::Request { solutions: 0, is_free: false };
    assert_fails(problem.solve(&nothing, &Limits::default(), |_| {}), "at least one solution");
    Ok(())
}

#[test]
fn bad_flatzinc_is_refused_with_its_place() {
    let unknown = "var 1..3: x;\nconstraint no_such(x);\nsolve satisfy;";
    assert_fails(Problem::parse("bad.fzn", unknown), "bad.fzn:2:");
    assert_fails(Problem::parse("bad.json", "{"), "bad.json:1:");
    assert_fails(Problem::read("no such model"), "cannot read");
    assert_fails(flatzinc::Writer::new(Format::Html, io::sink()), "only as text, json");
}
