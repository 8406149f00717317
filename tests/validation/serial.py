#!/usr/bin/env python3
"""Compares hotspot-serial with a real JVM. Exits with 3 if a target is missed.

Nothing else should run on the machine while this measures.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, java, markdown, paths, process
from support.accuracy import Pair, typical_and_high
from support.gcsim import Json

DIRECTORY = paths.BUILD / "validation" / "java"

YOUNG_MIB = (8, 32, 128)
ROOMY_OLD_MIB = 1024
TIGHT_OLD = 1.15  # times the most that is ever reachable
# The rest of a sweep's default grid, each at one of the roomy sizes.
AGEING = ("SurvivorRatio=2", "MaxTenuringThreshold=1", "SurvivorRatio=2,MaxTenuringThreshold=1")
BASELINE = "Xmn=16m,Xms=64m,Xmx=1g"  # off the grid, and it grows, so it has full collections


@dataclass(frozen=True)
class Point:
    workload: str
    predicted: Json
    unscaled: Json
    measured: Json

    def pair(self, key: str) -> Pair:
        return Pair(key, self.predicted["counts"][key], self.measured["counts"][key])

    def time_error(self, prediction: Json) -> float:
        return float(prediction["time"]["gc_seconds"] / self.measured["time"]["gc_seconds"] - 1)

    def cells(self) -> list[str]:
        young, full = self.pair("minor_collections"), self.pair("major_collections")
        promoted = self.pair("promoted_bytes")
        return [self.workload, *(f"{self.measured['settings'][it] >> 20}" for it in ("Xmn", "Xmx")),
                f"{young.predicted} / {young.real}", f"{full.predicted} / {full.real}",
                f"{promoted.real / 1e6:.1f} MB {promoted.error:+.1%}",
                f"{self.measured['time']['gc_seconds']:.2f} s "
                f"{self.time_error(self.predicted):+.0%}",
                f"{self.time_error(self.unscaled):+.0%}"]


def grid(live_bytes: int) -> list[str]:
    olds = (ROOMY_OLD_MIB, 2 * round(TIGHT_OLD * live_bytes / 2**21))
    sizes = [f"Xmn={young}m,Xms={young + old}m,Xmx={young + old}m"
             for old in olds for young in YOUNG_MIB]
    return [*sizes, *(f"{size},{ageing}" for size, ageing in zip(sizes, AGEING))]


def record_and_measure(name: str, runs: int) -> None:
    print(f"measuring {name}", file=sys.stderr)
    workload = java.BY_NAME[name](("-XX:+UseSerialGC",))
    trace = DIRECTORY / f"{name}.bin"
    workload.run(gcsim.recorder(trace)).run.checked()
    baseline = DIRECTORY / f"{name}-baseline.json"
    workload.run(gcsim.measurer(baseline, "--set", BASELINE)).run.checked()
    points = []
    for setting in grid(gcsim.info(trace)["peak_live_bytes"]):
        output = DIRECTORY / "point.json"
        workload.run(gcsim.measurer(output, "--set", setting, "--runs", str(runs))).run.checked()
        points.append(gcsim.load(output))
    (DIRECTORY / f"{name}-grid.json").write_text(json.dumps({"schema": 1, "points": points}))


def compare(name: str, profile: list[str]) -> list[Point]:
    files = (DIRECTORY / f"{name}.bin", DIRECTORY / f"{name}-grid.json")
    scaled = gcsim.document("compare", *files, *profile,
                            "--baseline", DIRECTORY / f"{name}-baseline.json")
    unscaled = gcsim.document("compare", *files, *profile)
    return [Point(name, it["predicted"], plain["predicted"], it["measured"])
            for it, plain in zip(scaled["points"], unscaled["points"], strict=True)]


def fast_engine(name: str) -> list[str]:
    sweep = ("sweep", DIRECTORY / f"{name}.bin", "--baseline", DIRECTORY / f"{name}-baseline.json",
             "--set", "Xms=256m", "--vary", "Xmn=8m..128m", "--vary", "SurvivorRatio=2,8")
    fast, exact = gcsim.document(*sweep), gcsim.document(*sweep, "--exact")
    pairs = [it for it in zip(fast["points"], exact["points"]) if it[0]["engine"] == "fast"]
    errors = [typical_and_high([estimate[section][key] / truth[section][key] - 1
                                for estimate, truth in pairs])
              for section, key in (("counts", "promoted_bytes"), ("time", "gc_seconds"))]
    regret = fast["best"]["time"]["total_seconds"] / exact["best"]["time"]["total_seconds"] - 1
    return [name, *(f"{typical:.1%}, {high:.1%}" for typical, high in errors), f"{regret:.1%}"]


def verdicts(points: list[Point]) -> list[tuple[str, str, str, bool]]:
    def within(key: str, fraction: float, count: int) -> tuple[str, bool]:
        pairs = [point.pair(key) for point in points]
        good = sum(abs(it.predicted - it.real) <= max(count, fraction * it.real) for it in pairs)
        return f"{good} of {len(pairs)} points", good == len(pairs)

    promoted = [abs(point.pair("promoted_bytes").error) for point in points]
    times = [abs(point.time_error(point.predicted)) for point in points]
    return [
        ("Young collections", "3%, or one", *within("minor_collections", 0.03, 1)),
        ("Promoted bytes", "median 5%, worst 15%", f"{median(promoted):.1%}, {max(promoted):.1%}",
         median(promoted) <= 0.05 and max(promoted) <= 0.15),
        ("Full collections", "30%, or two", *within("major_collections", 0.3, 2)),
        ("GC CPU time, with a baseline", "median 15%",
         f"{median(times):.1%}, worst {max(times):.0%}", median(times) <= 0.15),
    ]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(java.BY_NAME))
    parser.add_argument("--runs", type=int, default=3, help="at each setting")
    parser.add_argument("--profile", help="use this profile, and not the shipped one")
    parser.add_argument("--reuse", action="store_true", help="compare the last run's files again")
    options = parser.parse_args()

    DIRECTORY.mkdir(parents=True, exist_ok=True)
    for name in [] if options.reuse else options.workloads:
        record_and_measure(name, options.runs)
    profile = ["--profile", options.profile] if options.profile else []
    points = [point for name in options.workloads for point in compare(name, profile)]
    print(markdown.table(["Workload", "Xmn", "Xmx", "Young (predicted / real)", "Full", "Promoted",
                          "GC time", "Without a baseline"], [point.cells() for point in points]))
    print(markdown.table(["Fast engine against exact", "Promoted", "GC time", "Best is slower by"],
                         [fast_engine(name) for name in options.workloads]))
    rows = verdicts(points)
    print(markdown.table(["Quantity", "Target", "Result", ""],
                         [[*row[:3], markdown.verdict(row[3])] for row in rows]), end="")
    return all(row[-1] for row in rows)


if __name__ == "__main__":
    process.run_script(main)
