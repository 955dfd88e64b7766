% Open some sites, and serve each customer from an open one.
int: sites;
int: customers;
array[1..sites] of int: rent;
array[1..customers, 1..sites] of int: cost;

array[1..sites] of var bool: open;
array[1..customers] of var 1..sites: site;

constraint forall(c in 1..customers)(open[site[c]]);

solve minimize sum(s in 1..sites)(rent[s] * open[s]) + sum(c in 1..customers)(cost[c, site[c]]);
