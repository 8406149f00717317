#!/usr/bin/env python3
"""Compares predicted time and memory with measured ones. Exits with 3 if a target is missed.

Nothing else should run on the machine while this measures.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, grid, paths, process, programs, time_report, workloads
from support.time_report import MODES, Mode, Point
from support.workload import Workload

BASELINE = "s=256k,o=120"
RUNS = 5

DIRECTORY = paths.BUILD / "validation" / "times"


class Files:
    """What is kept of one workload."""

    def __init__(self, name: str) -> None:
        self.trace = DIRECTORY / f"{name}.bin"
        self.baseline = DIRECTORY / f"{name}-baseline.json"
        self.grid = DIRECTORY / f"{name}-grid.json"


def record_and_measure(workload: Workload) -> None:
    print(f"measuring {workload.name}", file=sys.stderr)
    files = Files(workload.name)
    workload.run(gcsim.recorder(files.trace)).run.checked()
    workload.run(gcsim.measurer(files.grid, *grid.VARY, "--runs", str(RUNS))).run.checked()
    # A run of its own, so that no prediction uses a measurement that it is judged against.
    workload.run(gcsim.measurer(files.baseline, "--set", BASELINE)).run.checked()


def compare(name: str, mode: Mode, profile: Path) -> list[Point]:
    print(f"comparing {name}: {mode}", file=sys.stderr)
    files = Files(name)
    options = ["--baseline", str(files.baseline)] if mode.baseline else []
    options += [] if mode.cache else ["--no-cache"]
    comparison = gcsim.document("compare", files.trace, files.grid, "--profile", profile, *options)
    for warning in comparison["warnings"]:
        if "seems to be of another" in warning:
            print(f"{name}: {warning}", file=sys.stderr)
    return [Point(name, setting, point["predicted"], point["measured"],
                  mode.baseline and setting == BASELINE)
            for setting, point in zip(grid.GRID, comparison["points"], strict=True)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    workloads.add_options(parser)
    parser.add_argument("--profile", type=Path, help="use this profile, and do not calibrate")
    parser.add_argument("--reuse", action="store_true",
                        help="compare the last run's profile, traces and measurements again")
    parser.add_argument("--points", action="store_true", help="also print every point")
    return parser.parse_args()


def main() -> bool:
    options = parse_arguments()
    names = workloads.chosen(options)
    profile = options.profile or DIRECTORY / "profile.json"
    if options.profile and not profile.is_file():
        raise process.Failure(f"there is no profile {profile}")
    if not options.reuse:
        DIRECTORY.mkdir(parents=True, exist_ok=True)
        if not options.profile:
            print("calibrating", file=sys.stderr)
            env = programs.ocaml5().env if options.suite == "ocaml-5" else {}
            run = process.run([paths.GCSIM, "calibrate", "-o", profile], env=env).checked()
            sys.stderr.write(run.stdout.decode())
        for name in names:
            record_and_measure(workloads.BY_NAME[name]())

    points = {mode: [point for name in names for point in compare(name, mode, profile)]
              for mode in MODES}
    if options.points:
        time_report.every_point(points)
    met = [time_report.errors(points), time_report.fastest(points), time_report.ranges(points)]
    return all(met)


if __name__ == "__main__":
    process.run_script(main)
