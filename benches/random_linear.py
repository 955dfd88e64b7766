"""Random, mostly linear models that are too large for brute force, solved by csp and by CP-SAT."""

import random
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ortools.sat.python import cp_model

from common import SCRATCH, Options, csp, header, require, row
from minizinc import capture
from random_models import call

FLAGS = ["", "-f", "-f -p 2"]
CSP_MILLISECONDS = 200
CPSAT_SECONDS = 0.2
# FlatZinc's bounds count as none beyond 5e10, and csp's sums stay within 2^61.
MAX_VALUE = 4 * 10**10
MAX_TERM = 2**54
MAX_SUM = 2**59

# The factor of each variable.
Terms = dict[str, int]


@dataclass(frozen=True)
class Row:
    """The terms add up to at most the bound."""

    terms: Terms
    bound: int


class Model:
    """One model in both languages. Most constraints hold for one hidden assignment."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.is_huge = rng.random() < 1 / 3
        self.cpsat = cp_model.CpModel()
        self.declarations: list[str] = []
        self.constraints: list[str] = []
        # Each variable in CP-SAT, its hidden value, and the largest magnitude in its domain.
        self.vars: dict[str, cp_model.IntVar] = {}
        self.values: dict[str, int] = {}
        self.sizes: dict[str, int] = {}
        # Sums take a Boolean through its twin in `ints`.
        self.ints: list[str] = []
        self.twins: dict[str, str] = {}
        self.rows: list[Row] = []

        for _ in range(2):
            self.boolean(rng.random() < 0.5)
        self.decisions = [self.integer() for _ in range(3)]
        share_of_booleans = rng.choice([0.2, 0.5, 1])
        for _ in range(rng.randint(10, 35)):
            if rng.random() < share_of_booleans:
                self.boolean(rng.random() < 0.5)
            else:
                self.decisions.append(self.integer())

        kinds: list[Callable[[], None]] = [self.equation, self.parallel, self.big_m, self.choice]
        others: list[Callable[[], None]] = [self.reified, self.clause, self.indicators]
        others += [self.element, self.distinct, self.circuit, self.function, self.product]
        kinds += [self.inequality] * 4 + rng.sample(others, rng.randint(0, len(others)))
        for kind in [self.inequality, self.inequality, *rng.choices(kinds, k=rng.randint(4, 18))]:
            kind()
        profits = self.knapsacks() if rng.random() < 0.7 else {}
        if rng.random() < 0.25:
            self.opposed()
        self.goal = rng.choice(["minimize", "minimize", "maximize", "maximize", "satisfy"])
        if self.goal != "satisfy":
            self.objective(profits)

    def declare(self, kind: str, var: cp_model.IntVar, value: int, size: int) -> str:
        name = f"v{len(self.vars)}"
        self.declarations.append(f"var {kind}: {name};")
        self.vars[name] = var
        self.values[name] = value
        self.sizes[name] = max(size, 1)
        return name

    def new(self, low: int, high: int, value: int) -> str:
        var = self.cpsat.new_int_var(low, high, "")
        self.ints.append(self.declare(f"{low}..{high}", var, value, max(-low, high)))
        return self.ints[-1]

    def among(self, values: list[int], value: int) -> str:
        var = self.cpsat.new_int_var_from_domain(cp_model.Domain.from_values(values), "")
        kind = f"{{{str(sorted(values))[1:-1]}}}"
        self.ints.append(self.declare(kind, var, value, max(map(abs, values))))
        return self.ints[-1]

    def result(self, size: int, value: int) -> str:
        return self.new(-size, size, value)

    def boolean(self, holds: bool) -> str:
        var = self.cpsat.new_bool_var("")
        name = self.declare("bool", var, int(holds), 1)
        self.twins[name] = self.declare("0..1", var, int(holds), 1)
        self.ints.append(self.twins[name])
        self.add("bool2int", name, self.twins[name])
        return name

    def integer(self) -> str:
        rng = self.rng
        widths = [1, 2, 3, 5, 5, 10, 10, 30, 1000] + ([10**6, 10**9] if self.is_huge else [])
        width = rng.choice(widths)
        low = rng.choice([0, 0, 1, -rng.randint(0, width), -2 * width])
        if self.is_huge and rng.random() < 0.05:
            low = rng.randint(-MAX_VALUE // 2, MAX_VALUE // 2)
        if rng.random() < 0.25:
            values = rng.sample(range(low, low + width + 1), min(width, 8) // 2 + 1)
            return self.among(values, rng.choice(values))
        return self.new(low, low + width, rng.choice([low, rng.randint(low, low + width)]))

    def add(self, name: str, *args: object) -> None:
        self.constraints.append(f"constraint {call(name, *args)};")

    def some(self, names: list[str], least: int, most: int) -> list[str]:
        return self.rng.sample(names, min(len(names), self.rng.randint(least, most)))

    def weighted(self, names: list[str], max_term: int = MAX_TERM) -> Terms:
        """Huge factors are nearly equal, or else differ by many orders of magnitude."""
        rng = self.rng
        most = rng.choice([1, 3, 10, 100])
        factors = [rng.randint(1, most) for _ in names]
        if self.is_huge and rng.random() < 0.7:
            scale = 10 ** rng.choice([6, 9, 9, 12])
            if rng.random() < 0.5:
                factors = [factor * scale + rng.randint(-1, 1) for factor in factors]
            else:
                factors = [round(scale ** rng.random()) for _ in names]
        signs = rng.choice([[1], [-1], [1, -1]])
        return {
            name: rng.choice(signs) * min(factor, max_term // self.sizes[name])
            for name, factor in zip(names, factors, strict=True)
        }

    def hidden(self, terms: Terms) -> int:
        return sum(factor * self.values[name] for name, factor in terms.items())

    def size(self, terms: Terms) -> int:
        return sum(abs(factor) * self.sizes[name] for name, factor in terms.items())

    def sum(self, terms: Terms) -> cp_model.LinearExpr:
        return cp_model.LinearExpr.weighted_sum([self.vars[x] for x in terms], [*terms.values()])

    def at_most(self, terms: Terms, bound: int) -> None:
        if terms and self.size(terms) + abs(bound) <= MAX_SUM:
            self.rows.append(Row(terms, bound))
            self.add("int_lin_le", [*terms.values()], [*terms], bound)
            self.cpsat.add(self.sum(terms) <= bound)

    def equal(self, terms: Terms, total: int) -> None:
        self.rows.append(Row(terms, total))
        self.add("int_lin_eq", [*terms.values()], [*terms], total)
        self.cpsat.add(self.sum(terms) == total)

    def near(self, terms: Terms) -> int:
        """A bound that the hidden assignment meets closely, or now and then misses."""
        step = abs(self.rng.choice([*terms.values()]))
        slacks = [0, 1, self.rng.randint(0, step), 2 * step, -1, -step]
        return self.hidden(terms) + self.rng.choices(slacks, [20, 10, 30, 20, 1, 1])[0]

    def inequality(self) -> None:
        terms = self.weighted(self.some(self.ints, 2, self.rng.choice([4, 8, 20])))
        self.at_most(terms, self.near(terms))

    def knapsacks(self) -> Terms:
        """Long rows, and profits that push against them, so that a proof takes some search."""
        narrow = [x for x in self.ints if self.sizes[x] <= 100]
        profits = {x: self.rng.randint(0, 30) for x in self.some(narrow, 12, 30)}
        direction = self.rng.choice([1, -1])
        for _ in range(self.rng.randint(2, 6)):
            scale = 10 ** self.rng.choice([0, 6, 9]) if self.is_huge else 1
            terms = {}
            for x in profits:
                weight = self.rng.randint(1, 50)
                profits[x] += weight
                terms[x] = direction * (weight * scale + self.rng.randrange(scale))
            self.at_most(terms, self.hidden(terms) + self.rng.randint(0, 50 * scale))
        return {x: direction * profit for x, profit in profits.items()}

    def equation(self) -> None:
        terms = self.weighted(self.some(self.ints, 2, 5))
        self.equal(terms, self.hidden(terms) + (self.rng.random() < 0.03))

    def parallel(self) -> None:
        """An earlier row again, or a multiple of it, which may bound it from the other side."""
        earlier = self.rng.choice(self.rows)
        times = self.rng.choice([1, 1, 2, 3, -1, -1, -2])
        terms = {name: times * factor for name, factor in earlier.terms.items()}
        is_duplicate = times == 1 and self.rng.random() < 0.5
        self.at_most(terms, earlier.bound if is_duplicate else self.near(terms))

    def opposed(self) -> None:
        """The opposite of a sum of rows, which only just can or cannot hold beside them."""
        terms, bound = Counter[str](), 0
        for earlier in self.rng.sample(self.rows, min(len(self.rows), self.rng.randint(2, 5))):
            times = self.rng.randint(1, 3)
            terms.subtract({name: times * factor for name, factor in earlier.terms.items()})
            bound -= times * earlier.bound
        kept = {name: factor for name, factor in terms.items() if factor}
        self.at_most(kept, bound + self.rng.choice([-1, -1, 0, 1]))

    def big_m(self) -> None:
        """A row that a switch lifts, by just enough or by far too much."""
        switch = self.rng.choice([*self.twins.values()])
        terms = self.weighted(self.some([x for x in self.ints if x != switch], 1, 3), 2**45)
        bound = self.near(terms)
        if self.values[switch]:
            bound -= self.rng.randint(0, self.size(terms))
        spare = self.rng.choice([0, 1000, 10**9 if self.is_huge else 10**5])
        self.at_most(terms | {switch: -(self.size(terms) + abs(bound) + spare)}, bound)

    def choice(self) -> None:
        """So many of some Booleans: at most, at least or exactly."""
        terms = dict.fromkeys(self.some([*self.twins.values()], 2, 6), self.rng.choice([1, -1]))
        self.rng.choice([self.at_most, self.at_most, self.equal])(terms, self.hidden(terms))

    def reified(self) -> None:
        terms = self.weighted(self.some(self.ints, 1, 5))
        total, bound = self.sum(terms), self.near(terms) - self.rng.randint(0, 1)
        name, holds, condition, opposite = self.rng.choice(
            [
                ("le", self.hidden(terms) <= bound, total <= bound, total > bound),
                ("le", self.hidden(terms) <= bound, total <= bound, total > bound),
                ("eq", self.hidden(terms) == bound, total == bound, total != bound),
                ("ne", self.hidden(terms) != bound, total != bound, total == bound),
            ]
        )
        # A guard that is shared, or is in the row itself, is what presolve gets wrong.
        fitting = [guard for guard in self.twins if self.values[guard] == holds]
        is_shared = fitting and self.rng.random() < 0.5
        guard = self.rng.choice(fitting) if is_shared else self.boolean(holds)
        form = self.rng.choice(["reif", "imp"])
        self.add(f"int_lin_{name}_{form}", [*terms.values()], [*terms], bound, guard)
        self.cpsat.add(condition).only_enforce_if(self.vars[guard])
        if form == "reif":
            self.cpsat.add(opposite).only_enforce_if(~self.vars[guard])

    def clause(self) -> None:
        lits = self.some([*self.twins], 2, 4)
        positive = [lit for lit in lits[1:] if self.rng.random() < 0.5]
        positive += lits[:1] if self.values[lits[0]] else []
        negative = [lit for lit in lits if lit not in positive]
        self.add("bool_clause", positive, negative)
        self.cpsat.add_bool_or([self.vars[x] for x in positive] + [~self.vars[x] for x in negative])

    def indicators(self) -> None:
        """A sum of conditions `x = v`, which may name a variable twice or a value it lacks."""
        names = []
        for x in self.rng.choices(self.decisions, k=self.rng.randint(2, 6)):
            value = self.values[x] + self.rng.choice([0, 0, -1, 1, 2])
            lit = self.boolean(value == self.values[x])
            self.add("int_eq_reif", x, value, lit)
            self.cpsat.add(self.vars[x] == value).only_enforce_if(self.vars[lit])
            self.cpsat.add(self.vars[x] != value).only_enforce_if(~self.vars[lit])
            names.append(self.twins[lit])
        terms = self.weighted(names)
        self.at_most(terms, self.near(terms))

    def lookup(self, index: str, count: int) -> str:
        """An entry in a table of costs."""
        most = self.rng.choice([10**6, 10**9]) if self.is_huge else 50
        costs = [self.rng.randint(-most // 5, most) for _ in range(count)]
        cost = self.result(most, costs[self.values[index] - 1])
        self.add("array_int_element", index, costs, cost)
        self.cpsat.add_element(self.vars[index] - 1, costs, self.vars[cost])
        return cost

    def element(self) -> None:
        items = self.some(self.ints, 2, 6)
        place = self.rng.randrange(len(items))
        # The index may be declared wider than the array.
        index = self.new(self.rng.randint(0, 1), len(items) + self.rng.randint(0, 1), place + 1)
        if self.rng.random() < 0.5:
            self.lookup(index, len(items))
            return
        item = self.result(max(self.sizes[x] for x in items), self.values[items[place]])
        self.add("array_var_int_element", index, items, item)
        self.cpsat.add_element(self.vars[index] - 1, [self.vars[x] for x in items], self.vars[item])

    def priced(self, places: list[str], count: int) -> None:
        """Gives each choice of a place a cost, and all of them a budget."""
        terms = {self.lookup(place, count): 1 for place in places}
        self.at_most(terms, self.near(terms))

    def distinct(self) -> None:
        """Among variables that exist, or as an assignment with costs."""
        if self.rng.random() < 0.5:
            items = list({self.values[x]: x for x in self.some(self.decisions, 3, 6)}.values())
        else:
            count = self.rng.randint(3, 6)
            places = self.rng.sample(range(1, count + 1), count - self.rng.randint(0, 1))
            items = [self.new(1, count, place) for place in places]
            self.priced(items, count)
        self.add("all_different_int", items)
        self.cpsat.add_all_different(self.vars[x] for x in items)

    def circuit(self) -> None:
        count = self.rng.randint(3, 7)
        cities = range(1, count + 1)
        tour = self.rng.sample(cities, count)
        nexts = [self.new(1, count, tour[tour.index(city) - 1]) for city in cities]
        self.add("csp_circuit", nexts, 1)
        arcs = []
        for city, after in zip(cities, nexts, strict=True):
            for other in cities:
                if other != city:
                    arcs.append((city, other, self.cpsat.new_bool_var("")))
                    self.cpsat.add(self.vars[after] == other).only_enforce_if(arcs[-1][2])
        self.cpsat.add_circuit(arcs)
        self.priced(nexts, count)

    def function(self) -> None:
        items = self.some(self.ints, 2, 4)
        size = max(self.sizes[x] for x in items)
        values = [self.values[x] for x in items]
        inputs = [self.vars[x] for x in items]
        match self.rng.choice(["max", "min", "abs"]):
            case "max":
                result = self.result(size, max(values))
                self.add("array_int_maximum", result, items)
                self.cpsat.add_max_equality(self.vars[result], inputs)
            case "min":
                result = self.result(size, min(values))
                self.add("array_int_minimum", result, items)
                self.cpsat.add_min_equality(self.vars[result], inputs)
            case _:
                result = self.result(size, abs(values[0]))
                self.add("int_abs", items[0], result)
                self.cpsat.add_abs_equality(self.vars[result], inputs[0])

    def product(self) -> None:
        switch = self.rng.choice([*self.twins.values()])
        x = self.rng.choice(self.ints)
        result = self.result(self.sizes[x], self.values[switch] * self.values[x])
        self.add("int_times", switch, x, result)
        self.cpsat.add_multiplication_equality(self.vars[result], [self.vars[switch], self.vars[x]])

    def objective(self, profits: Terms) -> None:
        names = self.some(self.ints, 1, 4) if profits else self.some(self.ints, 5, 25)
        terms = self.weighted(names, MAX_VALUE // len(names))
        sign = 1 if self.goal == "maximize" else -1
        terms |= {x: sign * profit for x, profit in profits.items()}
        self.cost = self.result(self.size(terms), self.hidden(terms))
        self.declarations[-1] = self.declarations[-1].replace(";", " :: output_var;")
        self.equal(terms | {self.cost: -1}, 0)
        self.cpsat.minimize(self.vars[self.cost] * (1 if self.goal == "minimize" else -1))

    def text(self) -> str:
        goal = self.goal if self.goal == "satisfy" else f"{self.goal} {self.cost}"
        return "\n".join([*self.declarations, *self.constraints, f"solve {goal};\n"])


def by_cpsat(model: Model, is_plain: bool = False) -> str | None:
    """The optimum, "satisfiable", "unsatisfiable", or `None` after the time limit."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = CPSAT_SECONDS
    solver.parameters.absolute_gap_limit = 0
    solver.parameters.relative_gap_limit = 0
    if is_plain:
        solver.parameters.cp_model_presolve = False
        solver.parameters.linearization_level = 0
        solver.parameters.max_time_in_seconds = 10
    status = solver.solve(model.cpsat)
    if status == cp_model.MODEL_INVALID:
        raise ValueError(model.cpsat.validate())
    if status == cp_model.INFEASIBLE:
        return "unsatisfiable"
    if status != cp_model.OPTIMAL:
        return None
    # `objective_value` is a float.
    return "satisfiable" if model.goal == "satisfy" else str(solver.value(model.vars[model.cost]))


