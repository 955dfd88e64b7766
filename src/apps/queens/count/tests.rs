use std::collections::BTreeSet;
use std::sync::Mutex;

use super::*;
use crate::apps::limits::Limits;

/// OEIS A000170 and A002562, from N = 0.
pub const TOTALS: [u128; 17] =
    [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712, 365_596, 2_279_184, 14_772_512];
const UNIQUE: [u128; 17] =
    [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45_752, 285_053, 1_846_955];

const METHODS: [Method; 2] = [Method::Bitmask, Method::Halves];

pub fn unlimited() -> Meter {
    Meter::new(&Limits::default())
}

fn finished(n: usize, method: Method, threads: usize) -> Count {
    count(n, method, true, threads, &unlimited(), &|_| ()).unwrap().unwrap()
}

/// Every solution in lexicographic order, by trying every permutation.
fn brute_force(n: usize) -> Vec<Vec<usize>> {
    let mut boards = vec![vec![]];
    for _ in 0..n {
        let longer = |board: Vec<usize>| -> Vec<_> {
            (0..n)
                .filter(|column| !board.contains(column))
                .map(|column| [&board[..], &[column]].concat())
                .collect()
        };
        boards = boards.into_iter().flat_map(longer).collect();
    }
    boards.retain(|board| (0..n).all(|a| (0..a).all(|b| board[a].abs_diff(board[b]) != a - b)));
    boards
}

fn least_image(board: &[usize]) -> Vec<usize> {
    let n = board.len();
    let transposed =
        (0..n).map(|column| board.iter().position(|&c| c == column).unwrap()).collect();
    let images = [board.to_vec(), transposed].into_iter();
    let images = images.flat_map(|b| [b.iter().rev().copied().collect(), b]);
    images.flat_map(|b: Vec<_>| [b.iter().map(|c| n - 1 - c).collect(), b]).min().unwrap()
}

#[test]
fn counts_are_the_published_ones() {
    for (method, last) in [(Method::Bitmask, 14), (Method::Halves, 16)] {
        for n in 1..=last {
            let found = finished(n, method, 2);
            assert_eq!(
                (found.total, found.unique),
                (TOTALS[n], Some(UNIQUE[n])),
                "{n} by {method:?}"
            );
        }
    }
}

#[test]
fn counts_and_solutions_match_brute_force() {
    for n in 1..=8 {
        let boards = brute_force(n);
        let classes: BTreeSet<_> = boards.iter().map(|board| least_image(board)).collect();
        for method in METHODS {
            let found = finished(n, method, 1);
            assert_eq!(
                (found.total, found.unique),
                (boards.len() as u128, Some(classes.len() as u128))
            );
        }
        assert_eq!(bitmask::solutions(n).unwrap().collect::<Vec<_>>(), boards);
    }
}

#[test]
fn the_bitmask_count_places_half_the_queens_of_a_full_search() {
    let mut solutions = bitmask::solutions(8).unwrap();
    assert_eq!(solutions.by_ref().count(), 92);
    assert_eq!(solutions.next(), None);
    assert_eq!(solutions.work(), 2056);
    assert_eq!(finished(8, Method::Bitmask, 1).work, 1028);
}

#[test]
fn a_stopped_enumeration_goes_on_where_it_was() {
    let mut interrupted = bitmask::solutions(12).unwrap();
    let mut stops = 0;
    for expected in bitmask::solutions(12).unwrap() {
        while interrupted.next_unless(|_| true).map(|found| assert_eq!(found, expected)).is_none() {
            stops += 1;
        }
    }
    assert!(stops > 0);
    assert_eq!(bitmask::solutions(bitmask::MAX_N).unwrap().next_unless(|_| true), None);
}

#[test]
fn threads_change_neither_the_count_nor_the_work() {
    for method in METHODS {
        for threads in [0, 2, 7] {
            assert_eq!(finished(11, method, threads), finished(11, method, 1));
        }
    }
}

#[test]
fn progress_rises_to_one() {
    for method in METHODS {
        let seen = Mutex::new(Vec::new());
        count(11, method, false, 3, &unlimited(), &|fraction| seen.lock().unwrap().push(fraction))
            .unwrap();
        let seen = seen.into_inner().unwrap();
        assert!(seen.len() > 1 && seen.is_sorted());
        assert_eq!(seen.last(), Some(&1.0));
    }
}

#[test]
fn a_work_limit_stops_the_largest_boards() {
    for method in METHODS {
        for n in [17, method.max_n() - 1, method.max_n()] {
            let meter = Meter::new(&Limits { work: Some(1000), ..Limits::default() });
            assert_eq!(count(n, method, true, 2, &meter, &|_| ()), Ok(None));
        }
    }
}

#[test]
fn one_request_stops_every_thread() {
    let limits = Limits::default();
    let meter = Meter::new(&limits);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while meter.work() == 0 {
                std::thread::yield_now();
            }
            limits.cancel.cancel();
        });
        assert_eq!(count(24, Method::Halves, false, 3, &meter, &|_| ()), Ok(None));
    });
    assert_eq!(meter.stopped(), Some(csp::Limit::Cancelled));
    assert_eq!(unique::from_total(32, 0, 3, &meter), Err(Stopped));
}

#[test]
fn sizes_out_of_range_are_errors() {
    for method in METHODS {
        let max_n = method.max_n();
        for n in [0, max_n + 1, usize::MAX] {
            assert_eq!(
                count(n, method, false, 1, &unlimited(), &|_| ()),
                Err(SizeError { n, max_n })
            );
        }
    }
    assert!(bitmask::solutions(0).is_err() && bitmask::solutions(bitmask::MAX_N + 1).is_err());
}

#[test]
fn parts_visit_every_piece_once() {
    for len in 1..200 {
        let order = driver::PartOrder::new(len);
        assert!(
            (0..len).map(|part| order.piece(part)).collect::<BTreeSet<_>>().into_iter().eq(0..len)
        );
    }
}
