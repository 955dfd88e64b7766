"""Complete a board with CP-SAT on one worker, with one Boolean for each free square.

Prints one JSON line: status, and seconds (the solver's wall time alone).
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from ortools.sat.python import cp_model


def build_model(rows: list[list[str]]) -> cp_model.CpModel:
    model = cp_model.CpModel()
    lines: dict[tuple[str, int], list[cp_model.IntVar]] = defaultdict(list)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            if mark != "x":
                queen = model.new_int_var(int(mark == "Q"), 1, "")
                for line in ("-", row), ("|", column), ("/", row + column), ("\\", row - column):
                    lines[line].append(queen)
    for index in range(len(rows)):
        model.add_exactly_one(lines.pop(("-", index), []))
        model.add_exactly_one(lines.pop(("|", index), []))
    for diagonal in lines.values():
        model.add_at_most_one(diagonal)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board", type=Path)
    parser.add_argument("--time-limit", type=float, default=60.0)
    parser.add_argument("--no-lp", action="store_true", help="turn off the linear relaxation")
    args = parser.parse_args()
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = args.time_limit
    solver.parameters.num_workers = 1
    if args.no_lp:
        solver.parameters.linearization_level = 0
    rows = [line.split() for line in args.board.read_text().splitlines() if line.strip()]
    status = solver.solve(build_model(rows))
    print(json.dumps({"status": solver.status_name(status), "seconds": solver.wall_time}))


if __name__ == "__main__":
    main()
