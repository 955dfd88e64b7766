% Give each worker one job, at the least cost.
int: n;
array[1..n, 1..n] of int: cost;

array[1..n, 1..n] of var 0..1: x;

constraint forall(i in 1..n)(sum(j in 1..n)(x[i, j]) = 1);
constraint forall(j in 1..n)(sum(i in 1..n)(x[i, j]) = 1);

solve minimize sum(i, j in 1..n)(cost[i, j] * x[i, j]);
