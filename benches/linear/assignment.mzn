% Give each worker one job, at the least cost.
include "all_different.mzn";

int: n;
array[1..n, 1..n] of int: cost;

array[1..n] of var 1..n: job;

constraint all_different(job);

solve minimize sum(i in 1..n)(cost[i, job[i]]);
