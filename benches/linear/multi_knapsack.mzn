% Choose the most valuable projects within several budgets.
int: n;
int: budgets;
array[1..budgets] of int: budget;
array[1..budgets, 1..n] of int: need;
array[1..n] of int: value;

array[1..n] of var bool: chosen;

constraint forall(b in 1..budgets)(sum(i in 1..n)(need[b, i] * chosen[i]) <= budget[b]);

solve maximize sum(i in 1..n)(value[i] * chosen[i]);
