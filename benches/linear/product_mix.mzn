% Make the most profitable products from the resources at hand.
int: products;
int: resources;
array[1..products] of int: profit;
array[1..resources] of int: available;
array[1..resources, 1..products] of int: use;

array[1..products] of var int: make;

constraint forall(p in 1..products)(make[p] >= 0);
constraint forall(r in 1..resources)(sum(p in 1..products)(use[r, p] * make[p]) <= available[r]);

solve maximize sum(p in 1..products)(profit[p] * make[p]);
