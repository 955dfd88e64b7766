"""The MiniZinc back end beside Chuffed and Gecode."""

import hashlib
import json
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import geometric_mean

from common import (
    ROOT,
    SCRATCH,
    Options,
    csp,
    fastest,
    header,
    headline,
    read_rows,
    require,
    row,
    run,
)

CACHE = SCRATCH / "minizinc"
PEERS = ("chuffed", "gecode")
COMPILE_SECONDS = 60
AGREEMENT_SECONDS = 5
LISTING_SECONDS = 1
CHALLENGE_SECONDS = 20
# Shorter runs measure how fast a process starts.
SHORTEST_SECONDS = 0.01
MAX_FLATZINC_BYTES = 60 << 20


@dataclass(frozen=True)
class Result:
    # "optimal", "satisfied", "all", "unsatisfiable", "stopped", "refused" or "crashed".
    status: str
    seconds: float
    objective: int | None = None
    distinct: int = 0
    printed: int = 0
    last: str = ""

    def is_finished(self) -> bool:
        return self.status in ("optimal", "satisfied", "all", "unsatisfiable")


@cache
def configuration(options: Options, solver: str) -> Path:
    if solver != "csp":
        return (options.cpsat if solver == "cpsat" else options.minizinc) / f"{solver}.msc"
    require(run(csp(), "minizinc", "install", "--dir", CACHE).status == 0, "no installation")
    return CACHE / "csp.msc"


@cache
def library_digest(solver: str) -> str:
    """What a compiled model depends on, besides its own files."""
    files = sorted((ROOT / "src").rglob("*.mzn")) if solver == "csp" else []
    return solver + "".join(file.read_text() for file in files)


