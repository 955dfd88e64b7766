% Open some sites, and serve each customer from one that has room.
int: sites;
int: customers;
array[1..sites] of int: rent;
array[1..sites] of int: capacity;
array[1..customers] of int: demand;
array[1..customers, 1..sites] of int: cost;

array[1..sites] of var 0..1: open;
array[1..customers, 1..sites] of var 0..1: serve;

constraint forall(c in 1..customers)(sum(s in 1..sites)(serve[c, s]) = 1);
constraint forall(s in 1..sites)(
  sum(c in 1..customers)(demand[c] * serve[c, s]) <= capacity[s] * open[s]
);

solve minimize sum(s in 1..sites)(rent[s] * open[s])
  + sum(c in 1..customers, s in 1..sites)(cost[c, s] * serve[c, s]);
