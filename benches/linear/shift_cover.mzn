% Hire staff on patterns of work, so that every period has enough, at the least cost.
int: periods;
int: patterns;
array[1..periods] of int: need;
array[1..patterns] of int: wage;
array[1..patterns] of set of 1..periods: works;

array[1..patterns] of var 0..1000: hire;

constraint forall(t in 1..periods)(sum(p in 1..patterns where t in works[p])(hire[p]) >= need[t]);

solve minimize sum(p in 1..patterns)(wage[p] * hire[p]);
