#!/usr/bin/env python3
"""Times recording and replay against plain runs. Exits with 3 if a target is missed."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, programs, suites
from support.workload import Workload

# In plain runs of the program.
TIME_TARGETS = {"record": 1.5, "replay --no-cache": 0.35, "replay": 0.75}
CPU_TARGETS = {"record": 2.5, "replay --no-cache": 0.5, "replay": 2.0}
SIZE_TARGET = 0.02
# Small programs that are hard on the recorder.
HARD_CASES = ["many_finalisers", "short_ring"]
HARD_TARGET = 4.0


@dataclass(frozen=True)
class Speed:
    plain_seconds: float
    wall: dict[str, float]
    cpu: dict[str, float]
    size: float

    def cells(self) -> list[str]:
        return [f"{self.plain_seconds:.2f} s",
                *(f"{self.wall[step]:.2f}x ({self.cpu[step]:.2f}x)" for step in TIME_TARGETS),
                f"{self.size:.2%}"]


def median_of(speeds: list[Speed]) -> Speed:
    return Speed(median(speed.plain_seconds for speed in speeds),
                 {step: median(speed.wall[step] for speed in speeds) for step in TIME_TARGETS},
                 {step: median(speed.cpu[step] for speed in speeds) for step in TIME_TARGETS},
                 median(speed.size for speed in speeds))


def one_round(workload: Workload, trace: Path) -> Speed:
    """Takes the ratios within a round, so that the machine's drift cancels."""
    plain = workload.run().run.checked()
    runs = {
        "record": workload.run(gcsim.recorder(trace)).run.checked(),
        "replay --no-cache": gcsim.run("replay", trace, "--no-cache").checked(),
        "replay": gcsim.run("replay", trace).checked(),
    }
    return Speed(plain.wall_seconds,
                 {step: run.wall_seconds / plain.wall_seconds for step, run in runs.items()},
                 {step: run.cpu_seconds / plain.cpu_seconds for step, run in runs.items()},
                 trace.stat().st_size / gcsim.info(trace)["allocated_bytes"])


def measure(workload: Workload, rounds: int) -> Speed:
    print(f"timing {workload.name}", file=sys.stderr)
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        return median_of([one_round(workload, Path(scratch, "trace.bin")) for _ in range(rounds)])


def records_quickly(name: str, rounds: int) -> bool:
    ratio = measure(programs.system().program(name), rounds).wall["record"]
    print(f"{name} takes {ratio:.1f}x to record "
          f"({HARD_TARGET:g}x: {markdown.verdict(ratio <= HARD_TARGET)}).")
    return ratio <= HARD_TARGET


def main() -> bool:
    options = suites.timing_options(__doc__)

    speeds = {name: measure(suites.BY_NAME[name](), options.runs)
              for name in suites.chosen(options)}
    overall = median_of(list(speeds.values()))
    targets = [(f"{target:g}x ({CPU_TARGETS[step]:g}x)",
                overall.wall[step] <= target and overall.cpu[step] <= CPU_TARGETS[step])
               for step, target in TIME_TARGETS.items()]
    targets.append((f"{SIZE_TARGET:.0%}", overall.size <= SIZE_TARGET))

    rows = [[name, *speed.cells()] for name, speed in {**speeds, "Median": overall}.items()]
    rows.append(["Target", "", *(f"{text}: {markdown.verdict(met)}" for text, met in targets)])
    print(f"Wall time (CPU time) against a plain run, as medians of {options.runs} rounds.\n")
    print(markdown.table(["Workload", "Plain", *TIME_TARGETS, "Trace / allocated"], rows), end="")
    hard = [] if options.only or options.suite != "ocaml-4" else HARD_CASES
    return all([*(records_quickly(name, options.runs) for name in hard),
                *(met for _, met in targets)])


if __name__ == "__main__":
    process.run_script(main)
