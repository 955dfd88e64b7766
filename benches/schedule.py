"""`csp schedule` beside CP-SAT, and against the published bounds."""

import random
import signal
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any

from common import PEERS, SCRATCH, Options, Run, csp, header, headline, read_rows, require, row, run

FAMILIES = {"jobshop": ".txt", "fjsp": ".fjs", "rcpsp": ".sm"}
NAMES = {"jobshop": "job shops", "fjsp": "flexible job shops", "rcpsp": "projects"}
PROOF_SECONDS = 60
QUALITY_SECONDS = 10
CP_SAT_SETTINGS = [["--workers", "1", "--no-lp"], ["--workers", "2"], ["--workers", "8"]]


@dataclass(frozen=True)
class Instance:
    path: Path
    lower: int
    upper: int

    def excess(self, makespan: int) -> float:
        return 100 * (makespan / self.upper - 1)


def instances(options: Options, listing: str | None = None) -> dict[str, list[Instance]]:
    """By family: all instances, or those that a list names."""
    folder = options.data / "schedule"
    listed = listing and (folder / listing).read_text().split()
    found = defaultdict(list)
    for family, suffix in FAMILIES.items():
        for known in read_rows(folder / family / "bounds.csv"):
            name = f"{family}/{known['instance']}{suffix}"
            if not listed or name in listed:
                bounds = int(known["lower"]), int(known["upper"])
                found[family].append(Instance(folder / name, *bounds))
    return {family: own[:: 6 if options.quick else 1] for family, own in found.items()}


def solve(path: Path, threads: int, seconds: float) -> Run:
    """Run csp, and have the independent checker confirm its makespan."""
    plan = SCRATCH / f"{path.stem}.csv"
    limits = ["--threads", threads, "--time-limit", seconds]
    result = run(csp(), "schedule", path, *limits, "--format", "json", "-o", plan)
    verdict = run(sys.executable, PEERS / "check_schedule.py", path, plan)
    is_valid = result.status == verdict.status == 0
    require(is_valid and int(verdict.output) == result.json()["objective"], f"{path}: invalid")
    return result


def solve_within_bounds(instance: Instance, threads: int, seconds: float) -> Run:
    result = solve(instance.path, threads, seconds)
    status, makespan, bound = (result.json()[key] for key in ("status", "objective", "bound"))
    require(makespan >= instance.lower, f"{instance.path}: makespan {makespan}")
    require(bound <= instance.upper, f"{instance.path}: bound {bound}")
    require((status == "optimal") == (makespan == bound), f"{instance.path}: {status}")
    return result


def cp_sat(instance: Instance, seconds: float, setting: list[str]) -> Any:
    peer = [sys.executable, PEERS / "cpsat_schedule.py", instance.path]
    return run(*peer, "--time-limit", seconds, *setting).json()


def proofs(options: Options) -> None:
    """Time to a proof on one thread. CP-SAT is not charged for starting, reading or modelling."""
    for family, members in instances(options, "proofs.txt").items():
        header(f"Proofs: {family}", ["Instance", "csp, s", "CP-SAT, s", "Ratio"])
        times = []
        for instance in members:
            result = solve_within_bounds(instance, 1, PROOF_SECONDS)
            peer = cp_sat(instance, PROOF_SECONDS, CP_SAT_SETTINGS[0])
            ours = result.seconds if result.json()["status"] == "optimal" else 2.0 * PROOF_SECONDS
            theirs = peer["seconds"] if peer["status"] == "OPTIMAL" else 2.0 * PROOF_SECONDS
            times.append((ours, theirs))
            row(instance.path.stem, ours, theirs, theirs / ours)
        own, other = map(geometric_mean, zip(*times, strict=True))
        headline(f"Proving {len(times)} {NAMES[family]} optimal, s", own, "CP-SAT", other)


def quality(options: Options) -> None:
    """Distance above the best known makespan, in 10 s on two cores."""
    settings = [f"CP-SAT {' '.join(setting)}" for setting in CP_SAT_SETTINGS]
    for family, members in instances(options, "quality.txt").items():
        header(f"% above best known: {family}", ["Instance", "csp", *settings, "Best of the three"])
        excesses = []
        for instance in options.subset(members, 5):
            ours = solve_within_bounds(instance, 2, QUALITY_SECONDS).json()["objective"]
            peers = [cp_sat(instance, QUALITY_SECONDS, s)["makespan"] for s in CP_SAT_SETTINGS]
            # A run without a schedule counts as twice the best known.
            theirs = [instance.excess(makespan or 2 * instance.upper) for makespan in peers]
            excesses.append((instance.excess(ours), *theirs, min(theirs)))
            row(instance.path.stem, *excesses[-1])
        own, *_, other = map(mean, zip(*excesses, strict=True))
        job = f"{len(excesses)} large {NAMES[family]} in 10 s, % above the best known"
        headline(job, own, "CP-SAT", other)


def bounds(options: Options) -> None:
    """Check every instance's schedule, makespan and bound, after 2 s on one thread."""
    seconds = 0.3 if options.quick else 2

    def report(instance: Instance) -> Any:
        return solve_within_bounds(instance, 1, seconds).json()

    header(f"After {seconds} s", ["Family", "Valid", "Proved optimal", "% above best known"])
    for family, members in instances(options).items():
        with ThreadPoolExecutor(2) as pool:
            reports = list(pool.map(report, members))
        excesses = (i.excess(r["objective"]) for i, r in zip(members, reports, strict=True))
        row(family, len(reports), sum(r["status"] == "optimal" for r in reports), mean(excesses))


def delay_after_interrupt(path: Path, seconds: float) -> float:
    command = [str(csp()), "schedule", str(path)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        time.sleep(seconds)
        signalled = time.perf_counter()
        child.send_signal(signal.SIGINT)
        require(child.wait() == 0, "no schedule after an interrupt")
        return time.perf_counter() - signalled


def scale(_: Options) -> None:
    """Random job shops: time past the limit, delay after Ctrl-C, memory and the gap."""
    columns = ["Jobs", "Machines", "Limit, s", "Wall, s", "After Ctrl-C, s", "MB", "Gap, %"]
    header("Random job shops, on two threads", columns)
    for jobs, machines in ((100, 100), (200, 50), (300, 300), (1000, 100)):
        rng, path = random.Random(jobs), SCRATCH / "random.txt"
        routes = (rng.sample(range(machines), machines) for _ in range(jobs))
        lines = (" ".join(f"{m} {rng.randint(1, 99)}" for m in route) for route in routes)
        path.write_text("\n".join([f"{jobs} {machines}", *lines]))
        for limit in (0.3, 1.5):
            result = solve(path, 2, limit)
            gap = 100 * (1 - result.json()["bound"] / result.json()["objective"])
            delay = delay_after_interrupt(path, limit)
            row(jobs, machines, limit, result.seconds, delay, round(result.megabytes), gap)
