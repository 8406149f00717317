#!/usr/bin/env python3
"""Compares measure's GC share with perf's samples of the same run. Exits with 3 on a miss.

The program is OCaml's compiler, linked with its symbols. perf samples the CPU clock in user and
kernel mode and unwinds each stack. A sample is the collector's if one of the collector's entry
points is on its stack. So a page fault counts for the side that took it, as it does in measure.
Kernel samples need root, or kernel.perf_event_paranoid of 1 or less.
"""

import argparse
import dataclasses
import math
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, programs, workloads
from support.workload import Workload

TARGET = 0.02
SETTINGS = ("s=32k,o=40", "s=256k,o=120", "s=8M,o=300")
ENTRY_POINTS = {"caml_empty_minor_heap", "caml_major_collection_slice", "caml_finish_major_cycle",
                "caml_compact_heap"}

# The assembler is a child process, which measure leaves out too.
RECORD = ("perf", "record", "--quiet", "--event", "cpu-clock:uk", "--freq", "1999", "--no-inherit",
          "--call-graph", "dwarf,4096", "--no-buildid", "--no-buildid-cache")


@dataclasses.dataclass
class Tally:
    gc_seconds: float = 0
    seconds: float = 0
    gc_samples: int = 0
    kernel_samples: int = 0
    samples: int = 0

    def difference(self) -> float:
        return self.gc_seconds / self.seconds - self.gc_samples / self.samples

    def cells(self) -> list[str]:
        share = self.gc_samples / self.samples
        noise = math.sqrt(share * (1 - share) / self.samples)
        return [f"{self.gc_seconds / self.seconds:.1%}", f"{share:.1%} ± {100 * noise:.1f}",
                f"{self.samples:,}", f"{self.kernel_samples / self.samples:.1%}",
                f"{100 * self.difference():+.1f} points"]


def stacks(data: Path) -> list[list[list[str]]]:
    """Each sample's frames, innermost first, as an address and a symbol."""
    script = process.run(["perf", "script", "--input", data, "--fields", "ip,sym", "--no-inline"])
    return [[frame.split(maxsplit=1) for frame in sample.strip().splitlines()]
            for sample in script.checked().stdout.decode().split("\n\n") if sample.strip()]


def add_run(workload: Workload, setting: str, tally: Tally) -> None:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        result, data = Path(scratch, "run.json"), Path(scratch, "perf.data")
        workload.run([*gcsim.measurer(result, "--set", setting),
                      *RECORD, "--output", data, "--"]).run.checked()
        time, samples = gcsim.load(result)["time"], stacks(data)
    if not samples:
        raise process.Failure("perf took no samples")
    tally.gc_seconds += time["gc_seconds"]
    tally.seconds += time["total_seconds"]
    tally.gc_samples += sum(any(frame[-1] in ENTRY_POINTS for frame in it) for it in samples)
    tally.kernel_samples += sum(int(it[0][0], 16) >> 63 for it in samples)
    tally.samples += len(samples)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs at each setting")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if shutil.which("perf") is None:
        raise process.Failure("perf is missing: run scripts/setup validation")

    stripped = workloads.ocamlopt()
    command = programs.system().program("compiler", *stripped.command[1:]).command
    workload = dataclasses.replace(stripped, command=command)
    tallies = {setting: Tally() for setting in SETTINGS}
    for setting, tally in tallies.items():
        print(f"sampling at {setting}", file=sys.stderr)
        for _ in range(options.runs):
            add_run(workload, setting, tally)

    met = all(abs(tally.difference()) <= TARGET for tally in tallies.values())
    rows = [[setting, *tally.cells()] for setting, tally in tallies.items()]
    rows.append(["Target", "", "", "", "", f"{100 * TARGET:g} points: {markdown.verdict(met)}"])
    print(f"GC share of ocamlopt over {options.runs} runs, with perf's standard error.\n")
    print(markdown.table(["Setting", "measure", "perf", "Samples", "In the kernel", "Difference"],
                         rows), end="")
    return met


if __name__ == "__main__":
    process.run_script(main)
