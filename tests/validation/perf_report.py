#!/usr/bin/env python3
"""Compares the GC share that gcsim reads from `perf report` with the one that it measures.

The programs run on OCaml 5. Exits with 3 if the two are more than 3 points apart for one of those
that are judged. The others show where a flat profile and a measurement part ways.
Nothing else should run on the machine while this measures.
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, paths, process, programs
from support.workload import Workload

RUNS = 7
TOLERANCE = 0.03
# OCaml 5 ends a cycle and marks the roots after the hook that ends a slice.
UNTIMED_ROOTS = "measure does not time the marking of roots"


def profiled_share(workload: Workload, folder: Path) -> float:
    samples, report = folder / "perf.data", folder / "report.txt"
    workload.run(["perf", "record", "--no-buildid-cache", "-e", "cpu-clock", "-o", samples,
                  "--"]).run.checked()
    report.write_bytes(process.run(["perf", "report", "--stdio", "-i", samples]).checked().stdout)
    return float(gcsim.document("read", report)["time"]["gc_share"])


def measured_share(workload: Workload, folder: Path) -> float:
    output = folder / "measured.json"
    workload.run(gcsim.measurer(output, "--runs", "1")).run.checked()
    return float(gcsim.load(output)["time"]["gc_share"])


def main() -> bool:
    ocaml = programs.ocaml5()
    sources = [str(path) for path in sorted(paths.ROOT.glob("[ahst]*/**/*.[ch]pp"))]
    cases = (
        ("catalogue, small", ocaml.program("catalogue", "5000", "600000"), ""),
        ("catalogue, large", ocaml.program("catalogue", "100000", "600000"), ""),
        ("word_index", ocaml.program("word_index", *sources), "a fifth of it is in the kernel"),
        ("long_queue", ocaml.program("long_queue"), UNTIMED_ROOTS),
        ("deep_stack", ocaml.program("deep_stack"), UNTIMED_ROOTS))
    passed = True
    print("| Program | From perf | Measured | Points apart | Not judged, because |")
    print("|---|---|---|---|---|")
    for name, workload, excuse in cases:
        with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
            runs = [(profiled_share(workload, Path(scratch)),
                     measured_share(workload, Path(scratch))) for _ in range(RUNS)]
        profiled = statistics.median(run[0] for run in runs)
        measured = statistics.median(run[1] for run in runs)
        gap = abs(profiled - measured)
        passed &= bool(excuse) or gap <= TOLERANCE
        print(f"| {name} | {profiled:.1%} | {measured:.1%} | {100 * gap:.1f} | {excuse} |")
    return passed


if __name__ == "__main__":
    process.run_script(main)
