#!/usr/bin/env python3
"""Compares the fast engine with exact replay. Exits with 3 if a target is missed."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, grid, markdown, paths, process, suites
from support.accuracy import typical_and_high
from support.workload import Workload

DIRECTORY = paths.BUILD / "validation" / "fast"
RECOMMENDATION_LIMIT = 0.02


@dataclass(frozen=True)
class Quantity:
    label: str
    section: str
    key: str
    limit: float | None = None  # for the median

    def error(self, fast: gcsim.Json, exact: gcsim.Json) -> float:
        estimate, truth = (float(it[self.section][self.key]) for it in (fast, exact))
        return estimate - truth if self.key == "gc_share" else estimate / truth - 1

    def show(self, error: float) -> str:
        return f"{100 * error:.1f}" + (" points" if self.key == "gc_share" else "%")


QUANTITIES = [
    Quantity("Promoted bytes", "counts", "promoted_bytes", 0.02),
    Quantity("Peak heap", "counts", "peak_heap_bytes", 0.05),
    Quantity("GC share", "time", "gc_share", 0.01),
    Quantity("Minor collections", "counts", "minor_collections"),
    Quantity("Total seconds", "time", "total_seconds"),
    Quantity("Peak resident memory", "memory", "peak_resident_bytes"),
    Quantity("Longest pause", "pauses", "max_seconds"),
]


@dataclass(frozen=True)
class Sweeps:
    estimates: list[gcsim.Json]
    exact: list[gcsim.Json]
    recommended: int
    optimum: int

    def regret(self) -> float:
        chosen, best = (self.exact[i]["time"]["total_seconds"]
                        for i in (self.recommended, self.optimum))
        return float(chosen / best - 1)


def sweep(workload: Workload, reuse: bool) -> Sweeps:
    print(f"sweeping {workload.name}", file=sys.stderr)
    trace = DIRECTORY / f"{workload.name}.bin"
    if not (reuse and trace.exists()):
        workload.run(gcsim.recorder(trace)).run.checked()
    # A lone shard holds the estimates before any is replaced by its confirmation.
    estimates = gcsim.document("sweep", trace, *grid.VARY, "--shard", "1/1")
    fast = gcsim.document("sweep", trace, *grid.VARY)
    exact = gcsim.document("sweep", trace, *grid.VARY, "--exact")
    return Sweeps(estimates["points"], exact["points"], fast["best_index"], exact["best_index"])


def report_errors(sweeps: dict[str, Sweeps]) -> bool:
    pairs = [pair for it in sweeps.values() for pair in zip(it.estimates, it.exact, strict=True)]
    rows = []
    all_met = True
    for quantity in QUANTITIES:
        median, high = typical_and_high([quantity.error(*pair) for pair in pairs])
        target = ""
        if quantity.limit:
            met = median <= quantity.limit
            all_met &= met
            target = f"{quantity.show(quantity.limit)}: {markdown.verdict(met)}"
        rows.append([quantity.label, quantity.show(median), target, quantity.show(high)])
    print(f"The fast engine against exact replay over {len(pairs)} points.\n")
    print(markdown.table(["Quantity", "Median error", "Target", "90th percentile"], rows))
    return all_met


def report_recommendations(sweeps: dict[str, Sweeps]) -> bool:
    rows = [[name, grid.GRID[it.recommended], grid.GRID[it.optimum], f"{it.regret():.1%}",
             markdown.verdict(it.regret() <= RECOMMENDATION_LIMIT)] for name, it in sweeps.items()]
    print(markdown.table(["Workload", "Recommended", "Exact optimum", "Slower by",
                          f"Within {RECOMMENDATION_LIMIT:.0%}"], rows))
    return all(it.regret() <= RECOMMENDATION_LIMIT for it in sweeps.values())


def report_points(sweeps: dict[str, Sweeps]) -> None:
    rows = [[name, setting, *(q.show(q.error(fast, exact)) for q in QUANTITIES)]
            for name, it in sweeps.items()
            for setting, fast, exact in zip(grid.GRID, it.estimates, it.exact)]
    print(markdown.table(["Workload", "Setting", *(q.label for q in QUANTITIES)], rows))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    suites.add_options(parser)
    parser.add_argument("--reuse", action="store_true", help="use the last run's traces")
    parser.add_argument("--points", action="store_true", help="also print every point")
    options = parser.parse_args()

    DIRECTORY.mkdir(parents=True, exist_ok=True)
    sweeps = {name: sweep(suites.BY_NAME[name](), options.reuse)
              for name in suites.chosen(options)}
    if options.points:
        report_points(sweeps)
    return all([report_errors(sweeps), report_recommendations(sweeps)])


if __name__ == "__main__":
    process.run_script(main)
