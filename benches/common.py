"""What every suite needs: the release binary, timed runs and tables."""

import csv
import json
import math
import os
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benches" / "peers"
SCRATCH = ROOT / "target" / "benches"
# The rows of the last table: the job, our figure, the peer, its figure and the ratio.
HEADLINES: list[tuple[str, float | int, str, float | int, float]] = []

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    data: Path = Path("data")
    quick: bool = False
    nq: Path | None = None
    minizinc: Path = Path()
    models: Path = Path()
    keep_peers: bool = False
    cpsat: Path = Path()
    seed: int = 0
    is_headline: bool = False

    def subset(self, items: list[T], step: int) -> list[T]:
        """For the headline table, only every so many."""
        return items[:: step if self.is_headline else 1]


@dataclass(frozen=True)
class Run:
    output: str
    status: int
    seconds: float
    megabytes: float

    def json(self) -> Any:
        return json.loads(self.output)


def run(*command: object) -> Run:
    """Time a whole process. Its output goes to a file, as a user's large output would."""
    with TemporaryFile("w+") as output:
        started = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(output.read(), child.returncode, seconds, usage.ru_maxrss / 1024)


def fastest(rounds: int, *commands: list[object]) -> list[Run]:
    """Take turns, so that noise hits all alike, and keep each command's best run."""
    runs = [[run(*command) for command in commands] for _ in range(rounds)]
    return [min(own, key=lambda one: one.seconds) for own in zip(*runs, strict=True)]


def built(*targets: str) -> Path:
    """The folder of a release build. Where only answers count, CSP_BUILT may name another."""
    if folder := os.environ.get("CSP_BUILT"):
        return Path(folder)
    subprocess.run(["cargo", "build", "--quiet", "--release", *targets], cwd=ROOT, check=True)
    return ROOT / "target" / "release"


@cache
def csp() -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return built() / "csp"


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"wrong result: {fault}")


def row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) and cell < 1000 else cell for cell in cells)
    print("|", " | ".join(map(str, texts)), "|", flush=True)


def headline(job: str, ours: float, peer: str, theirs: float, more_is_better: bool = False) -> None:
    ratio = ours / theirs if more_is_better else theirs / ours if ours > 0 else math.inf
    HEADLINES.append((job, ours, peer, theirs, ratio))


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: Iterable[Iterable[object]], mode: str = "w") -> None:
    with path.open(mode, newline="") as file:
        csv.writer(file).writerows(rows)


def header(title: str, columns: Iterable[str]) -> None:
    names = list(columns)
    print(f"\n{title}\n")
    row(*names)
    print("|---" * len(names) + "|")
