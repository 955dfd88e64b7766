"""Invented workshops: `csp schedule` on a planner's tables, beside CP-SAT."""

import json
import random
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import geometric_mean

from common import (
    PEERS,
    SCRATCH,
    Options,
    csp,
    fastest,
    header,
    headline,
    require,
    row,
    run,
    write_rows,
)
from schedule import instances

START = datetime(2027, 3, 1)
DAY = 1440
# When each kind of work centre opens and closes, from Monday to Friday.
SHIFTS = [(480, 960), (360, 1320), (420, 1080)]
FAMILIES = 6
STEPS = 5
CP_SAT_SETTINGS = [["pairs", 2], ["pairs", 8], ["circuit", 8]]


@dataclass
class Step:
    job: int
    centre: int
    # The minutes that it takes on each machine that can do it.
    minutes: dict[str, int]


@dataclass
class Job:
    family: int
    release: int
    due: int
    weight: int


@dataclass
class Workshop:
    shifts: list[tuple[int, int]]
    machines: list[list[str]]
    # By centre, and then by the families before and after.
    setups: list[list[list[int]]]
    jobs: list[Job]
    steps: list[Step]

    def finish(self, centre: int, time: int, work: int) -> int:
        opens, closes = self.shifts[centre]
        while work:
            midnight = time - time % DAY
            time = max(time, midnight + opens)
            done = min(work, max(midnight + closes - time, 0)) * (midnight // DAY % 7 < 5)
            work -= done
            time = midnight + DAY if work else time + done
        return time

    def late_under_edd(self) -> float:
        """The share of late jobs if, of the steps that can start first, the earliest due does."""
        free = {machine: (0, -1) for own in self.machines for machine in own}
        ready = {STEPS * index: job.release for index, job in enumerate(self.jobs)}
        late = 0
        while ready:
            _, _, _, index, machine = min(
                (max(time, free[m][0]), self.jobs[i // STEPS].due, minutes, i, m)
                for i, time in ready.items()
                for m, minutes in self.steps[i].minutes.items()
            )
            step, (since, family) = self.steps[index], free[machine]
            job = self.jobs[step.job]
            setup = self.setups[step.centre][family][job.family] if family >= 0 else 0
            start = max(ready.pop(index), self.finish(step.centre, since, setup))
            end = self.finish(step.centre, start, step.minutes[machine])
            free[machine] = (end, job.family)
            if (index + 1) % STEPS:
                ready[index + 1] = end
            else:
                late += end > job.due
        return late / len(self.jobs)


def generate(tasks: int, seed: int) -> Workshop:
    rng = random.Random(1000 * tasks + seed)
    centres = {50: 5, 500: 8}.get(tasks, 30)
    shifts = [SHIFTS[centre % len(SHIFTS)] for centre in range(centres)]
    counts = [2 if closes - opens > 600 or tasks <= 50 else 3 for opens, closes in shifts]
    machines = [[f"M{c}.{k}" for k in range(count)] for c, count in enumerate(counts)]
    # No setup is longer than two others, so a peer need not know which tasks are neighbours.
    families = range(FAMILIES)
    setups = [
        [[rng.randint(25, 50) * (a != b) for b in families] for a in families] for _ in shifts
    ]
    days = max(1, round(tasks * 150 / (centres * 1300) * 7 / 5))
    jobs, steps = [], []
    for job in range(tasks // STEPS):
        release = rng.randrange(days) * DAY * (tasks > 50)
        due = release + rng.randint(DAY // 2, (3 if tasks <= 50 else 5) * DAY) | 1
        jobs.append(Job(rng.randrange(FAMILIES), release, due, rng.randint(1, 5)))
        for centre in rng.sample(range(centres), STEPS):
            able, usual = rng.sample(machines[centre], rng.choice([1, 2, 2])), rng.randint(20, 240)
            steps.append(Step(job, centre, {m: round(usual * rng.uniform(1, 1.4)) for m in able}))
    return Workshop(shifts, machines, setups, jobs, steps)


def write_table(path: Path, columns: str, rows: Iterable[Iterable[object]]) -> None:
    write_rows(path, [columns.split(","), *rows])


def write(shop: Workshop, folder: Path) -> None:
    def date(minutes: int) -> str:
        return f"{START + timedelta(minutes=minutes):%F %R}"

    def task(index: int, step: Step) -> list[object]:
        job, place = shop.jobs[step.job], index % STEPS
        needs = " | ".join(f"{machine}={minutes}m" for machine, minutes in step.minutes.items())
        after, due = f"T{index - 1}" if place else "", date(job.due) if place == STEPS - 1 else ""
        names = [f"Job {step.job}", f"T{index}", "", needs, after, f"F{job.family}"]
        return [*names, date(job.release), due, job.weight]

    folder.mkdir(parents=True, exist_ok=True)
    columns = "job,task,duration,needs,after,family,release,due,weight"
    write_table(folder / "tasks.csv", columns, (task(*pair) for pair in enumerate(shop.steps)))
    hours = [f"Mon-Fri {opens // 60:02}:00-{closes // 60}:00" for opens, closes in shop.shifts]
    resources = ((m, hours[centre]) for centre, own in enumerate(shop.machines) for m in own)
    write_table(folder / "resources.csv", "resource,hours", resources)
    changes = (
        ("; ".join(own), f"F{a}", f"F{b}", f"{minutes}m")
        for own, matrix in zip(shop.machines, shop.setups, strict=True)
        for a, times in enumerate(matrix)
        for b, minutes in enumerate(times)
    )
    write_table(folder / "setups.csv", "resource,from,to,time", changes)
    settings = [("start", date(0)), ("minimise", "tardiness")]
    write_table(folder / "settings.csv", "setting,value", settings)
    (folder / "workshop.json").write_text(json.dumps(asdict(shop)))


def workshops(options: Options) -> None:
    """Weighted tardiness in 15 s, beside CP-SAT's in 30 s from our first schedule. Two cores."""
    settings = [f"CP-SAT {style}, {workers} workers" for style, workers in CP_SAT_SETTINGS]
    columns = ["Tasks", "Seed", "Late under EDD", "First, s", "First", "csp", *settings, "Ratio"]
    header("Weighted tardiness, in minutes", columns)
    seconds = 1 if options.quick else 15
    for tasks in (50,) if options.quick else (50, 500, 5000):
        pairs = []
        for seed in options.subset([1, 2, 3], 3):
            shop, folder = generate(tasks, seed), SCRATCH / f"workshop-{tasks}-{seed}"
            write(shop, folder)
            late, command = shop.late_under_edd(), [csp(), "schedule", folder, "--format", "json"]
            require(late >= 0.3, f"{folder}: too easy")
            first = run(*command, "--time-limit", 0)
            (folder / "first.json").write_text(first.output)
            ours = run(*command, "--threads", 2, "--time-limit", seconds)
            (folder / "best.json").write_text(ours.output)
            peer: list[object] = [sys.executable, PEERS / "cpsat_workshop.py", folder]
            costs = [result.json()["objective"] for result in (first, ours)]
            judged = run(*peer, "best.json", "judge", 2, 60).json()
            require(judged["objective"] == costs[1], f"{folder}: CP-SAT judges it {judged}")
            theirs = [run(*peer, "first.json", *s, 2 * seconds).json() for s in CP_SAT_SETTINGS]
            require(all(peer["bound"] <= costs[1] for peer in theirs), f"{folder}: below the bound")
            # A run that returns nothing still has its hint.
            reached = [costs[0] if t["objective"] is None else t["objective"] for t in theirs]
            require(ours.json()["bound"] <= min(reached), f"{folder}: our bound")
            row(tasks, seed, late, first.seconds, *costs, *reached, costs[1] / max(min(reached), 1))
            pairs.append((costs[1], min(reached)))
        own, other = (round(geometric_mean(column)) for column in zip(*pairs, strict=True))
        headline(f"A workshop of {tasks:,} tasks in 15 s, tardiness", own, "CP-SAT in 30 s", other)


def as_table(path: Path) -> Path:
    lines = [line.split() for line in path.read_text().splitlines()]
    jobs = [words for words in lines if words and all(map(str.isdigit, words))][1:]
    rows = (
        (f"J{job}.{step}", time, f"M{machine}", f"J{job}.{step - 1}" if step else "")
        for job, words in enumerate(jobs)
        for step, (machine, time) in enumerate(zip(words[::2], words[1::2], strict=True))
    )
    write_table(SCRATCH / "tasks.csv", "task,duration,needs,after", rows)
    return SCRATCH / "tasks.csv"


def tables(options: Options) -> None:
    """Job shops from their own files and from a table of tasks: proofs, and quality in 3 s."""
    for listing, threads, seconds, rounds in (("proofs.txt", 1, 60, 2), ("quality.txt", 2, 3, 1)):
        header(listing, ["Instance", "File", "Table", "File, s", "Table, s"])
        results = []
        for instance in instances(options, listing)["jobshop"]:
            limits = ["--threads", threads, "--time-limit", seconds, "--format", "json"]
            paths = (instance.path, as_table(instance.path))
            runs = fastest(rounds, *([csp(), "schedule", path, *limits] for path in paths))
            results.append([*(r.json()["objective"] for r in runs), *(r.seconds for r in runs)])
            row(instance.path.stem, *results[-1])
        means = [geometric_mean(column) for column in zip(*results, strict=True)]
        row("Table / file", "", f"{means[1] / means[0]:.4f}", "", means[3] / means[2])
