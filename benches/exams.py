"""`csp exams` against the best published results, judged by independent checkers."""

import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from common import (
    PEERS,
    SCRATCH,
    Options,
    csp,
    header,
    headline,
    read_rows,
    require,
    row,
    run,
    write_rows,
)


def exams(*arguments: object) -> Any:
    return run(csp(), "exams", *arguments, "--threads", 2, "--format", "json").json()


def judged(instance: Path, solution: Path, ours: Any, *periods: str) -> int:
    """The independent checker's cost, which must be ours."""
    checker = "check_toronto.py" if periods else "check_itc2007.py"
    verdict = run(sys.executable, PEERS / checker, instance, *periods, solution)
    cost = re.search(r"^(?:penalty|total): (\d+)", verdict.output, re.MULTILINE)
    agrees = verdict.status == 0 and cost is not None and int(cost[1]) == ours.get("objective")
    require(agrees, f"{instance}: {solution}")
    return int(ours["objective"])


def seconds(options: Options) -> int:
    return 1 if options.quick else 60


def toronto(options: Options) -> None:
    """The Toronto instances in 60 s on two threads, and the costs of published solutions."""
    folder, solution = options.data / "exams" / "toronto", SCRATCH / "timetable.sol"
    header("Toronto", ["Instance", "Cost per student", "Best known", "% above"])
    costs = []
    for known in options.subset(read_rows(folder / "best.csv"), 4):
        name, periods, best = known["instance"], known["periods"], float(known["best_known_cost"])
        job = folder / f"{name}.stu", "--periods", periods
        published = folder / "solutions" / f"{name}.sol"
        judged(job[0], published, exams(*job, "--check", published), periods)
        ours = exams(*job, "--time-limit", seconds(options), "-o", solution)
        judged(job[0], solution, ours, periods)
        costs.append((ours["cost_per_student"], best))
        row(name, f"{costs[-1][0]:.3f}", f"{best:.3f}", f"{100 * (costs[-1][0] / best - 1):.2f}")
    own, other = map(geometric_mean, zip(*costs, strict=True))
    headline(f"{len(costs)} Toronto sessions in 60 s, cost", own, "The best known", other)


def itc2007(options: Options) -> None:
    """The ITC2007 instances in 60 s on two threads, and the costs of published solutions."""
    folder, solution = options.data / "exams" / "itc2007", SCRATCH / "timetable.sol"
    for known in read_rows(folder / "solutions" / "expected.csv"):
        instance, published = folder / known["instance"], folder / "solutions" / known["solution"]
        judged(instance, published, exams(instance, "--check", published))
    header("ITC2007", ["Instance", "Cost", "Müller's best", "Bykov's mean", "Over Bykov"])
    costs = []
    for known in options.subset(read_rows(folder / "best.csv"), 4):
        instance = folder / f"{known['instance']}.exam"
        ours = exams(instance, "--time-limit", seconds(options) + options.quick, "-o", solution)
        cost = judged(instance, solution, ours)
        bykov = int(known["bykov_mean"])
        costs.append((cost, bykov))
        row(known["instance"], cost, known["muller_best"], bykov, cost / bykov)
    own, other = (round(geometric_mean(column)) for column in zip(*costs, strict=True))
    headline(f"{len(costs)} ITC2007 sessions in 60 s, cost", own, "Bykov and Petrovic", other)


def first_valid(folder: Path, limit: int) -> tuple[str, str]:
    """The seconds until the first valid timetable, and the peak memory."""
    command = ["time", "--format", "%M kB", str(csp()), "exams", str(folder), "--threads", "2"]
    result = subprocess.run([*command, "--time-limit", str(limit)], capture_output=True, text=True)
    require(result.returncode == 0, f"{folder}: no valid timetable")
    return result.stderr.split(" s  first valid")[0].split()[-1], result.stderr.splitlines()[-1]


