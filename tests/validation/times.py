#!/usr/bin/env python3
"""Scores the predicted change in time, memory and pauses. Exits with 3 if a target is missed.

The real runs are stored, so scoring runs no program, but to record a trace that is missing. Nothing
else should run on the machine while this records or measures.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, grid, process, stored_runs, suites, time_report
from support.stored_runs import write_measurement
from support.time_points import Evidence, Point


def score(name: str, evidence: Evidence, profile: Path | None) -> list[Point]:
    print(f"scoring {name}: {evidence.value}", file=sys.stderr)
    runs = stored_runs.load(name)
    with tempfile.TemporaryDirectory() as scratch:
        options: list[str | Path] = ["--profile", profile] if profile else []
        if evidence != Evidence.NONE:
            baseline = runs.three if evidence == Evidence.THREE else [runs.one]
            options += ["--baseline", write_measurement(Path(scratch, "baseline.json"), baseline)]
        if evidence == Evidence.NO_CACHE:
            options.append("--no-cache")
        measured = write_measurement(Path(scratch, "grid.json"), runs.rounds[0])
        compared = gcsim.document("compare", stored_runs.trace_of(name), measured, *options)
    predicted = dict(zip(grid.GRID, (it["predicted"] for it in compared["points"]), strict=True))
    return [Point(name, setting, predicted[setting], predicted[grid.CURRENT], runs)
            for setting in grid.GRID if setting != grid.CURRENT]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    suites.add_options(parser)
    parser.add_argument("--profile", type=Path, help="in place of the shipped prices")
    parser.add_argument("--measure", action="store_true", help="replace the stored runs first")
    parser.add_argument("--quick", action="store_true", help="only with a baseline at one setting")
    parser.add_argument("--points", action="store_true", help="also print every point")
    return parser.parse_args()


def main() -> bool:
    options = parse_arguments()
    names = suites.chosen(options)
    for name in names:
        if options.measure or not stored_runs.trace_of(name).exists():
            stored_runs.record(suites.BY_NAME[name]())
        if options.measure:
            stored_runs.measure(suites.BY_NAME[name]())
    points = {evidence: [it for name in names for it in score(name, evidence, options.profile)]
              for evidence in ([Evidence.ONE] if options.quick else list(Evidence))}
    if options.points:
        time_report.every_point(points)
    return all([time_report.errors(points), time_report.bias(points),
                time_report.cache_model(points), time_report.ranges(points)])


if __name__ == "__main__":
    process.run_script(main)
