"""N-Queens beside its peers, and against the published counts."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import geometric_mean, mean
from tempfile import TemporaryDirectory

from common import (
    PEERS,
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


def count(n: int, *options: object) -> list[object]:
    return [csp(), "queens", n, "--count", *options]


def counter(options: Options) -> None:
    """Count on one thread beside halves.rs, then on two threads, then watch memory."""
    peer = SCRATCH / "halves"
    flags = ["-O", "-C", "target-cpu=native", "--edition", "2021"]
    subprocess.run(["rustc", *flags, PEERS / "halves.rs", "-o", peer], check=True)
    header("Counting on one thread", ["N", "csp, s", "halves.rs, s", "Ratio"])
    times = []
    for n in range(16, 19 if options.quick else 21):
        ours, theirs = fastest(5 if n < 19 else 1, count(n, "--threads", 1), [peer, n])
        require(ours.output == theirs.output != "", f"the counts differ at N = {n}")
        times.append((ours.seconds, theirs.seconds))
        row(n, *times[-1], theirs.seconds / ours.seconds)
    own, other = map(geometric_mean, zip(*times, strict=True))
    headline(f"Counting queens, N = 16 to {n}, s", own, "`halves.rs`", other)
    if not options.quick and not options.is_headline:
        one, two = fastest(3, count(19, "--threads", 1), count(19, "--threads", 2))
        print(f"\nN = 19: two threads are {one.seconds / two.seconds:.2f} times as fast as one.")
        large = run(*count(21))
        print(f"N = 21: {large.output.strip()} in {large.seconds:.0f} s, {large.megabytes:.0f} MB.")


def engine(_: Options) -> None:
    """Count with the general engine beside Gecode."""
    peer = SCRATCH / "gecode_queens"
    libraries = [f"-lgecode{part}" for part in ("search", "int", "kernel", "support")]
    subprocess.run(["g++", "-O2", PEERS / "gecode_queens.cpp", "-o", peer, *libraries], check=True)
    header("The general engine, on one thread", ["N", "csp, s", "Gecode, s", "Ratio"])
    for n in (11, 13, 14):
        command = count(n, "--method", "propagate", "--order", "first-fail", "--threads", 1)
        ours, theirs = fastest(3, command, [peer, n])
        require(ours.output == theirs.output != "", f"the counts differ at N = {n}")
        row(n, ours.seconds, theirs.seconds, theirs.seconds / ours.seconds)
    headline(
        f"Counting {n}-queens on the general engine, s", ours.seconds, "Gecode", theirs.seconds
    )


def counts(options: Options) -> None:
    """Check each method against the published counts, as far as it gets in a minute."""
    published = read_rows(options.data / "queens" / "counts.csv")[1:]
    seconds = 1 if options.quick else 60

    def reach(job: tuple[str, str]) -> int:
        (method, column), reached = job, 0
        limits = ["--method", method, "--threads", 1, "--time-limit", seconds]
        for known in published:
            n = int(known["n"])
            result = run(*count(n, *limits, *(["--unique"] if column == "fundamental" else [])))
            if result.status == 3:
                break
            require(result.output.strip() == known[column], f"{method}, {column}, N = {n}")
            reached = n
            # The next board takes about six times as long.
            if result.seconds > seconds / 6:
                break
        return reached

    header(f"The largest N counted in {seconds} s on one thread", ["Method", "Total", "Unique"])
    methods = ("backtrack", "forward", "propagate", "learn", "bitmask", "halves")
    with ThreadPoolExecutor(2) as pool:
        reached = pool.map(reach, product(methods, ("all", "fundamental")))
        for method in methods:
            row(method, next(reached), next(reached))


def boards(options: Options) -> None:
    """Complete the public boards on one thread. Unless quick, CP-SAT does too."""
    folder = options.data / "queens" / "boards"
    expected = read_rows(folder / "expected.csv")[
        :: 4 if options.quick or options.is_headline else 1
    ]
    totals: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for known in expected:
        board = folder / known["board"]
        ours = run(csp(), "queens", "--board", board, "--threads", 1, "--time-limit", 60)
        require(ours.status == (0 if known["solvable"] == "yes" else 1), str(board))
        peer = [sys.executable, PEERS / "cpsat_queens.py", board, "--no-lp"]
        theirs = 0.0 if options.quick else run(*peer).json()["seconds"]
        for group in ("-".join(board.stem.split("-")[:2]), "total"):
            totals[group][0] += ours.seconds
            totals[group][1] += theirs
    header("Completing boards", ["Boards", "csp, s", "CP-SAT, s", "Ratio"])
    for group, (own, other) in sorted(totals.items()):
        row(group, own, other, other / own)
    own, other = totals["total"]
    headline(f"Completing {len(expected)} boards, total s", own, "CP-SAT", other)


def huge(options: Options) -> None:
    """One solution: for every N up to 2,000, by formula, and by local search beside NQ.c."""
    seconds, n = max((run(csp(), "queens", n).seconds, n) for n in range(1, 2001))
    print(f"\nThe slowest N up to 2,000 is {n}, at {seconds:.3f} s.")
    listing, usage = SCRATCH / "solution.txt", SCRATCH / "usage.txt"
    with listing.open("w") as file:
        # A child of this script would be charged with the script's own memory.
        meter = ["time", "--format", "%e s and %M kB", "--output", str(usage)]
        subprocess.run([*meter, str(csp()), "queens", "100000000"], stdout=file, check=True)
    check = run(csp(), "queens", "--check", listing)
    listing.unlink()
    require(check.status == 0, "construct")
    print(f"N = 100,000,000: {usage.read_text().strip()}, checked in {check.seconds:.1f} s.")
    header("Local search", ["N", "csp with output, s", "NQ.c without, s", "Ratio"])
    for n in (1_000_000, 10_000_000):
        command: list[object] = [csp(), "queens", n, "--method", "repair", "--seed", 1]
        ours, *peer = fastest(3, command, *([[options.nq, n]] if options.nq else []))
        require(len(ours.output.split()) == n, "repair")
        row(n, ours.seconds, *([peer[0].seconds, peer[0].seconds / ours.seconds] if peer else []))


def shards(options: Options) -> None:
    """Kill a count five times and resume it; then compare the sizes of 64 shards."""
    n = 17 if options.quick else 19
    whole = run(*count(n))
    with TemporaryDirectory() as state:
        for _ in range(5):
            command = list(map(str, count(n, "--state", state)))
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as child:
                time.sleep(random.uniform(0.03, 0.15) * whole.seconds)
                child.kill()
        resumed = run(*count(n, "--state", state))
    require(resumed.output == whole.output != "", "a resumed count")
    print(f"\nN = {n}, killed five times: {resumed.output.strip()}.")
    with TemporaryDirectory() as state:
        shard = count(n + 1 - options.quick, "--state", state, "--threads", 1, "--shard")
        times = [run(*shard, f"{index}/64").seconds for index in range(1, 65)]
        total = run(*shard[:-1]).output.strip()
    print(f"The largest of 64 shards of {total} takes {max(times) / mean(times):.2f} of the mean.")
