"""A workshop of benches/workshops.py on CP-SAT.

    cpsat_workshop.py FOLDER SCHEDULE.json pairs|circuit|judge WORKERS SECONDS

Each task is placed in its work centre's own working time, where intervals have a fixed size and
setups are plain gaps. Weeks and days turn that into real time, with no Boolean for any break.
The schedule is a complete hint, or is fixed by `judge`. Building the model is not timed.
"""

import json
import sys
from collections import defaultdict
from datetime import datetime, timedelta
from itertools import combinations, pairwise, permutations
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

START = datetime(2027, 3, 1)
DAY = 1440


def main(folder: Path, schedule: str, style: str, workers: int, seconds: float) -> None:
    shop = json.loads((folder / "workshop.json").read_text())
    steps, jobs = shop["steps"], shop["jobs"]
    rows = json.loads((folder / schedule).read_text())["schedule"]
    given = [
        [
            (datetime.fromisoformat(row[key]) - START) // timedelta(minutes=1)
            for key in ("start", "end")
        ]
        for row in rows
    ]
    weeks = max(end for _, end in given) // (7 * DAY) + 2
    model: Any = cp_model.CpModel()

    def hinted(low: int, high: int, value: int) -> Any:
        variable = model.new_int_var(low, high, "")
        model.add_hint(variable, int(value))
        if style == "judge":
            model.add(variable == int(value))
        return variable

    def moment(centre: int, time: int, is_end: bool) -> tuple[Any, Any]:
        """In working time and in real time. An end may be at closing time, and a start may not."""
        opens, closes = shop["shifts"][centre]
        length, (week, day), minute = closes - opens, divmod(time // DAY, 7), time % DAY - opens
        parts = (
            hinted(0, weeks, week),
            hinted(0, 4, day),
            hinted(is_end, length - 1 + is_end, minute),
        )
        worked = hinted(0, 5 * length * (weeks + 1), (5 * week + day) * length + minute)
        real = hinted(0, 7 * DAY * (weeks + 1), time)
        model.add(worked == (5 * parts[0] + parts[1]) * length + parts[2])
        model.add(real == (7 * parts[0] + parts[1]) * DAY + opens + parts[2])
        return worked, real

    starts, ends, costs = [], [], []
    real_ends: list[Any] = []
    users: dict[str, dict[int, Any]] = defaultdict(dict)
    for index, step in enumerate(steps):
        start, real_start = moment(step["centre"], given[index][0], False)
        end, real_end = moment(step["centre"], given[index][1], True)
        job, follows = jobs[step["job"]], index and steps[index - 1]["job"] == step["job"]
        model.add(real_start >= (real_ends[-1] if follows else job["release"]))
        for machine in step["minutes"]:
            users[machine][index] = hinted(0, 1, machine == rows[index]["resource"])
        model.add_exactly_one(users[machine][index] for machine in step["minutes"])
        model.add(end == start + sum(t * users[m][index] for m, t in step["minutes"].items()))
        if index + 1 == len(steps) or steps[index + 1]["job"] != step["job"]:
            late = hinted(0, 7 * DAY * (weeks + 1), max(given[index][1] - job["due"], 0))
            model.add_max_equality(late, [real_end - job["due"], 0])
            costs.append(job["weight"] * late)
        starts.append(start)
        ends.append(end)
        real_ends.append(real_end)

    def setup(a: int, b: int) -> Any:
        families = [jobs[steps[task]["job"]]["family"] for task in (a, b)]
        return shop["setups"][steps[a]["centre"]][families[0]][families[1]]

    def separate(machine: str, a: int, b: int, *guards: Any) -> None:
        gap = steps[a]["minutes"][machine] + setup(a, b)
        model.add(starts[a] + gap <= starts[b]).only_enforce_if(guards)

    for machine, used in users.items():
        model.add_no_overlap(
            model.new_optional_fixed_size_interval_var(
                starts[t], steps[t]["minutes"][machine], on, ""
            )
            for t, on in used.items()
        )
        order = sorted((t for t in used if rows[t]["resource"] == machine), key=lambda t: given[t])
        if style == "judge":
            for a, b in pairwise(order):
                separate(machine, a, b)
        elif style == "pairs":
            for a, b in (pair for pair in combinations(used, 2) if setup(*pair)):
                is_first = hinted(0, 1, given[a] < given[b])
                separate(machine, a, b, is_first, used[a], used[b])
                separate(machine, b, a, ~is_first, used[a], used[b])
        else:
            nodes = {task: node for node, task in enumerate([-1, *used])}
            tour = set(pairwise([-1, *order, -1]))
            arcs = [(nodes[t], nodes[t], ~on) for t, on in used.items()]
            for a, b in [(-1, -1), *permutations(nodes, 2)]:
                arcs.append((nodes[a], nodes[b], hinted(0, 1, (a, b) in tour)))
                if min(a, b) >= 0:
                    separate(machine, a, b, arcs[-1][2])
            model.add_circuit(arcs)
    model.minimize(sum(costs))

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, workers
    is_solved = solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    objective = round(solver.objective_value) if is_solved else None
    print(json.dumps({"objective": objective, "bound": round(solver.best_objective_bound)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], int(sys.argv[4]), float(sys.argv[5]))
