"""Measure csp beside its peers, and check it against published results.

docs/performance.md says what each suite needs.
"""

import argparse
from pathlib import Path

import exams
import minizinc
import queens
import schedule
import workshops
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
        workshops.workshops,
        workshops.tables,
        minizinc.agreement,
        minizinc.challenge,
        minizinc.held_out,
        minizinc.flatzinc,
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
    parser.add_argument("--minizinc", type=Path, default=Path(), help="MiniZinc and its solvers")
    parser.add_argument("--models", type=Path, default=Path(), help="the public MiniZinc models")
    parser.add_argument("--keep-peers", action="store_true", help="reuse their MiniZinc results")
    args = parser.parse_args()
    options = Options(args.data, args.quick, args.nq, args.minizinc, args.models, args.keep_peers)
    csp()
    for name in args.suites:
        SUITES[name](options)


if __name__ == "__main__":
    main()
