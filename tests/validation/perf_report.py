#!/usr/bin/env python3
"""Compares the GC share that gcsim reads from `perf report` with the one that it measures.

The programs run on OCaml 5. Exits with 3 if the two are more than 3 points apart, unless that is an
expected failure. Nothing else should run on the machine while this measures.
"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, paths, process, programs
from support.workload import Workload

RUNS = 7
TOLERANCE = 0.03
PAGE_FAULTS = "a flat profile cannot tell the collector's page faults from the program's"
EXPECTED_FAILURES = {
    "catalogue, large": PAGE_FAULTS,
    "word_index": PAGE_FAULTS,
    "deep_stack": PAGE_FAULTS,
    "long_queue": "its write barrier does much marking, which measure counts as the program's",
}


def profiled_share(workload: Workload, folder: Path) -> float:
    samples, report = folder / "perf.data", folder / "report.txt"
    workload.run(["perf", "record", "--no-buildid-cache", "-e", "cpu-clock", "-o", samples,
                  "--"]).run.checked()
    report.write_bytes(process.run(["perf", "report", "--stdio", "-i", samples]).checked().stdout)
    return float(gcsim.document("read", report)["time"]["gc_share"])


def kernel_share(folder: Path) -> float:
    rows = re.findall(r"([\d.]+)%.* \[k\] ", (folder / "report.txt").read_text())
    return sum(map(float, rows)) / 100


def measured_share(workload: Workload, folder: Path) -> float:
    output = folder / "measured.json"
    workload.run(gcsim.measurer(output, "--runs", "1")).run.checked()
    return float(gcsim.load(output)["time"]["gc_share"])


def main() -> bool:
    ocaml = programs.ocaml5()
    sources = [str(path) for path in sorted(paths.ROOT.glob("[ahst]*/**/*.[ch]pp"))]
    cases = (
        ("catalogue, small", ocaml.program("catalogue", "5000", "600000")),
        ("catalogue, large", ocaml.program("catalogue", "100000", "600000")),
        ("word_index", ocaml.program("word_index", *sources)),
        ("long_queue", ocaml.program("long_queue")),
        ("deep_stack", ocaml.program("deep_stack")))
    passed = True
    print("| Program | From perf | Measured | Points apart | In the kernel | Expected to fail |")
    print("|---|---|---|---|---|---|")
    for name, workload in cases:
        with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
            runs = [(profiled_share(workload, Path(scratch)),
                     measured_share(workload, Path(scratch)), kernel_share(Path(scratch)))
                    for _ in range(RUNS)]
        profiled, measured, kernel = (statistics.median(run[i] for run in runs) for i in range(3))
        gap = abs(profiled - measured)
        passed &= gap <= TOLERANCE or name in EXPECTED_FAILURES
        print(f"| {name} | {profiled:.1%} | {measured:.1%} | {100 * gap:.1f} | {kernel:.1%} "
              f"| {EXPECTED_FAILURES.get(name, '')} |")
    return passed


if __name__ == "__main__":
    process.run_script(main)
