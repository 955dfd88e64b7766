"""Measure csp beside its peers, and check it against published results.

docs/performance.md says what each suite needs.
"""

import argparse
from pathlib import Path

import exams
import queens
import schedule
from common import Options, csp

SUITES = {
    suite.__name__: suite
    for suite in (
        queens.counter,
        queens.engine,
        queens.counts,
        queens.boards,
        queens.huge,
        queens.shards,
        exams.toronto,
        exams.itc2007,
        exams.cork,
        exams.cork_long,
        exams.university,
        schedule.proofs,
        schedule.quality,
        schedule.scale,
        schedule.bounds,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:11} {suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="+", choices=SUITES, metavar="SUITE")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the public instances")
    parser.add_argument("--quick", action="store_true", help="fewer instances, shorter limits")
    parser.add_argument("--nq", type=Path, help="a binary of NQ.c, for the suite huge")
    args = parser.parse_args()
    csp()
    for name in args.suites:
        SUITES[name](Options(args.data, args.quick, args.nq))


if __name__ == "__main__":
    main()