def capture(command: list[object], seconds: float, given: str = "") -> tuple[int | None, str, str]:
    """The exit status (`None` after the time), standard output and standard error."""
    words = list(map(str, command))
    try:
        done = subprocess.run(words, input=given.encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None, "", ""
    out, err = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return done.returncode, out, err


def flatten(options: Options, solver: str, files: list[Path], seconds: float) -> Path | None:
    texts = b"".join(file.read_bytes() for file in files)
    key = hashlib.sha1(f"{files}{library_digest(solver)}".encode() + texts).hexdigest()[:12]
    fzn = CACHE / f"{files[0].stem}-{solver}-{key}.fzn"
    if not fzn.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        command = [options.minizinc / "bin/minizinc", "--solver", configuration(options, solver)]
        outputs = ["--fzn", fzn, "--ozn", fzn.with_suffix(".ozn"), "--output-objective"]
        status, _, _ = capture([*command, "-c", *files, *outputs, "--output-mode", "dzn"], seconds)
        if status != 0 or fzn.stat().st_size > MAX_FLATZINC_BYTES:
            fzn.write_text("")
    return fzn if fzn.stat().st_size else None


def executable(options: Options, solver: str) -> list[object]:
    return [csp(), "solve"] if solver == "csp" else [options.minizinc / f"bin/fzn-{solver}"]


def solve_now(options: Options, solver: str, fzn: Path, flags: str, seconds: float) -> Result:
    command = [*executable(options, solver), *flags.split(), "-t", int(1000 * seconds), fzn]
    started = time.perf_counter()
    status, out, err = capture(command, seconds + 2)
    taken = time.perf_counter() - started
    if status is None or taken > seconds and status == 0 and "----------" not in out:
        return Result("stopped", taken)
    if status != 0:
        return Result("refused" if status == 2 and "float" in err.lower() else "crashed", taken)
    if "=====UNSATISFIABLE=====" in out:
        return Result("unsatisfiable", taken)
    blocks, is_complete = out.split("----------\n")[:-1], "==========" in out
    if not blocks or "-a" in flags and not is_complete:
        return Result("stopped", taken)
    listed = "".join(f"{block}----------\n" for block in blocks[0 if "-a" in flags else -1 :])
    translate = [options.minizinc / "bin/minizinc", "--ozn-file", fzn.with_suffix(".ozn")]
    shown = capture([*translate, "--non-unique"], COMPILE_SECONDS, listed)[1]
    solutions = shown.split("----------\n")[:-1] or [""]
    objective = re.search(r"^_objective = (-?\d+);\n", solutions[-1], re.M)
    if objective:
        verdict = "optimal" if is_complete and taken <= seconds else "stopped"
        last = solutions[-1].replace(objective[0], "")
        return Result(verdict, taken, int(objective[1]), last=last)
    verdict = "stopped" if taken > seconds else "all" if "-a" in flags else "satisfied"
    repeats = len(blocks) - len(set(blocks))
    distinct = len(set(solutions))
    return Result(verdict, taken, None, distinct, distinct + repeats, solutions[-1])


def solve(options: Options, solver: str, fzn: Path | None, flags: str, seconds: float) -> Result:
    if fzn is None:
        return Result("stopped", seconds)
    kept = fzn.with_suffix(f".{flags}{seconds}.json")
    if solver != "csp" and options.keep_peers and kept.exists():
        return Result(**json.loads(kept.read_text()))
    result = solve_now(options, solver, fzn, flags, seconds)
    kept.write_text(json.dumps(asdict(result)))
    return result


def as_constraints(assignments: str) -> str:
    return "".join(
        f"constraint array1d({name}) = array1d({value});\n"
        if value.lstrip().startswith(("[", "array"))
        else f"constraint {name} = {value};\n"
        for name, value in re.findall(r"(\S+) = ([^;]*);", assignments)
    )


def gecode_on(options: Options, files: list[Path], text: str, suffix: str) -> str:
    given = CACHE / f"{hashlib.sha1(f'{files}{text}'.encode()).hexdigest()}{suffix}"
    verdict = given.with_suffix(".out")
    if not verdict.exists():
        given.write_text(text)
        command = [options.minizinc / "bin/minizinc", "--solver", configuration(options, "gecode")]
        flags = ["--output-objective", "--output-mode", "dzn", "--allow-multiple-assignments"]
        verdict.write_text(capture([*command, *flags, "-t", 5000, *files, given], 20)[1])
    return verdict.read_text()


def is_confirmed(options: Options, files: list[Path], ours: Result) -> bool:
    """Whether Gecode accepts our solution, and finds no better objective for an optimal one."""
    out = gecode_on(options, files, ours.last, ".dzn")
    if "----------" not in out:
        # As data, a solution can change domains that the model derives from `lb` and `ub`.
        out = gecode_on(options, files, as_constraints(ours.last), ".mzn")
    theirs = re.search(r"^_objective = (-?\d+);", out, re.M)
    is_settled = ours.status == "optimal" and "==========" in out
    return "----------" in out and not (theirs and is_settled and int(theirs[1]) != ours.objective)


def public_models(options: Options) -> list[list[Path]]:
    """Each model that has a `solve` item, with the smallest data file of its folder."""
    found = []
    folders = ["minizinc-benchmarks", "libminizinc/tests/spec/examples", "libminizinc/docs/en"]
    for model in (
        m for folder in folders for m in sorted((options.models / folder).rglob("*.mzn"))
    ):
        if re.search(r"^\s*solve\b", model.read_text(errors="replace"), re.M):
            data = sorted(model.parent.rglob("*.dzn"), key=lambda f: (f.stat().st_size, f))
            named = [file for file in data if file.stem.startswith(model.stem)]
            found.append([model, *(named or data)[:1]])
    return found[:: 10 if options.quick else 1]


def compiled_by_a_peer(options: Options, files: list[Path]) -> list[Path] | None:
    """A model may need no data at all."""
    tries = (files[:1], files) if len(files) > 1 else (files,)
    return next((own for own in tries if flatten(options, "gecode", own, 10)), None)


def contradicts(ours: Result, theirs: Result) -> bool:
    has_solution = [result.status != "unsatisfiable" for result in (ours, theirs)]
    if not (ours.is_finished() and theirs.is_finished()):
        return ours.status == "unsatisfiable" and theirs.objective is not None
    is_counted = ours.status == theirs.status == "all"
    return (
        has_solution[0] != has_solution[1]
        or ours.objective != theirs.objective
        or (is_counted and ours.distinct != theirs.distinct)
    )


def compare(options: Options, files: list[Path]) -> dict[str, Result]:
    solvers = ("csp", *PEERS)
    flat = {solver: flatten(options, solver, files, 20) for solver in solvers}
    results = {s: solve(options, s, flat[s], "", AGREEMENT_SECONDS) for s in solvers}
    rounds = [results]
    if results["csp"].status == "satisfied":
        rounds.append({s: solve(options, s, flat[s], "-a", LISTING_SECONDS) for s in solvers})
    for own in rounds:
        ours, theirs = own["csp"], [own[peer] for peer in PEERS]
        # Where the peers contradict each other, one of them must agree with us.
        is_backed = any(t.is_finished() and not contradicts(ours, t) for t in theirs)
        is_wrong = not is_backed and any(contradicts(ours, t) for t in theirs)
        is_wrong |= ours.printed > ours.distinct
        is_wrong |= bool(ours.last) and not is_confirmed(options, files, ours)
        if is_wrong or ours.status == "crashed":
            print("WRONG", *files, *(replace(r, last="") for r in own.values()), flush=True)
            return {**results, "csp": Result("crashed", ours.seconds)}
    return results | {"listed": rounds[-1]["csp"]}


def agreement(options: Options) -> None:
    """Public models: the same status, optimum and number of solutions as the peers, in 5 s."""
    configuration(options, "csp")
    with ThreadPoolExecutor(2) as pool:
        usable = pool.map(lambda files: compiled_by_a_peer(options, files), public_models(options))
        models = [files for files in usable if files]
        results = list(pool.map(lambda files: compare(options, files), models))
    header(f"{len(models)} public models", ["Solver", "Finished", "Statuses"])
    for solver in ("csp", *PEERS):
        own = [result[solver] for result in results]
        row(solver, sum(r.is_finished() for r in own), dict(Counter(r.status for r in own)))
    print("Listed in full:", sum("listed" in r and r["listed"].status == "all" for r in results))
    require(all(result["csp"].status != "crashed" for result in results), "see above")


def challenge_instances(options: Options, listing: Path) -> list[list[Path]]:
    pairs = [(pair["model"], pair["data"]) for pair in read_rows(listing)]
    found = [[options.models / "mzn-challenge" / name for name in pair] for pair in pairs]
    return found[:: 4 if options.quick else 1]


def better_search(options: Options, solver: str, files: list[Path]) -> list[Result]:
    """Free search, and then fixed search for as long as it could still be the faster."""
    fzn = flatten(options, solver, files, COMPILE_SECONDS)
    free = solve(options, solver, fzn, "-f", CHALLENGE_SECONDS)
    limit = round(free.seconds + 0.05, 2) if free.is_finished() else CHALLENGE_SECONDS
    return [free, solve(options, solver, fzn, "", limit)]


def race(options: Options, title: str, listing: Path) -> None:
    header(title, ["Instance", "csp free, s", "csp fixed, s", "Chuffed free", "fixed", "Ratio"])
    times, finished = [], Counter[str]()
    for files in challenge_instances(options, listing):
        results = {solver: better_search(options, solver, files) for solver in ("csp", "chuffed")}
        best = []
        for solver, own in results.items():
            seconds = [result.seconds for result in own if result.is_finished()]
            best.append(max(min(seconds, default=CHALLENGE_SECONDS), SHORTEST_SECONDS))
            finished[solver] += bool(seconds)
        pairs = ((ours, theirs) for ours in results["csp"] for theirs in results["chuffed"])
        require(not any(contradicts(*pair) for pair in pairs), f"{files}")
        times.append(best)
        every = [*results["csp"], *results["chuffed"]]
        cells = (result.seconds if result.is_finished() else result.status for result in every)
        row(files[0].parent.name, *cells, best[1] / best[0])
    ours, theirs = map(geometric_mean, zip(*times, strict=True))
    headline(f"{len(times)} {title}, s", ours, "Chuffed", theirs)
    headline("The same, finished in 20 s", finished["csp"], "Chuffed", finished["chuffed"], True)


def challenge(options: Options) -> None:
    """MiniZinc Challenge instances on one thread. An unfinished one counts as 20 s."""
    race(options, "MiniZinc Challenge instances", options.data / "minizinc-suite.csv")


def held_out(options: Options) -> None:
    """The same, on twenty instances that nothing was tuned to."""
    race(options, "held-out Challenge instances", ROOT / "benches" / "held-out.csv")


def flatzinc(options: Options) -> None:
    """All solutions of 13-queens beside Gecode, and the time to load a large file."""
    queens = [ROOT / "problems" / "queens.mzn", CACHE / "13.dzn"]
    configuration(options, "csp")
    queens[1].write_text("n = 13;")
    commands = [
        [*executable(options, solver), "-a", flatten(options, solver, queens, COMPILE_SECONDS)]
        for solver in ("csp", "gecode")
    ]
    ours, theirs = fastest(3, *commands)
    require(ours.output.count("----------") == theirs.output.count("----------") == 73712, "13")
    headline("Printing all of 13-queens from FlatZinc, s", ours.seconds, "Gecode", theirs.seconds)

    large = CACHE / "colouring.mzn"
    large.write_text(
        "array[1..8000] of var 1..5: x;"
        "constraint forall(i in 1..8000, k in 1..4)("
        "x[i] != x[(i * i * k + 7 * k) mod 8000 + 1] \\/ x[i] + k < x[(i + k) mod 8000 + 1]);"
        "solve minimize sum(x);"
    )
    fzn = flatten(options, "csp", [large], COMPILE_SECONDS) or large
    header(f"A file of {fzn.stat().st_size >> 20} MB", ["Limit", "Wall, s"])
    row("100 nodes", run(csp(), "solve", "--work-limit", 100, fzn).seconds)
    for limit in (0.1, 0.3, 0.5, 1.5):
        row(f"{limit} s", run(csp(), "solve", "-t", int(1000 * limit), fzn).seconds)
