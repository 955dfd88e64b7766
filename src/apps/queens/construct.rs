//! One solution from a formula: knight's moves through the even columns and then the odd ones,
//! with a few queens moved where N leaves 2 or 3 on division by 6.

/// The columns of a solution, in constant memory. There is none for N = 2 and 3.
pub fn construct(n: usize) -> Option<impl ExactSizeIterator<Item = usize> + Clone> {
    let evens = n / 2;
    let odds = n - evens;
    let column = move |row: usize| match (n % 6, row.checked_sub(evens)) {
        (3, None) => 2 * ((row + 1) % evens) + 1,
        (_, None) => 2 * row + 1,
        (3, Some(odd)) => 2 * ((odd + 2) % odds),
        (2, Some(odd @ (0 | 1))) => 2 - 2 * odd,
        (2, Some(odd)) if odd == odds - 1 => 4,
        (2, Some(odd)) => 2 * odd + 2,
        (_, Some(odd)) => 2 * odd,
    };
    (n != 2 && n != 3).then(|| (0..n).map(column))
}

#[test]
fn every_size_gets_a_solution() {
    use super::{board::Board, board::squares, check::Checker};
    for n in (4..500).chain([1]) {
        assert_eq!(
            Checker::new(n).faults(&Board::empty(n), squares(construct(n).unwrap())),
            [""; 0]
        );
    }
}
