"""Measure csp beside its peers, and check it against published results.

docs/performance.md says what each suite needs.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import exams
import landing
import linear
import minizinc
import queens
import random_models
import reading
import schedule
import sweep
import workshops
from common import HEADLINES, Options, csp, header, row

# With fixed subsets, these make the table of the performance page.
HEADLINE = (
    queens.counter,
    queens.engine,
    queens.boards,
    exams.toronto,
    exams.itc2007,
    schedule.proofs,
    schedule.quality,
    workshops.workshops,
    landing.landing,
    minizinc.challenge,
    minizinc.held_out,
    minizinc.flatzinc,
)


def headline(options: Options) -> None:
    """Every headline figure beside its peer, on fixed subsets, in under an hour."""
    for suite in HEADLINE:
        suite(replace(options, is_headline=True))


def random_linear(options: Options) -> None:
    """Over 10,000 random linear models have the same optimum as in CP-SAT."""
    # A child's peak memory starts at its parent's, so other suites must not load OR-Tools.
    from random_linear import compare_all

    compare_all(options)


SUITES = {
    suite.__name__: suite
    for suite in (
        headline,
        *HEADLINE,
        queens.counts,
        queens.huge,
        queens.shards,
        exams.cork,
        exams.cork_long,
        exams.university,
        schedule.scale,
        schedule.bounds,
        workshops.tables,
        reading.reading,
        linear.linear,
        minizinc.agreement,
        random_models.random_models,
        random_linear,
        sweep.sweep,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:14} {suite.__doc__}" for name, suite in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("suites", nargs="+", choices=SUITES, metavar="SUITE")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the public instances")
    parser.add_argument("--quick", action="store_true", help="fewer instances, shorter limits")
    parser.add_argument("--nq", type=Path, help="a binary of NQ.c, for the suite huge")
    parser.add_argument("--minizinc", type=Path, default=Path(), help="MiniZinc and its solvers")
    parser.add_argument("--models", type=Path, default=Path(), help="the public MiniZinc models")
    parser.add_argument("--keep-peers", action="store_true", help="reuse their MiniZinc results")
    parser.add_argument("--cpsat", type=Path, default=Path(), help="CP-SAT as a MiniZinc solver")
    parser.add_argument("--seed", type=int, default=0, help="for linear and random_linear")
    args = parser.parse_args()
    options = Options(**{name: value for name, value in vars(args).items() if name != "suites"})
    csp()
    for name in args.suites:
        SUITES[name](options)
    if HEADLINES and not args.quick:
        header("Headlines", ["Job", "csp", "Peer", "Its figure", "Ratio"])
        for cells in HEADLINES:
            row(*cells)


if __name__ == "__main__":
    main()