def by_csp(model: Model, command: list[object]) -> str | None:
    """The same, or how it failed."""
    status, out, err = capture(command, 60)
    if status != 0:
        return f"exit status {status} ({err.strip()})"
    if "UNSATISFIABLE" in out:
        return "unsatisfiable"
    if model.goal == "satisfy":
        return "satisfiable" if "----------" in out else None
    return str(re.findall(r" = (-?\d+);", out)[-1]) if "==========" in out else None


def refutes_itself(model: Model, command: list[object], ours: str, theirs: str) -> bool:
    """Whether CP-SAT accepts a solution of ours that its own answer rules out."""
    is_number = [re.fullmatch(r"-?\d+", answer) for answer in (ours, theirs)]
    is_better = all(is_number) and (int(ours) < int(theirs)) == (model.goal == "minimize")
    if not is_better and theirs != "unsatisfiable":
        return False
    path = Path(f"{command[-1]}.whole.fzn")
    path.write_text(re.sub(r"^(var .*: v\d+);", r"\1 :: output_var;", model.text(), flags=re.M))
    values = dict(re.findall(r"(\w+) = (-?\d+);", capture([*command[:-1], path], 60)[1]))
    path.unlink()
    for name, value in values.items():
        model.cpsat.add(model.vars[name] == int(value))
    return by_cpsat(model, is_plain=True) == ours


