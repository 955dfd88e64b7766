% One constraint for each value of `rule`. `.ci/check-minizinc` compares the solutions with Gecode's.
include "globals.mzn";

int: rule;
array [1..4] of var 1..4: x;
array [1..2] of var 0..2: y;
var bool: b;
array [1..3] of var 1..2: word;
array [1..3] of var opt 1..4: maybe = [if b then x[1] else <> endif, x[2], if x[4] > 2 then x[3] else <> endif];

constraint if rule = 1 then alldifferent(x) /\ x[y[1]] = y[2] + 1
  elseif rule = 2 then table([x[1], x[2], y[1]], [| 1, 2, 0 | 4, 4, 2 | 3, 1, 1 | 9, 1, 1 |])
  elseif rule = 3 then cumulative(x, [2, y[1], 1, 3], [1, 2, y[2], 1], 2)
  elseif rule = 4 then disjunctive(x, [1, y[1], y[2], 2])
  elseif rule = 5 then disjunctive_strict(x, [1, y[1], y[2], 2])
  elseif rule = 6 then circuit(x)
  elseif rule = 7 then subcircuit(x)
  elseif rule = 8 then lex_less(y, [x[1] - 1, x[2] - 1, x[3]]) /\ lex_lesseq([x[4], x[3]], y)
  elseif rule = 9 then inverse(x, [x[2], x[1], x[4], x[3]])
  elseif rule = 10 then regular(word, 2, 2, [| 1, 2 | 1, 0 |], 1, {2}) /\ x[1] = x[2]
  elseif rule = 11 then global_cardinality(x, [1, 3], y) /\ count(x, 2) >= 1
  elseif rule = 12 then diffn([x[1], x[2]], [x[3], x[4]], [2, 3], [y[1] + 1, 2])
  elseif rule = 13 then (b <-> alldifferent(x)) /\ max(x) - min(y) = 3
  elseif rule = 14 then x[1] div y[1] = x[2] mod 3 /\ x[3] * y[2] > abs(x[4] - 3)
  elseif rule = 15 then let { var set of 1..4: s } in card(s) = y[1] /\ forall (v in x) (v in s)
  elseif rule = 16 then regular(x, ".* 2 [3-4]+ .?") /\ regular(y, 2, 0..2, array2d(1..2, 0..2, [1, 2, 0, 0, 1, 2]), 1, 2..2)
  elseif rule = 17 then diffn([x[1], x[2], 2], [x[3], 1, x[4]], [2, y[1], 1], [1, 2, y[2]])
  elseif rule = 18 then cumulative(maybe, [2, y[1], 1], [1, 2, y[2]], 2)
  elseif rule = 19 then disjunctive(maybe, [2, y[1], 1])
  elseif rule = 20 then disjunctive_strict(maybe, [2, y[1], 1])
  elseif rule = 21 then [| 1, 2, 4 | 4, 3, 1 |][word[1], y[1] + 1] = x[1] /\ array2d(1..2, 1..2, x)[y[2], x[1]] = 3
  else table([b, y[1] > 0], [| true, false | false, true |]) /\ lex_less([b], [x[1] > 2])
  endif;
constraint rule = 10 \/ word = [1, 1, 1];

solve satisfy;
output ["\(x) \(y) \(b) \(word)"];
