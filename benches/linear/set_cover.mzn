% Build the cheapest stations that reach every town.
int: towns;
int: stations;
array[1..stations] of int: cost;
array[1..towns] of set of 1..stations: near;

array[1..stations] of var 0..1: build;

constraint forall(t in 1..towns)(sum(s in near[t])(build[s]) >= 1);

solve minimize sum(s in 1..stations)(cost[s] * build[s]);
