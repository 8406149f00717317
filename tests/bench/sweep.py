#!/usr/bin/env python3
"""Times sweeps against plain runs, on two cores and on a long trace. Exits with 3 on a miss."""

import argparse
import dataclasses
import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, suites, workloads
from support.workload import Workload

THOUSAND = ("--vary", "s=32k..8M:25", "--vary", "o=40..300:40")
# It shares no point with the first, so its best has to be confirmed anew.
ANOTHER_THOUSAND = ("--vary", "s=33k..7M:25", "--vary", "o=41..290:40")

FIRST_TARGET = 2.0
MEMORY_TARGET, MEMORY_SLACK = 1.25, 100 << 20
LATER_TARGET = 2.0
TWO_CORES_TARGET = 1.8
LONGER = 10


def record(workload: Workload, trace: Path) -> Path:
    workload.run(gcsim.recorder(trace)).run.checked()
    return trace


def sweep(trace: Path, *options: str) -> process.Run:
    return gcsim.run("sweep", trace, *options).checked()


def against_plain_runs(names: list[str], rounds: int, trace: Path) -> bool:
    ratios = {}
    for name in names:
        print(f"timing {name}", file=sys.stderr)
        workload = suites.BY_NAME[name]()
        record(workload, trace)
        baseline = trace.with_suffix(".json")
        workload.run(gcsim.measurer(baseline)).run.checked()
        samples = []
        for _ in range(rounds):
            plain = workload.run().run.checked()
            runs = [sweep(trace, "--baseline", str(baseline), *options)
                    for options in ((*THOUSAND, "--fresh"), ANOTHER_THOUSAND, THOUSAND)]
            samples.append([*(run.wall_seconds / plain.wall_seconds for run in runs),
                            max(runs[0].peak_bytes - MEMORY_SLACK, 0) / plain.peak_bytes])
        ratios[name] = [median(column) for column in zip(*samples)]
    ratios["Median"] = [median(column) for column in zip(*ratios.values())]
    targets = (FIRST_TARGET, LATER_TARGET, LATER_TARGET, MEMORY_TARGET)
    met = [ratio <= target for ratio, target in zip(ratios["Median"], targets)]
    rows = [[name, *(f"{ratio:.2f}x" for ratio in row)] for name, row in ratios.items()]
    rows.append(["Target", *(f"{t:g}x: {markdown.verdict(m)}" for t, m in zip(targets, met))])
    print("Wall time of a sweep of 1,000 settings, with a baseline, against one plain run.\n")
    print(markdown.table(["Workload", "First", "Later, another grid", "Later, the same",
                          "Memory, less 100 MiB"], rows))
    return all(met)


def on_two_cores(trace: Path) -> bool:
    record(workloads.ocamlopt(), trace)
    grid = ("--vary", "s=64k..2M:5", "--vary", "o=60,100,160,250", "--exact", "--fresh")
    one, two = (sweep(trace, *grid, "--jobs", jobs).wall_seconds for jobs in "12")
    met = one / two >= TWO_CORES_TARGET
    print(f"An exact sweep of 20 settings is {one / two:.2f}x as fast on two cores as on one "
          f"({TWO_CORES_TARGET}x: {markdown.verdict(met)}).\n")
    return met


def on_a_longer_trace(trace: Path) -> bool:
    once = workloads.ocamlopt()
    repeated = dataclasses.replace(once, command=(*once.command, *once.command[-1:] * (LONGER - 1)))
    rows, figures = [], []
    for workload in (once, repeated):
        allocated = gcsim.info(record(workload, trace))["allocated_bytes"]
        run = sweep(trace, *THOUSAND, "--fresh")
        figures.append((allocated, run.wall_seconds, run.peak_bytes))
        rows.append([f"{allocated / 1e9:.1f} GB", f"{run.wall_seconds:.1f} s",
                     f"{run.peak_bytes / 1e6:.0f} MB"])
    length, time, memory = (long / short for short, long in zip(*figures))
    rows.append([f"{length:.1f}x", *(f"{it:.1f}x: {markdown.verdict(it <= length)}"
                                     for it in (time, memory))])
    print(f"A first sweep of ocamlopt compiling its input once, and {LONGER} times.\n")
    print(markdown.table(["Allocated", "Wall time", "Peak memory"], rows))
    return bool(max(time, memory) <= length)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    suites.add_options(parser)
    parser.add_argument("--runs", type=int, default=1, help="rounds for each workload")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        trace = Path(scratch, "trace.bin")
        met = [against_plain_runs(suites.chosen(options), options.runs, trace)]
        if not options.only and options.suite == "ocaml-4":
            met += [on_two_cores(trace), on_a_longer_trace(trace)]
    return all(met)


if __name__ == "__main__":
    process.run_script(main)
