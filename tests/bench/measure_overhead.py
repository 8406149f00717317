#!/usr/bin/env python3
"""Estimates what gcsim measure adds to a run. Exits with 3 if that is 1% or more.

Whole runs differ by far more than 1%, so each part is timed where it stands out from the noise:
- Start-up and exit: the wall time added to a program that does nothing.
- A collection: the time added to empty collections with cold caches, which the program times
  itself. It counts twice, because a long collection reads the CPU clock at its end as well.
The second is multiplied by a workload's minor collections and slices, and the sum is divided by
its plain run in the same round. gcsim's own process, which drains the timings beside the program,
is shown apart: it takes a core from the program only if there is no other.
"""

import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, programs, suites
from support.workload import Workload

TARGET = 0.01
STARTS = 21


@dataclass(frozen=True)
class Costs:
    start_seconds: float
    collection_seconds: float
    beside: float  # gcsim's own CPU time for each second of the program's


def pair(workload: Workload, result: Path) -> tuple[process.Run, process.Run]:
    return workload.run().run.checked(), workload.run(gcsim.measurer(result)).run.checked()


def unit_costs(result: Path) -> Costs:
    ocaml = programs.system()
    idle = ocaml.program("echo", "0")
    starts = [pair(idle, result) for _ in range(STARTS)]
    start_cpu = median(measured.cpu_seconds - plain.cpu_seconds for plain, measured in starts)
    plain, measured = pair(ocaml.program("timed_collections"), result)
    own = gcsim.load(result)["time"]["total_seconds"]
    return Costs(median(measured.wall_seconds - plain.wall_seconds for plain, measured in starts),
                 2 * (float(measured.stdout) - float(plain.stdout)),
                 max(0, measured.cpu_seconds - own - start_cpu) / own)


def collections(workload: Workload, trace: Path) -> int:
    """From a replay, because the runtime does not count its slices."""
    workload.run(gcsim.recorder(trace)).run.checked()
    counts = gcsim.replay(trace)["counts"]
    return int(counts["minor_collections"] + counts["major_slices"])


def main() -> bool:
    options = suites.timing_options(__doc__)

    rows, totals, all_costs = [], [], []
    for name in suites.chosen(options):
        print(f"timing {name}", file=sys.stderr)
        workload = suites.BY_NAME[name]()
        with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
            count = collections(workload, Path(scratch, "trace.bin"))
            rounds = [(unit_costs(Path(scratch, "run.json")),
                       workload.run().run.checked().wall_seconds) for _ in range(options.runs)]
        start = median(costs.start_seconds / plain for costs, plain in rounds)
        hooks = median(count * costs.collection_seconds / plain for costs, plain in rounds)
        all_costs += [costs for costs, _ in rounds]
        totals.append(start + hooks)
        rows.append([name, f"{median(plain for _, plain in rounds):.2f} s", f"{count:,}",
                     f"{start:.2%}", f"{hooks:.2%}", f"{start + hooks:.2%}"])

    met = max(totals) < TARGET
    rows.append(["Target", "", "", "", "", f"{TARGET:.0%}: {markdown.verdict(met)}"])
    usual = Costs(*(median(column) for column in zip(*map(astuple, all_costs))))
    print(f"measure adds {1e3 * usual.start_seconds:.1f} ms to a run, and at most "
          f"{1e6 * usual.collection_seconds:.1f} µs to a minor collection or slice.\n"
          f"Beside the program, gcsim itself uses {usual.beside:.2%} of a core.\n")
    print(markdown.table(["Workload", "Plain", "Collections", "Start-up", "Hooks", "Added"], rows),
          end="")
    return met


if __name__ == "__main__":
    process.run_script(main)
