% Decide when to make each product, weighing set-ups against stock.
int: products;
int: periods;
int: capacity;
array[1..products, 1..periods] of int: demand;
array[1..products] of int: setup_cost;
array[1..products] of int: holding_cost;
int: M = 100000;

array[1..products, 1..periods] of var 0..M: make;
array[1..products, 0..periods] of var 0..M: stock;
array[1..products, 1..periods] of var 0..1: setup;

constraint forall(p in 1..products)(stock[p, 0] = 0);
constraint forall(p in 1..products, t in 1..periods)(
  stock[p, t] = stock[p, t - 1] + make[p, t] - demand[p, t] /\ make[p, t] <= M * setup[p, t]
);
constraint forall(t in 1..periods)(sum(p in 1..products)(make[p, t]) <= capacity);

solve minimize sum(p in 1..products, t in 1..periods)(
  setup_cost[p] * setup[p, t] + holding_cost[p] * stock[p, t]
);
