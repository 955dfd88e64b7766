"""Every method and format on a small, a usual and a large input, to find the slowest path."""

from collections.abc import Callable, Sequence
from pathlib import Path

import exams
import workshops
from common import SCRATCH, Options, csp, header, require, row, run

Command = Callable[[int], list[object]]


def measure(job: str, sizes: Sequence[int], command: Command) -> None:
    cells = []
    for size in sizes:
        result = run(csp(), *command(size))
        require(result.status == 0, f"{job}, size {size}")
        cells.append(f"{size:,}: {result.seconds:.3f}")
    row(job, *cells)


def saved(name: str, *command: object) -> Path:
    (SCRATCH / name).write_text(run(csp(), *command).output)
    return SCRATCH / name


def half_board(n: int) -> Path:
    columns = run(csp(), "queens", n, "--format", "list", "--seed", 1).output.split()
    rows = ("." * (int(c) - 1) + "Q."[r % 2] + "." * (n - int(c)) for r, c in enumerate(columns))
    (SCRATCH / "board.txt").write_text("\n".join(rows))
    return SCRATCH / "board.txt"


def queens() -> None:
    def case(options: str, *sizes: int) -> None:
        measure(f"queens {options}", sizes, lambda n: ["queens", n, *options.split()])

    for threads in (1, 2):
        for method, large in ("backtrack", 12), ("forward", 13), ("propagate", 14), ("bitmask", 16):
            case(f"--count --method {method} --threads {threads}", 8, large - 1, large)
        case(f"--count --threads {threads}", 8, 16, 18)
        case(f"--all --format list --threads {threads}", 8, 13, 15)
    case("--count --method learn", 8, 9, 10)
    for options in ("--format board", "--format matrix", "--format json", "--unique"):
        case(f"--all {options}", 8, 12, 14)
    case("--seed 1", 100, 10**6, 10**7)
    case("--format list", 100, 10**6, 10**7)
    case(f"--trace -o {SCRATCH}/out.html", 4, 8, 20)
    case(f"-o {SCRATCH}/out.svg", 8, 100, 1000)
    measure("queens --board", (30, 100, 1000), lambda n: ["queens", "--board", half_board(n)])
    for form in ("list", "board"):

        def check(n: int, form: str = form) -> list[object]:
            return ["queens", "--check", saved("all.txt", "queens", n, "--all", "--format", form)]

        measure(f"queens --check, all as {form}", (8, 12, 14), check)


def plans(name: str, folders: dict[int, Path], first: str, extensions: str, *extra: str) -> None:
    def command(*options: str) -> Command:
        return lambda n: [name, folders[n], *(o.format(f"{SCRATCH}/{name}-{n}") for o in options)]

    measure(f"{name} {first}", list(folders), command(*first.split(), "-o", "{}.csv"))
    measure(f"{name} --check", list(folders), command("--check", "{}.csv"))
    measure(f"{name} --from", list(folders), command("--from", "{}.csv", *first.split()))
    for extension in extensions.split():
        options = "--check", "{}.csv", "-o", f"{{}}-out.{extension}", *extra
        measure(f"{name} --check -o .{extension}", list(folders), command(*options))
    measure(f"{name} --check a workbook", list(folders), command("--check", "{}-out.xlsx"))


def chain(size: int) -> Path:
    lines = [f"var 1..9: x{i} :: output_var;" for i in range(size)]
    lines += [f"constraint int_ne(x{i}, x{i * 7 // 8});" for i in range(1, size)]
    lines += [f"constraint int_lin_le([1, 2], [x{i}, x{i // 2}], 20);" for i in range(1, size)]
    (SCRATCH / "chain.fzn").write_text("\n".join([*lines, "solve satisfy;"]))
    return SCRATCH / "chain.fzn"


def sweep(_: Options) -> None:
    """Seconds for every method and format, at three sizes."""
    header("Size: seconds", ["Job", "Small", "Usual", "Large"])
    queens()
    sessions = {n: exams.generate(n) for n in (1200, 12_000, 120_000)}
    plans("exams", sessions, "--work-limit 100000", "html xlsx json ics zip", "--with-students")
    shops = {n: SCRATCH / f"sweep-{n}" for n in (50, 5000, 50_000)}
    for tasks, folder in shops.items():
        workshops.write(workshops.generate(tasks, 9), folder)
    plans("schedule", shops, "--time-limit 0", "html svg xlsx json txt")
    for flags in ("-f", "-n 100"):

        def solve(size: int, flags: str = flags) -> list[object]:
            return ["solve", chain(size), *flags.split()]

        measure(f"solve {flags}", (100, 10_000, 100_000), solve)
