"""Textbook linear problems at three sizes, for the models in linear/.

The models are written as a beginner would write them, so do not improve them. Small is a classroom
exercise and medium a small real case. Large takes CP-SAT a second or more on two cores.
"""

import argparse
import math
import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from common import ROOT, SCRATCH, Options, write_rows
from duel import duel

MODELS = ROOT / "benches" / "linear"
SIZES = ("small", "medium", "large")
SECONDS = 5

Data = dict[str, object]
Point = tuple[float, float]


def numbers(rng: Random, count: int, least: int, most: int) -> list[int]:
    return [rng.randint(least, most) for _ in range(count)]


def matrix(rng: Random, rows: int, columns: int, least: int, most: int) -> list[list[int]]:
    return [numbers(rng, columns, least, most) for _ in range(rows)]


def points(rng: Random, count: int) -> list[Point]:
    return [(rng.random(), rng.random()) for _ in range(count)]


def distances(starts: list[Point], ends: list[Point], scale: int) -> list[list[int]]:
    return [[round(scale * math.dist(start, end)) for end in ends] for start in starts]


def scaled(parts: list[int], total: float) -> list[int]:
    factor = total / sum(parts)
    return [math.ceil(part * factor) for part in parts]


def knapsack(rng: Random, n: int) -> Data:
    """Values are weakly correlated with weights, and half of the weight fits."""
    weight = numbers(rng, n, 1, 1000)
    value = [max(1, own + rng.randint(-100, 100)) for own in weight]
    return {"n": n, "capacity": sum(weight) // 2, "weight": weight, "value": value}


def multi_knapsack(rng: Random, n: int, budgets: int) -> Data:
    """In the style of the OR-Library's, with a tightness of a half."""
    need = matrix(rng, budgets, n, 1, 1000)
    value = [sum(column) // budgets + rng.randint(0, 500) for column in zip(*need, strict=True)]
    budget = [sum(row) // 2 for row in need]
    return {"n": n, "budgets": budgets, "budget": budget, "need": need, "value": value}


def bounded_knapsack(rng: Random, n: int) -> Data:
    weight, value = matrix(rng, 2, n, 10, 1000)
    stock = numbers(rng, n, 5, 10)
    capacity = sum(own * copies for own, copies in zip(weight, stock, strict=True)) // 2
    return {"n": n, "capacity": capacity, "weight": weight, "value": value, "stock": stock}


def assignment(rng: Random, n: int) -> Data:
    return {"n": n, "cost": matrix(rng, n, n, 1, 100)}


def generalised_assignment(rng: Random, agents: int, jobs: int) -> Data:
    """In the style of the OR-Library's type C."""
    time = matrix(rng, agents, jobs, 5, 25)
    capacity = [int(0.8 * sum(row) / agents) for row in time]
    cost = matrix(rng, agents, jobs, 10, 50)
    return {"agents": agents, "jobs": jobs, "capacity": capacity, "time": time, "cost": cost}


def transport(rng: Random, plants: int, markets: int) -> Data:
    demand = numbers(rng, markets, 50, 300)
    supply = scaled(numbers(rng, plants, 50, 150), 1.1 * sum(demand))
    cost = distances(points(rng, plants), points(rng, markets), 100)
    return {"plants": plants, "markets": markets, "supply": supply, "demand": demand, "cost": cost}


def set_cover(rng: Random, towns: int, stations: int, percent: int) -> Data:
    """In the style of the OR-Library's: at least two stations are near each town."""
    everywhere = range(1, stations + 1)
    near = [{own for own in everywhere if rng.random() < percent / 100} for _ in range(towns)]
    for own in near:
        while len(own) < 2:
            own.add(rng.choice(everywhere))
    cost = numbers(rng, stations, 1, 100)
    return {"towns": towns, "stations": stations, "cost": cost, "near": near}


def facility(rng: Random, sites: int, customers: int) -> Data:
    cost = distances(points(rng, customers), points(rng, sites), 1000)
    rent = numbers(rng, sites, 500, 1500)
    return {"sites": sites, "customers": customers, "rent": rent, "cost": cost}


def capacitated_facility(rng: Random, sites: int, customers: int) -> Data:
    """The sites hold three times the demand, and rent grows with the root of capacity."""
    demand = numbers(rng, customers, 5, 35)
    capacity = scaled(numbers(rng, sites, 10, 160), 3 * sum(demand))
    rent = [round(rng.uniform(0, 90) + rng.uniform(100, 110) * own**0.5) for own in capacity]
    lengths = distances(points(rng, customers), points(rng, sites), 10)
    cost = [[own * length for length in row] for own, row in zip(demand, lengths, strict=True)]
    sizes: Data = {"sites": sites, "customers": customers}
    return sizes | {"rent": rent, "capacity": capacity, "demand": demand, "cost": cost}


def lot_sizing(rng: Random, products: int, periods: int) -> Data:
    """The plant is busy for two thirds of the time, and can always keep up."""
    demand = matrix(rng, products, periods, 20, 180)
    totals = [sum(column) for column in zip(*demand, strict=True)]
    to_keep_up = max(math.ceil(sum(totals[:end]) / end) for end in range(1, periods + 1))
    return {
        "products": products,
        "periods": periods,
        "capacity": max(to_keep_up, 3 * sum(totals) // (2 * periods)),
        "demand": demand,
        "setup_cost": numbers(rng, products, 200, 1000),
        "holding_cost": numbers(rng, products, 1, 5),
    }


def product_mix(rng: Random, products: int, resources: int) -> Data:
    """A product that uses more tends to earn more."""
    use = matrix(rng, resources, products, 1, 20)
    totals = [sum(column) for column in zip(*use, strict=True)]
    return {
        "products": products,
        "resources": resources,
        "profit": [10 * total // resources + rng.randint(0, 50) for total in totals],
        "available": [sum(row) * rng.randint(40, 60) for row in use],
        "use": use,
    }


def shift_cover(rng: Random, days: int, per_day: int) -> Data:
    """A pattern is the same shift on up to five days in a row, or half of that shift."""
    periods = days * per_day
    full = max(1, per_day // 3)
    works, wage = [], []
    for length in sorted({full, max(1, full // 2)}):
        for start in range(periods):
            firsts = [start + day * per_day for day in range(min(days, 5))]
            worked = {(first + step) % periods + 1 for first in firsts for step in range(length)}
            works.append(worked)
            wage.append(len(worked) * rng.randint(18, 22) + 10)
    # Demand peaks in the middle of the day.
    curve = [math.sin(math.pi * (period % per_day + 0.5) / per_day) for period in range(periods)]
    need = [round((5 + 15 * height) * rng.uniform(0.7, 1.3)) for height in curve]
    return {"periods": periods, "patterns": len(works), "need": need, "wage": wage, "works": works}


def bin_packing(rng: Random, n: int) -> Data:
    """In the style of the OR-Library's uniform class."""
    return {"n": n, "capacity": 150, "size": numbers(rng, n, 20, 100)}


def roster(rng: Random, nurses: int, days: int) -> Data:
    """About three fifths of the nurses are needed on each day, and each works five in seven."""
    shares = (0.25, 0.2, 0.15)
    need = [[round(nurses * own * rng.uniform(0.8, 1.2)) for own in shares] for _ in range(days)]
    return {
        "nurses": nurses,
        "days": days,
        "need": need,
        "least_shifts": days * 4 // 7,
        "most_shifts": days * 5 // 7,
        "most_in_a_row": 5,
        "dislike": [matrix(rng, days, len(shares), 1, 4) for _ in range(nurses)],
    }


def tour(rng: Random, n: int) -> Data:
    cities = points(rng, n)
    return {"n": n, "distance": distances(cities, cities, 1000)}


# For each model, its generator and that one's arguments at each size.
FAMILIES: dict[str, tuple[Callable[..., Data], list[tuple[int, ...]]]] = {
    "knapsack": (knapsack, [(20,), (200,), (1000,)]),
    "multi_knapsack": (multi_knapsack, [(15, 3), (50, 5), (100, 5)]),
    "bounded_knapsack": (bounded_knapsack, [(10,), (100,), (5000,)]),
    "assignment_matrix": (assignment, [(8,), (50,), (150,)]),
    "assignment": (assignment, [(8,), (50,), (100,)]),
    "generalised_assignment": (generalised_assignment, [(3, 15), (5, 50), (10, 100)]),
    "transport": (transport, [(3, 4), (10, 30), (50, 200)]),
    "set_cover": (set_cover, [(20, 30, 15), (200, 1000, 2), (400, 4000, 2)]),
    "facility": (facility, [(5, 10), (16, 50), (50, 200)]),
    "capacitated_facility": (capacitated_facility, [(5, 10), (10, 40), (25, 100)]),
    "lot_sizing": (lot_sizing, [(1, 8), (4, 12), (10, 20)]),
    "product_mix": (product_mix, [(4, 3), (20, 10), (60, 30)]),
    "shift_cover": (shift_cover, [(7, 1), (1, 48), (7, 24)]),
    "bin_packing": (bin_packing, [(10,), (30,), (120,)]),
    "roster": (roster, [(6, 7), (15, 14), (40, 28)]),
    "tour": (tour, [(20,), (50,), (100,)]),
}


def written(value: object) -> str:
    """As MiniZinc writes it. Every array counts from 1."""
    if isinstance(value, set):
        return f"{{{', '.join(map(str, sorted(value)))}}}"
    if not isinstance(value, list):
        return str(value)
    ranges = [f"1..{len(value)}"]
    while isinstance(value[0], list):
        ranges.append(f"1..{len(value[0])}")
        value = [cell for row in value for cell in row]
    cells = f"[{', '.join(map(written, value))}]"
    return f"array{len(ranges)}d({', '.join(ranges)}, {cells})" if len(ranges) > 1 else cells


def generate(folder: Path, seed: int, sizes: tuple[str, ...] = SIZES) -> Path:
    """Writes the models, their data, and the list of both that it returns."""
    shutil.copytree(MODELS, folder, dirs_exist_ok=True)
    instances = [("model", "data")]
    for family, (generator, arguments) in FAMILIES.items():
        for size, own in zip(sizes, arguments, strict=False):
            data = generator(Random(f"{family} {size} {seed}"), *own)
            instances.append((f"{family}.mzn", f"{family}-{size}.dzn"))
            text = "".join(f"{name} = {written(value)};\n" for name, value in data.items())
            (folder / instances[-1][1]).write_text(text)
    write_rows(folder / "instances.csv", instances)
    return folder / "instances.csv"


def linear(options: Options) -> None:
    """Textbook linear problems beside CP-SAT, for 5 s each, scored as in the MiniZinc Challenge."""
    folder = SCRATCH / f"linear-{options.seed}"
    listing = generate(folder, options.seed, SIZES[:1] if options.quick else SIZES)
    duel(options, listing, folder, SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the models, their data and instances.csv")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    generate(args.folder, args.seed)


if __name__ == "__main__":
    main()
