% A knapsack with several copies of each item in stock.
int: n;
int: capacity;
array[1..n] of int: weight;
array[1..n] of int: value;
array[1..n] of int: stock;

array[1..n] of var 0..1000: take;

constraint forall(i in 1..n)(take[i] <= stock[i]);
constraint sum(i in 1..n)(weight[i] * take[i]) <= capacity;

solve maximize sum(i in 1..n)(value[i] * take[i]);
