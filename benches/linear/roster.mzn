% Give each nurse a shift or a rest on each day, as near to their wishes as can be.
int: nurses;
int: days;
int: OFF = 0;
int: EARLY = 1;
int: NIGHT = 3;
array[1..days, EARLY..NIGHT] of int: need;
int: least_shifts;
int: most_shifts;
int: most_in_a_row;
array[1..nurses, 1..days, EARLY..NIGHT] of int: dislike;

array[1..nurses, 1..days] of var OFF..NIGHT: shift;

constraint forall(d in 1..days, s in EARLY..NIGHT)(
  sum(n in 1..nurses)(shift[n, d] = s) >= need[d, s]
);
constraint forall(n in 1..nurses)(
  sum(d in 1..days)(shift[n, d] != OFF) >= least_shifts /\
  sum(d in 1..days)(shift[n, d] != OFF) <= most_shifts
);
constraint forall(n in 1..nurses, d in 1..days - 1)(
  shift[n, d] = NIGHT -> shift[n, d + 1] != EARLY
);
constraint forall(n in 1..nurses, d in 1..days - most_in_a_row)(
  exists(e in d..d + most_in_a_row)(shift[n, e] = OFF)
);

solve minimize sum(n in 1..nurses, d in 1..days, s in EARLY..NIGHT)(
  dislike[n, d, s] * (shift[n, d] = s)
);
