% Ship goods from plants to markets, at the least cost.
int: plants;
int: markets;
array[1..plants] of int: supply;
array[1..markets] of int: demand;
array[1..plants, 1..markets] of int: cost;

array[1..plants, 1..markets] of var 0..10000: ship;

constraint forall(p in 1..plants)(sum(m in 1..markets)(ship[p, m]) <= supply[p]);
constraint forall(m in 1..markets)(sum(p in 1..plants)(ship[p, m]) >= demand[m]);

solve minimize sum(p in 1..plants, m in 1..markets)(cost[p, m] * ship[p, m]);
