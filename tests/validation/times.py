#!/usr/bin/env python3
"""Scores the predicted change in time, memory and pauses. Exits with 3 if a target is missed.

Nothing else should run on the machine while this measures.
"""

import argparse
import dataclasses
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, grid, paths, plain_runs, process, time_report, workloads
from support.time_report import CURRENT, Evidence, Point
from support.workload import Workload

# The current settings come first. The other two are not on the grid that is scored.
BASELINE = ("--vary", "s=256k,64k,4M", "--set", "o=120", "--runs", "5")
PAUSE_RUNS = 3

DIRECTORY = paths.BUILD / "validation" / "times"


class Files:
    """What is kept of one workload."""

    def __init__(self, name: str) -> None:
        self.trace = DIRECTORY / f"{name}.bin"
        self.baselines = {Evidence.ONE: DIRECTORY / f"{name}-one.json",
                          Evidence.THREE: DIRECTORY / f"{name}-three.json"}
        self.grid = DIRECTORY / f"{name}-grid.json"
        self.plain = DIRECTORY / f"{name}-plain.json"


def record_and_measure(workload: Workload, rounds: int) -> None:
    print(f"measuring {workload.name}", file=sys.stderr)
    files = Files(workload.name)
    workload.run(gcsim.recorder(files.trace)).run.checked()
    workload.run(gcsim.measurer(files.baselines[Evidence.THREE], *BASELINE)).run.checked()
    three = gcsim.load(files.baselines[Evidence.THREE])
    files.baselines[Evidence.ONE].write_text(json.dumps(three["points"][0]))
    # Only gcsim can see pauses. Time and memory are scored against runs without it.
    workload.run(gcsim.measurer(files.grid, *grid.VARY, "--runs", str(PAUSE_RUNS))).run.checked()
    variants = {setting: workload.with_env(OCAMLRUNPARAM=setting) for setting in grid.GRID}
    files.plain.write_text(json.dumps(dataclasses.asdict(plain_runs.interleave(variants, rounds))))


def compare(name: str, evidence: Evidence, profile: Path | None) -> list[Point]:
    print(f"comparing {name}: {evidence.value}", file=sys.stderr)
    files = Files(name)
    options: list[str | Path] = ["--profile", profile] if profile else []
    if evidence in files.baselines:
        options += ["--baseline", files.baselines[evidence]]
    compared = gcsim.document("compare", files.trace, files.grid, *options)["points"]
    by_setting = dict(zip(grid.GRID, compared, strict=True))
    plain = plain_runs.PlainRuns(**gcsim.load(files.plain))
    return [Point(name, setting, point["predicted"], by_setting[CURRENT]["predicted"],
                  point["measured"], by_setting[CURRENT]["measured"], plain)
            for setting, point in by_setting.items() if setting != CURRENT]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_options(parser)
    parser.add_argument("--profile", type=Path, help="in place of the shipped prices")
    parser.add_argument("--rounds", type=int, default=5, help="of plain runs")
    parser.add_argument("--step", choices=["measure", "score"], help="do only that")
    parser.add_argument("--points", action="store_true", help="also print every point")
    return parser.parse_args()


def main() -> bool:
    options = parse_arguments()
    names = workloads.chosen(options)
    DIRECTORY.mkdir(parents=True, exist_ok=True)
    if options.step != "score":
        for name in names:
            record_and_measure(workloads.BY_NAME[name](), options.rounds)
    if options.step == "measure":
        return True

    def score(evidence: Evidence) -> list[Point]:
        return [point for name in names for point in compare(name, evidence, options.profile)]

    with ThreadPoolExecutor(max_workers=2) as pool:
        points = dict(zip(Evidence, pool.map(score, Evidence)))
    if options.points:
        time_report.every_point(points)
    return all([time_report.errors(points), time_report.ranges(points)])


if __name__ == "__main__":
    process.run_script(main)
