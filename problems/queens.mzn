% N-Queens: one column variable for each row.
include "alldifferent.mzn";

int: n;
array [1..n] of var 1..n: column;

constraint alldifferent(column);
constraint alldifferent(row in 1..n) (column[row] + row);
constraint alldifferent(row in 1..n) (column[row] - row);

solve :: int_search(column, first_fail, indomain_min) satisfy;