def cork(options: Options) -> None:
    """A real session: a first timetable, 60 s, late enrolments and contradictory rules."""
    folder, plan = SCRATCH / "cork", SCRATCH / "cork.csv"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(options.data / "exams" / "cork", folder, copy_function=shutil.copyfile)
    print(f"\nCork: the first valid timetable takes {first_valid(folder, 1)[0]} s.")
    ours = exams(folder, "--time-limit", seconds(options), "--staff-output", plan)
    require(ours["status"] == "feasible", "Cork")
    print(f"Cost {ours['objective']}, and students with: {ours['students_with']}.")

    rng, enrolments = random.Random(1), read_rows(folder / "enrolments.csv")
    late = [(rng.choice(enrolments)["student"], rng.choice(enrolments)["exam"]) for _ in range(20)]
    write_rows(folder / "enrolments.csv", late, "a")
    broken, mended = exams(folder, "--check", plan), exams(folder, "--from", plan)
    require(mended["status"] == "feasible", "Cork with late enrolments")
    moved = sum("time" in move["changed"] for move in mended["moves"])
    clashes = sum("clash" in fault["fault"] for fault in broken["faults"])
    print(f"20 late enrolments make {clashes} clashes. Exams moved: {moved} in time,", end=" ")
    print(f"{len(mended['moves']) - moved} to other rooms, in {mended['stats']['seconds']:.1f} s.")

    line = len(read_rows(folder / "rules.csv")) + 2
    first, second = (known["exam"] for known in read_rows(folder / "exams.csv")[:2])
    write_rows(folder / "rules.csv", [(first, "before", second), (second, "before", first)], "a")
    refused = exams(folder)
    require(f"rules on lines {line} and {line + 1} conflict" in refused["reason"], "Cork's rules")
    print(f"Two contradictory rules are named in {refused['stats']['seconds']:.1f} s.")


def cork_long(options: Options) -> None:
    """The same session in ten minutes."""
    ours = exams(options.data / "exams" / "cork", "--time-limit", 10 * seconds(options))
    print(f"\nCork: cost {ours['objective']}, and students with: {ours['students_with']}.")


def generate(students: int) -> Path:
    """A session with an exam for every 17 students, and a room for every 400."""
    folder, rng = SCRATCH / f"university-{students}", random.Random(1)
    programmes = students * 350 // 120_000
    count = 20 * programmes
    folder.mkdir(exist_ok=True)
    enrolments: list[tuple[object, object]] = [("student", "exam")]
    for student in range(students):
        # Five exams from a programme of twenty, and one that is open to all and may be popular.
        programme = 20 * rng.randrange(programmes)
        own = [programme + offset for offset in rng.sample(range(20), 5)]
        popular = int(count * rng.random() ** 2) * 13 % count
        enrolments += [(student, exam) for exam in [*own, popular]]
    write_rows(folder / "enrolments.csv", enrolments)
    lengths = ((exam, rng.choice([60, 90, 120, 180])) for exam in range(count))
    write_rows(folder / "exams.csv", [("exam", "minutes"), *lengths])
    sizes = [20, 30, 40, 60, 100, 200]
    rooms = ((f"R{room}", rng.choice(sizes), room % 3) for room in range(max(8, students // 400)))
    write_rows(folder / "rooms.csv", [("room", "seats", "penalty"), *rooms])
    days = [f"2027-05-{day:02}" for day in range(3, 22) if (day - 3) % 7 < 5]
    times = [("09:00", 180), ("13:00", 180), ("17:00", 120)]
    periods = ((f"{day} {start}", day, start, length) for day in days for start, length in times)
    write_rows(folder / "periods.csv", [("period", "date", "start", "minutes"), *periods])
    return folder


def university(_: Options) -> None:
    """A generated session of 120,000 students, 7,000 exams and 300 rooms."""
    first, memory = first_valid(generate(120_000), 10)
    print(f"\nA generated university: the first valid timetable takes {first} s, in {memory}.")
