"""csp against CP-SAT on MiniZinc instances, scored as in the MiniZinc Challenge.

Each instance is worth one point. It goes to the proof, or else to the better solution. Equal
finished answers split it by time, equal unfinished ones split it evenly, and nobody scores without
an answer. Compilation is not timed, and neither is CP-SAT's translation in Python.

On two cores, csp runs with `-f -p 2` and CP-SAT with its usual eight workers, one after the other.
On one core, both run with `-f` at the same time, each on a core of its own.
"""

import argparse
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from common import Options, header, read_rows, require, row
from minizinc import COMPILE_SECONDS, capture, configuration, executable, flatten

SOLVERS = ("csp", "cpsat")
# Below this, a time measures how fast a process starts.
SHORTEST_SECONDS = 0.05
# A solver that is this far past its limit has hung.
GRACE_SECONDS = 60


@dataclass(frozen=True)
class Answer:
    # "proved", "infeasible", "solution", "unknown" or "error".
    status: str
    seconds: float
    # The objective, negated if it is maximised.
    cost: int | None = None

    def is_finished(self) -> bool:
        return self.status in ("proved", "infeasible")

    def rank(self) -> tuple[bool, bool, int]:
        return self.is_finished(), self.status == "solution", -(self.cost or 0)

    def contradicts(self, other: "Answer") -> bool:
        if self.status == "infeasible":
            return other.status in ("solution", "proved")
        if self.cost is None or other.cost is None:
            return False
        return self.status == "proved" and other.cost < self.cost


def solve(command: list[object], fzn: Path | None, seconds: float) -> Answer:
    if fzn is None:
        return Answer("error", seconds)
    started = time.perf_counter()
    flags = ["-f", "-s", "-t", round(1000 * seconds)]
    status, out, _ = capture([*command, *flags, fzn], seconds + GRACE_SECONDS)
    taken = time.perf_counter() - started
    stats = dict(re.findall(r"^%%%mzn-stat: (\w+)=(.*)$", out, re.M))
    if "--uncharged" in command and "solveTime" in stats:
        taken = float(stats["solveTime"])
    if status != 0:
        return Answer("error", taken)
    if "=====UNSATISFIABLE=====" in out:
        return Answer("infeasible", taken)
    if "----------" not in out:
        return Answer("unknown", taken)
    if "objective" not in stats:
        return Answer("proved", taken)
    sign = -1 if re.search(rb'\bmaximize[ "]', fzn.read_bytes()) else 1
    verdict = "proved" if "==========" in out else "solution"
    return Answer(verdict, taken, sign * int(stats["objective"]))


def points(ours: Answer, theirs: Answer) -> tuple[float, float]:
    if ours.rank() != theirs.rank():
        return (1, 0) if ours.rank() > theirs.rank() else (0, 1)
    if not ours.is_finished():
        return (0.5, 0.5) if ours.status == "solution" else (0, 0)
    mine, other = (max(answer.seconds, SHORTEST_SECONDS) for answer in (ours, theirs))
    return other / (mine + other), mine / (mine + other)


def answers(
    options: Options, ours: Path | None, theirs: Path, seconds: float, cores: int
) -> tuple[Answer, Answer]:
    csp = executable(options, "csp")
    cpsat: list[object] = [options.cpsat / "bin/fzn-cpsat", "--uncharged"]
    kept = theirs.with_suffix(f".{cores}-{seconds:g}.json")

    def peer(command: list[object]) -> Answer:
        if not (options.keep_peers and kept.exists()):
            kept.write_text(json.dumps(asdict(solve(command, theirs, seconds))))
        return Answer(**json.loads(kept.read_text()))

    if cores == 2:
        return solve([*csp, "-p", 2], ours, seconds), peer([*cpsat, "-p", 8])
    with ThreadPoolExecutor() as pool:
        other = pool.submit(peer, ["taskset", "-c", 1, *cpsat])
        return solve(["taskset", "-c", 0, *csp], ours, seconds), other.result()


def print_totals(pairs: list[tuple[Answer, Answer]]) -> None:
    scores = [points(*pair) for pair in pairs]
    totals = [sum(score[side] for score in scores) for side in (0, 1)]
    header(f"{len(pairs)} instances", ["Solver", "Points", "Finished", "No answer"])
    for side, solver in enumerate(("csp", "CP-SAT")):
        finished = sum(pair[side].is_finished() for pair in pairs)
        empty = sum(pair[side].status in ("unknown", "error") for pair in pairs)
        row(solver, f"{totals[side]:.1f}", finished, empty)
    if totals[1]:
        print(f"\nRatio of points: {totals[0] / totals[1]:.2f}")


def duel(options: Options, listing: Path, root: Path, seconds: float, cores: int = 2) -> None:
    """Prints a row for each instance, and the totals. Fails if csp does, or if answers disagree."""
    for solver in SOLVERS:
        if not configuration(options, solver).exists():
            raise SystemExit(f"there is no {configuration(options, solver)}: see --cpsat")
    columns = ["Instance", "csp", "Cost", "s", "CP-SAT", "Cost", "s", "Points"]
    header(f"Beside CP-SAT, for {seconds:g} s", columns)
    pairs, faults = [], []
    for instance in read_rows(listing):
        files = [root / instance[key] for key in ("model", "data") if instance[key]]
        name = instance["data"] or instance["model"]
        with ThreadPoolExecutor() as pool:
            compile_for = partial(flatten, options, files=files, seconds=COMPILE_SECONDS)
            our_fzn, their_fzn = pool.map(compile_for, SOLVERS)
        if their_fzn is None or not seconds:
            row(name, "compiled" if their_fzn else "skipped: it does not compile for CP-SAT")
            continue
        ours, theirs = answers(options, our_fzn, their_fzn, seconds, cores)
        pairs.append((ours, theirs))
        if ours.status == "error" or ours.contradicts(theirs) or theirs.contradicts(ours):
            faults.append(name)
        cells = (cell for own in (ours, theirs) for cell in (own.status, own.cost, own.seconds))
        row(name, *cells, f"{points(ours, theirs)[0]:.2f}")
    print_totals(pairs)
    require(not faults, ", ".join(faults))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("instances", type=Path, help="a CSV file of model,data")
    parser.add_argument("--root", type=Path, required=True, help="where its paths start from")
    parser.add_argument("--minizinc", type=Path, required=True, help="MiniZinc and its solvers")
    parser.add_argument("--cpsat", type=Path, required=True, help="CP-SAT as a MiniZinc solver")
    parser.add_argument("--cores", type=int, choices=(1, 2), default=2)
    parser.add_argument("--seconds", type=float, default=10.0, help="0 only compiles")
    parser.add_argument("--keep-peers", action="store_true", help="reuse CP-SAT's results")
    args = parser.parse_args()
    options = Options(minizinc=args.minizinc, cpsat=args.cpsat, keep_peers=args.keep_peers)
    duel(options, args.instances, args.root, args.seconds, args.cores)


if __name__ == "__main__":
    main()