def compare(binary: Path, seed: int) -> tuple[str, bool]:
    """The outcome, and whether the model is a huge one. A disagreement leaves its file behind."""
    model = Model(seed)
    theirs = by_cpsat(model)
    if theirs is None:
        return "unfinished by CP-SAT", model.is_huge
    path = SCRATCH / f"linear-{seed}.fzn"
    path.write_text(model.text())
    flags = FLAGS[seed % len(FLAGS)].split()
    command = [binary, "solve", *flags, "-t", CSP_MILLISECONDS, path]
    ours = by_csp(model, command)
    if ours is None:
        outcome = "unfinished by csp"
    elif ours == theirs:
        outcome = f"both {ours}" if ours.endswith("satisfiable") else "the same optimum"
    elif ours == by_cpsat(model, is_plain=True):
        outcome = "the same once CP-SAT's presolve and relaxation are off"
    elif refutes_itself(model, command, ours, theirs):
        outcome = "CP-SAT is wrong, and accepts our solution"
    else:
        print("WRONG", *command, f"gives {ours}, but CP-SAT has {theirs}", flush=True)
        return "wrong", model.is_huge
    path.unlink()
    return outcome, model.is_huge


def compare_all(options: Options) -> None:
    count = 200 if options.quick else 11_000
    seeds = range(options.seed * count, (options.seed + 1) * count)
    with ProcessPoolExecutor(2) as pool:
        outcomes = Counter(pool.map(partial(compare, csp()), seeds, chunksize=10))
    header("Random linear models", ["Outcome", "Ordinary", "With huge numbers"])
    names = sorted({name for name, _ in outcomes})
    for name in names:
        row(name, outcomes[name, False], outcomes[name, True])
    require("wrong" not in names, "see above")
