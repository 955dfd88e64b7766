"""The example `landing` beside CP-SAT, on the OR-Library's instances."""

import sys

from common import PEERS, Options, built, header, headline, read_rows, require, row, run

PEER_SECONDS = 60.0


def landing(options: Options) -> None:
    """Time to a proof on one runway and one thread. Unless quick, beside CP-SAT."""
    program = built("--example", "landing") / "examples" / "landing"
    folder = options.data / "schedule" / "airland"
    optima = {known["instance"]: int(known["upper"]) for known in read_rows(folder / "bounds.csv")}
    header("Aircraft landing", ["Instance", "csp, s", "CP-SAT at its better setting, s"])
    times = []
    for name, optimum in optima.items():
        ours = run(program, folder / f"{name}.txt")
        require(ours.output.startswith(f"Optimal: cost {optimum}\n"), name)
        theirs = PEER_SECONDS
        for setting in [] if options.quick else [["--core"], []]:
            command = [sys.executable, PEERS / "cpsat_airland.py", folder / f"{name}.txt"]
            peer = run(*command, *setting, "--time-limit", theirs).json()
            theirs = min(theirs, peer["seconds"]) if peer["status"] == "OPTIMAL" else theirs
        times.append((ours.seconds, theirs))
        row(name, ours.seconds, "" if options.quick else theirs)
    own, other = map(sum, zip(*times, strict=True))
    if not options.quick:
        headline(f"Proving {len(times)} aircraft landings optimal, total s", own, "CP-SAT", other)
