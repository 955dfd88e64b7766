"""Random models that are too large for brute force, solved by csp and by Gecode."""

import random
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from common import SCRATCH, Options, csp, header, require, row
from minizinc import capture

FLAGS = ["", "-f", "-f -p 2", "-f -r 1"]
MILLISECONDS = 300


def call(name: str, *args: object) -> str:
    """A constraint in FlatZinc, from numbers, names and lists of them."""
    text = str(list(args))[1:-1].replace("'", "")
    return f"{name}({text})"


class Model:
    """Most constraints hold for one hidden assignment, so most models have solutions."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.values: dict[str, int] = {}
        self.declarations: list[str] = []
        # As csp and as Gecode spell them.
        self.constraints: list[tuple[str, str]] = []
        self.width = rng.choice([5, 8, 12, 30])
        self.ints = [self.decision() for _ in range(rng.randint(10, 18))]
        self.decisions = list(self.ints)
        kinds: list[Callable[[], None]] = [self.linear, self.function, self.clause, self.distinct]
        kinds += [self.table, self.element, self.resource, self.circuit, self.clause]
        for kind in rng.choices(kinds, k=rng.randint(8, 24)):
            kind()
        terms = self.some(4, 10)
        factors = [rng.choice([-2, -1, 1, 1, 2, 5]) for _ in terms]
        self.declarations.append("var -100000..100000: cost :: output_var;")
        self.add("int_lin_eq", [*factors, -1], [*terms, "cost"], 0)

    def new(self, domain: str, value: int) -> str:
        name = f"v{len(self.values)}"
        self.values[name] = value
        self.declarations.append(f"var {domain}: {name};")
        return name

    def decision(self) -> str:
        low = self.rng.randint(-3, 2)
        values = [v for v in range(low, low + self.width) if v == low or self.rng.random() < 0.9]
        return self.new(f"{{{str(values)[1:-1]}}}", self.rng.choice(values))

    def some(self, least: int, most: int) -> list[str]:
        return self.rng.sample(self.ints, self.rng.randint(least, most))

    def add(self, name: str, *args: object, gecode: str = "") -> None:
        self.constraints.append((call(name, *args), call(gecode or name, *args)))

    def comparison(self) -> tuple[list[int], list[str], int]:
        terms = self.some(1, self.rng.choice([2, 2, 6]))
        factors = [self.rng.choice([-3, -1, -1, 1, 1, 2]) for _ in terms]
        return factors, terms, sum(a * self.values[x] for a, x in zip(factors, terms, strict=True))

    def linear(self) -> None:
        factors, terms, total = self.comparison()
        name, slack = self.rng.choice([("eq", 0), ("le", 2), ("le", 0), ("le", -3), ("ne", 1)])
        self.add(f"int_lin_{name}", factors, terms, total + slack)

    def clause(self) -> None:
        lits = [self.new("bool", 0) for _ in range(self.rng.randint(2, 4))]
        for lit in lits:
            (factors, terms, total), name = self.comparison(), self.rng.choice(["eq", "le", "ne"])
            self.add(f"int_lin_{name}_reif", factors, terms, total + self.rng.randint(-1, 1), lit)
        self.add("bool_clause", lits[1:], lits[:1])

    def function(self) -> None:
        x, y = self.rng.sample(self.decisions, 2)
        a, b = self.values[x], self.values[y]
        results = {"times": a * b, "max": max(a, b), "min": min(a, b)}
        results |= {"div": int(a / b), "mod": a - b * int(a / b)} if b else {}
        name, value = self.rng.choice(list(results.items()))
        self.ints.append(self.new(f"{value - 40}..{value + 40}", value))
        self.add(f"int_{name}", x, y, self.ints[-1])

    def element(self) -> None:
        items = self.some(3, 8)
        place = self.rng.randrange(len(items))
        index = self.new(f"1..{len(items)}", place + 1)
        self.ints += [index, self.new("-1000..1000", self.values[items[place]])]
        self.add("array_var_int_element", index, items, self.ints[-1])

    def distinct(self) -> None:
        items = list({self.values[x]: x for x in self.some(4, 10)}.values())
        self.add("all_different_int", items)

    def table(self) -> None:
        items = self.some(2, 4)
        rows = [[self.rng.randint(-3, self.width) for _ in items] for _ in range(self.width**2)]
        cells = [cell for row in [*rows, [self.values[x] for x in items]] for cell in row]
        self.add("csp_table", items, cells, gecode="gecode_table_int")

    def resource(self) -> None:
        starts = self.rng.sample(self.decisions, self.rng.randint(4, 8))
        lengths, demands = ([self.rng.randint(1, 4) for _ in starts] for _ in range(2))
        tasks = list(zip(map(self.values.__getitem__, starts), lengths, demands, strict=True))
        peak = max(sum(d for s, n, d in tasks if s <= time < s + n) for time, _, _ in tasks)
        self.add("fzn_cumulative", starts, lengths, demands, peak, gecode="cumulatives")

    def circuit(self) -> None:
        size = self.rng.randint(4, 7)
        tour = self.rng.sample(range(size), size)
        nexts = [self.new(f"0..{size - 1}", tour[tour.index(p) - 1]) for p in range(size)]
        self.ints += nexts
        items = ", ".join(nexts)
        self.constraints.append((f"csp_circuit([{items}], 0)", f"gecode_circuit(0, [{items}])"))

    def text(self, dialect: int) -> str:
        constraints = (f"constraint {spellings[dialect]};" for spellings in self.constraints)
        search = f":: int_search([{', '.join(self.ints)}], dom_w_deg, indomain_split, complete)"
        return "\n".join([*self.declarations, *constraints, f"solve {search} minimize cost;"])


def answer(command: list[object], model: Model, seed: int, dialect: int) -> str | None:
    """The optimum, "unsatisfiable", or `None` after the time limit."""
    path = SCRATCH / f"random-{seed}.fzn"
    path.write_text(model.text(dialect))
    status, out, err = capture([*command, path], 60)
    require(status == 0, f"{path}: {err}")
    path.unlink()
    if "UNSATISFIABLE" in out:
        return "unsatisfiable"
    return str(re.findall(r"cost = (-?\d+)", out)[-1]) if "==========" in out else None


def random_models(options: Options) -> None:
    """Over 10,000 random models have the same optimum as in Gecode."""

    def compare(seed: int) -> str:
        model, gecode = Model(seed), options.minizinc / "bin/fzn-gecode"
        theirs = answer([gecode, "-t", MILLISECONDS], model, seed, 1)
        if theirs is None:
            return "too hard for Gecode"
        ours = answer([csp(), "solve", *FLAGS[seed % len(FLAGS)].split()], model, seed, 0)
        require(ours == theirs, f"seed {seed}: {ours}, but Gecode has {theirs}")
        return "both unsatisfiable" if ours == "unsatisfiable" else "the same optimum"

    with ThreadPoolExecutor(2) as pool:
        outcomes = Counter(pool.map(compare, range(200 if options.quick else 11_000)))
    header("Random models", ["Outcome", "Models"])
    for outcome in sorted(outcomes.items()):
        row(*outcome)
