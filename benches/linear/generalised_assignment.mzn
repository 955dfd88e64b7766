% Give each job to an agent who has the time for it, at the least cost.
int: agents;
int: jobs;
array[1..agents] of int: capacity;
array[1..agents, 1..jobs] of int: time;
array[1..agents, 1..jobs] of int: cost;

array[1..jobs] of var 1..agents: agent;

constraint forall(a in 1..agents)(sum(j in 1..jobs)(time[a, j] * (agent[j] = a)) <= capacity[a]);

solve minimize sum(j in 1..jobs)(cost[agent[j], j]);
