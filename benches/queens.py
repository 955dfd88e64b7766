"""N-Queens beside its peers, and against the published counts."""

import csv
import subprocess
from statistics import geometric_mean

from common import PEERS, SCRATCH, Options, csp, fastest, header, require, row, run


def count(n: int, *options: object) -> list[object]:
    return [csp(), "queens", n, "--count", *options]


def counter(options: Options) -> None:
    """Count on one thread beside halves.rs, then on two threads, then watch memory."""
    peer = SCRATCH / "halves"
    flags = ["-O", "-C", "target-cpu=native", "--edition", "2021"]
    subprocess.run(["rustc", *flags, PEERS / "halves.rs", "-o", peer], check=True)
    header("Counting on one thread", ["N", "csp, s", "halves.rs, s", "Ratio"])
    ratios = []
    for n in range(16, 19 if options.quick else 21):
        ours, theirs = fastest(5 if n < 19 else 1, count(n, "--threads", 1), [peer, n])
        require(ours.output == theirs.output != "", f"the counts differ at N = {n}")
        ratios.append(theirs.seconds / ours.seconds)
        row(n, ours.seconds, theirs.seconds, ratios[-1])
    row("Geometric mean", "", "", geometric_mean(ratios))
    if not options.quick:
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


def counts(options: Options) -> None:
    """Check each method against the published counts, as far as it gets in a minute."""
    with (options.data / "queens" / "counts.csv").open() as file:
        published = list(csv.DictReader(file))[1:]
    seconds = 1 if options.quick else 60
    header(f"The largest N counted within {seconds} s", ["Method", "Total", "Unique"])
    for method in ("backtrack", "forward", "propagate", "learn", "bitmask", "halves"):
        reached = {}
        for column, flags in (("all", []), ("fundamental", ["--unique"])):
            for known in published:
                n = int(known["n"])
                result = run(*count(n, "--method", method, "--time-limit", seconds, *flags))
                if result.status == 3:
                    break
                require(result.output.strip() == known[column], f"{method}, {column}, N = {n}")
                reached[column] = n
                # The next board takes at least four times as long.
                if result.seconds > seconds / 4:
                    break
        row(method, *reached.values())
