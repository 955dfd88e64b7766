% Pack the most valuable items that fit.
int: n;
int: capacity;
array[1..n] of int: weight;
array[1..n] of int: value;

array[1..n] of var 0..1: take;

constraint sum(i in 1..n)(weight[i] * take[i]) <= capacity;

solve maximize sum(i in 1..n)(value[i] * take[i]);
