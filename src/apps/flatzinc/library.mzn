% The solver's library for MiniZinc. `csp minizinc install` cuts it into files at the lines "%% name".

%% redefinitions.mzn
include "nosets.mzn";

%% redefinitions-2.0.mzn
predicate bool_clause_reif(array [int] of var bool: as, array [int] of var bool: bs, var bool: b);
predicate array_int_maximum(var int: m, array [int] of var int: x);
predicate array_int_minimum(var int: m, array [int] of var int: x);
predicate array_float_maximum(var float: m, array [int] of var float: x);
predicate array_float_minimum(var float: m, array [int] of var float: x);

%% csp.mzn
predicate csp_table(array [int] of var int: x, array [int] of int: cells);
predicate csp_disjunctive(array [int] of var int: s, array [int] of var int: d);
predicate csp_regular(
  array [int] of var int: x, set of int: letters, array [int] of int: next, int: start, set of int: finals
);
predicate csp_diffn(
  array [int] of var int: x, array [int] of var int: y, array [int] of var int: dx, array [int] of var int: dy
);
predicate csp_circuit(array [int] of var int: x, int: first);
predicate csp_subcircuit(array [int] of var int: x, int: first);

% If `is_tied[i]`, the first i items are equal, and the next must not be greater.
predicate csp_lex(array [int] of var int: x, array [int] of var int: y, bool: may_tie) =
  let {
    int: n = min(length(x), length(y));
    array [0..n] of var bool: is_tied;
  } in
    is_tied[0] /\ (is_tied[n] -> length(x) < length(y) + may_tie) /\
    forall (i in 1..n) (
      (is_tied[i] -> is_tied[i - 1]) /\ (is_tied[i - 1] -> x[i] <= y[i]) /\
      (is_tied[i - 1] /\ not is_tied[i] -> x[i] < y[i]) /\ (is_tied[i] -> x[i] >= y[i])
    );

%% fzn_all_different_int.mzn
predicate fzn_all_different_int(array [int] of var int: x);

%% fzn_table_int.mzn
include "csp.mzn";
predicate fzn_table_int(array [int] of var int: x, array [int, int] of int: t) =
  if length(x) = 0 then true else csp_table(x, array1d(t)) endif;

%% fzn_table_bool.mzn
include "csp.mzn";
predicate fzn_table_bool(array [int] of var bool: x, array [int, int] of bool: t) =
  if length(x) = 0 then true else csp_table([bool2int(b) | b in x], [bool2int(b) | b in t]) endif;

%% fzn_cumulative.mzn
predicate fzn_cumulative(
  array [int] of var int: s, array [int] of var int: d, array [int] of var int: r, var int: b
);

%% fzn_cumulative_opt.mzn
include "fzn_cumulative.mzn";
% A task that takes no time holds no resource.
predicate fzn_cumulative_opt(
  array [int] of var opt int: s, array [int] of var int: d, array [int] of var int: r, var int: b
) = fzn_cumulative([deopt(start) | start in s], [occurs(s[i]) * d[i] | i in index_set(s)], array1d(r), b);

%% fzn_disjunctive_opt.mzn
include "csp.mzn";
predicate fzn_disjunctive_opt(array [int] of var opt int: s, array [int] of var int: d) =
  csp_disjunctive([deopt(start) | start in s], [occurs(s[i]) * d[i] | i in index_set(s)]);

%% fzn_disjunctive_strict_opt.mzn
include "fzn_disjunctive_opt.mzn";
predicate fzn_disjunctive_strict_opt(array [int] of var opt int: s, array [int] of var int: d) =
  forall (duration in d) (duration >= 0) /\ fzn_disjunctive_opt(s, d) /\
  forall (i, j in index_set(d) where i < j /\ (lb(d[i]) <= 0 \/ lb(d[j]) <= 0)) (
    absent(s[i]) \/ absent(s[j]) \/ deopt(s[i]) + d[i] <= deopt(s[j]) \/ deopt(s[j]) + d[j] <= deopt(s[i])
  );

%% fzn_disjunctive.mzn
include "csp.mzn";
predicate fzn_disjunctive(array [int] of var int: s, array [int] of var int: d) =
  forall (duration in d) (duration >= 0) /\ csp_disjunctive(s, d);

%% fzn_disjunctive_strict.mzn
include "csp.mzn";
% Here, a task that takes no time must not fall inside another.
predicate fzn_disjunctive_strict(array [int] of var int: s, array [int] of var int: d) =
  forall (duration in d) (duration >= 0) /\ csp_disjunctive(s, d) /\
  forall (i, j in index_set(d) where i < j /\ (lb(d[i]) <= 0 \/ lb(d[j]) <= 0)) (
    s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]
  );

%% fzn_circuit.mzn
include "csp.mzn";
predicate fzn_circuit(array [int] of var int: x) =
  if length(x) = 0 then true
  else forall (i in index_set(x)) (x[i] != i /\ x[i] in index_set(x)) /\ csp_circuit(x, min(index_set(x)))
  endif;

%% fzn_subcircuit.mzn
include "csp.mzn";
predicate fzn_subcircuit(array [int] of var int: x) =
  if length(x) = 0 then true else csp_subcircuit(x, min(index_set(x))) endif;

%% fzn_lex_less_int.mzn
include "csp.mzn";
predicate fzn_lex_less_int(array [int] of var int: x, array [int] of var int: y) =
  csp_lex([item | item in x], [item | item in y], false);

%% fzn_lex_less_bool.mzn
include "csp.mzn";
predicate fzn_lex_less_bool(array [int] of var bool: x, array [int] of var bool: y) =
  csp_lex([item | item in x], [item | item in y], false);

%% fzn_lex_lesseq_int.mzn
include "csp.mzn";
predicate fzn_lex_lesseq_int(array [int] of var int: x, array [int] of var int: y) =
  csp_lex([item | item in x], [item | item in y], true);

%% fzn_lex_lesseq_bool.mzn
include "csp.mzn";
predicate fzn_lex_lesseq_bool(array [int] of var bool: x, array [int] of var bool: y) =
  csp_lex([item | item in x], [item | item in y], true);

%% fzn_inverse.mzn
include "fzn_all_different_int.mzn";
predicate fzn_inverse(array [int] of var int: f, array [int] of var int: invf) =
  forall (next in f) (next in index_set(invf)) /\ forall (next in invf) (next in index_set(f)) /\
  forall (i in index_set(f), j in index_set(invf)) (f[i] = j <-> invf[j] = i);

%% fzn_regular.mzn
include "csp.mzn";
predicate fzn_regular(
  array [int] of var int: x, int: Q, int: S, array [int, int] of int: d, int: q0, set of int: F
) = csp_regular(array1d(x), 1..S, array1d(d), q0, F);

%% fzn_regular_set.mzn
include "csp.mzn";
predicate fzn_regular_set(
  array [int] of var int: x, int: Q, set of int: S, array [int, int] of int: d, int: q0, set of int: F
) = csp_regular(array1d(x), S, [d[q, s] | q in 1..Q, s in S], q0, F);
predicate fzn_regular(
  array [int] of var int: x, int: Q, set of int: S, array [int, int] of int: d, int: q0, set of int: F
) = fzn_regular_set(x, Q, S, d, q0, F);

%% fzn_diffn.mzn
include "csp.mzn";
predicate fzn_diffn(
  array [int] of var int: x, array [int] of var int: y, array [int] of var int: dx, array [int] of var int: dy
) = csp_diffn(array1d(x), array1d(y), array1d(dx), array1d(dy));
