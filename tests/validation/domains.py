#!/usr/bin/env python3
"""Compares predictions for programs with several domains with the spread of their real runs.

Exits with 3 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, parallel, process
from support.workload import Workload

SETTINGS = ["s=256k,o=120", "s=64k,o=120", "s=2M,o=120", "s=256k,o=60"]


def compare(program: Workload, folder: Path, runs: int) -> tuple[list[list[str]], bool]:
    trace, baseline = folder / "trace.bin", folder / "baseline.json"
    program.run(gcsim.recorder(trace)).run.checked()
    program.run(gcsim.measurer(baseline, "--runs", "3")).run.checked()
    rows, all_met = [], True
    for setting in SETTINGS:
        real = parallel.real_runs(program, setting, runs, folder)
        predicted = gcsim.document("replay", trace, "--set", setting, "--baseline", baseline)
        misses = parallel.misses(predicted, real)
        all_met &= not misses
        row = [program.name, setting]
        for section, key in [*(("counts", it) for it in parallel.LIMITS),
                             ("memory", "peak_resident_bytes"), ("time", "total_seconds"),
                             ("time", "gc_seconds"), ("pauses", "p50_seconds")]:
            values = [it[section][key] for it in real]
            middle = median(values)
            row.append(f"{predicted[section][key] / middle - 1:+.0%}" + (
                f" ({min(values) / middle - 1:+.0%} to {max(values) / middle - 1:+.0%})"
                if section == "counts" else ""))
        rows.append([*row, markdown.verdict(not misses)])
    return rows, all_met


def is_undisturbed(program: Workload, result: Path, runs: int) -> bool:
    """Measuring must not change how long domains wait for each other, either way."""
    ratio = median(program.run(gcsim.measurer(result)).run.checked().cpu_seconds
                   / program.run().run.checked().cpu_seconds for _ in range(runs))
    met = abs(ratio - 1) <= 0.10
    print(f"{program.name} takes {ratio:.2f} times the CPU time when it is measured: "
          f"{markdown.verdict(met)}")
    return met


def repeats(program: Workload, trace: Path, times: int) -> bool:
    plain = program.run()
    for _ in range(times):
        recorded = program.run(["timeout", "60", *gcsim.recorder(trace)])
        if recorded.differences(plain) or "warning" in recorded.run.stderr:
            print(f"{program.name}: {recorded.run.status} {recorded.run.stderr}")
            return False
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="real runs at each setting")
    parser.add_argument("--repeat", type=int, default=100, help="short recordings of each program")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        results = [compare(it, folder, options.runs) for it in parallel.programs()]
        print("Error against the median of real runs. In brackets, those runs' own range.\n")
        print(markdown.table(["Program", "Setting", "Minor collections", "Promoted", "Peak heap",
                              "Resident", "CPU time", "GC time", "Median pause", "Counts"],
                             [row for rows, _ in results for row in rows]))
        undisturbed = [is_undisturbed(it, folder / "run.json", options.runs)
                       for it in parallel.programs()]
        steady = all(repeats(it, folder / "trace.bin", options.repeat)
                     for it in parallel.programs(full_size=False))
    print(f"{options.repeat} recordings in a row of each: {markdown.verdict(steady)}")
    return steady and all(undisturbed) and all(met for _, met in results)


if __name__ == "__main__":
    process.run_script(main)
