% Pack the items into the fewest bins.
int: n;
int: capacity;
array[1..n] of int: size;

array[1..n, 1..n] of var 0..1: x;
array[1..n] of var 0..1: used;

constraint forall(i in 1..n)(sum(b in 1..n)(x[i, b]) = 1);
constraint forall(b in 1..n)(sum(i in 1..n)(size[i] * x[i, b]) <= capacity * used[b]);

solve minimize sum(used);
