#!/usr/bin/env python3
"""Compares predicted counts with the real OCaml runtime's. Exits with 3 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, paths, process, programs, suites, truth
from support.accuracy import QUANTITIES, KnownMiss, Limit, Pair, percentile_90
from support.grid import GRID
from support.workload import Outcome, Workload

QUICK_GRID = ["s=32k,o=40", "s=256k,o=120", "s=1M,o=300", "s=8M,o=120"]

STATISTICS: list[Callable[[list[float]], float]] = [median, percentile_90]

# One limit for each statistic.
TARGETS = {
    "minor_collections": (Limit(0.005), Limit(0.03, or_one_step=True)),
    "promoted_bytes": (Limit(0.01), Limit(0.05)),
    "major_collections": (Limit(0.05, or_one_step=True), Limit(0.15, or_one_step=True)),
    "peak_heap_bytes": (Limit(0.03), Limit(0, or_one_step=True)),
}

SMALL_PROGRAMS: dict[str, list[str]] = {
    "ocaml-4": ["bigarray_churn", "long_queue", "marshal_heavy", "fragmenting"],
    "ocaml-5": ["bigarray_churn", "effects"],
    "ocaml-5.4": ["bigarray_churn", "effects", "ramps"],
    "ocaml-5.5": ["bigarray_churn", "effects", "long_queue", "ramps"],
}
SMALL_GRID = ["s=256k,o=120", "s=32k,o=80", "s=64k,o=200", "s=512k,o=60"]
SMALL_LIMIT = Limit(0.10)
KNOWN_MISSES = {
    ("ocaml-4.13", "long_queue", "s=256k,o=120", "peak_heap_bytes"): KnownMiss(-0.13),
    ("ocaml-5.3", "effects", "s=32k,o=80", "peak_heap_bytes"): KnownMiss(0.13),
    ("ocaml-5.5", "ramps", "s=256k,o=120", "major_collections"): KnownMiss(0.14),
}
# The length of a file's name decides whether these meet the limit or miss it.
FLIPPING_MISSES = {
    ("ocaml-4.13", "marshal_heavy", "s=32k,o=80", "peak_heap_bytes"): KnownMiss(0.15),
    ("ocaml-4.13", "fragmenting", "s=64k,o=200", "peak_heap_bytes"): KnownMiss(0.16, margin=0.06),
}


@dataclass(frozen=True)
class Point:
    workload: str
    setting: str
    pairs: dict[str, Pair]


def changed_outputs(workload: Workload, plain: Outcome, recorded: Outcome) -> list[str]:
    """Without those that a small minor heap changes too, as where weak tables decide sharing."""
    changed = recorded.differences(plain)
    if changed:
        unstable = workload.run(env={"OCAMLRUNPARAM": "s=32k"}).differences(plain)
        for name in set(changed) & set(unstable):
            print(f"{workload.name}: {name} differs, as between plain runs at two settings.")
            changed.remove(name)
    return [f"{workload.name}: {name}" for name in changed]


def validate(workload: Workload, grid: list[str], fresh: bool) -> tuple[list[Point], list[str]]:
    """Records once and compares at each setting. Also returns the outputs that recording broke."""
    print(f"validating {workload.name}", file=sys.stderr)
    trace = paths.BUILD / "validation" / f"{workload.name}.bin"
    trace.parent.mkdir(parents=True, exist_ok=True)

    def compare(setting: str) -> Point:
        real = truth.remembered(workload, setting, fresh)
        predicted = gcsim.replay(trace, setting)["counts"]
        return Point(workload.name, setting, {q: Pair(q, predicted[q], real[q]) for q in TARGETS})

    with ThreadPoolExecutor(max_workers=2) as pool:
        running = pool.submit(workload.run)
        recorded = workload.run(gcsim.recorder(trace))
        plain = running.result()
        plain.run.checked()
        recorded.run.checked()
        changed = changed_outputs(workload, plain, recorded)
        return list(pool.map(compare, grid)), changed


def describe(limit: Limit, quantity: str) -> str:
    step = "one growth step" if quantity == "peak_heap_bytes" else "one collection"
    parts = [f"{limit.fraction * 100:g}%"] if limit.fraction else []
    return ", or ".join(parts + ([step] if limit.or_one_step else []))


def report_targets(points: list[Point]) -> bool:
    rows = []
    all_met = True
    for quantity, limits in TARGETS.items():
        pairs = [point.pairs[quantity] for point in points]
        row = [QUANTITIES[quantity]]
        for statistic, limit in zip(STATISTICS, limits):
            raw = statistic([abs(pair.error) for pair in pairs])
            counted = statistic([limit.counted_error(pair) for pair in pairs])
            met = counted <= limit.fraction
            all_met &= met
            row += [f"{raw:.2%}" + (f" ({counted:.2%})" if limit.or_one_step else ""),
                    f"{describe(limit, quantity)}: {markdown.verdict(met)}"]
        rows.append(row)
    print(f"Errors over {len(points)} points. In brackets, a point that is off by one collection "
          "or growth step counts as exact.\n")
    print(markdown.table(["Quantity", "Median error", "Target", "90th percentile", "Target"], rows))
    return all_met


def report_small_programs(runtime: str, points: list[Point]) -> bool:
    rows = []
    for name in dict.fromkeys(point.workload for point in points):
        own = [point for point in points if point.workload == name]
        worst = [max((point.pairs[q] for point in own), key=SMALL_LIMIT.counted_error)
                 for q in QUANTITIES]
        rows.append([name, *(f"{pair.error:+.2%}" for pair in worst),
                     markdown.verdict(all(map(SMALL_LIMIT.allows, worst)))])
    print(f"Worst error of each small program over {len(own)} settings.\n")
    print(markdown.table(["Program", *QUANTITIES.values(), f"Within {SMALL_LIMIT.fraction:.0%}"],
                         rows))
    return all([is_as_expected(runtime, point, pair)
                for point in points for pair in point.pairs.values()])


def is_as_expected(runtime: str, point: Point, pair: Pair) -> bool:
    key = runtime, point.workload, point.setting, pair.quantity
    met = SMALL_LIMIT.allows(pair)
    miss = KNOWN_MISSES.get(key) or (None if met else FLIPPING_MISSES.get(key))
    if miss is None:
        if not met:
            print("Miss:", *key)
        return met
    change = miss.change(pair)
    print("Known miss:", *key, change or f"{pair.error:+.0%}")
    return not change


def report_points(points: list[Point]) -> None:
    rows = [[point.workload, point.setting,
             *(f"{pair.predicted} / {pair.real} ({pair.error:+.1%})"
               for pair in point.pairs.values())] for point in points]
    print("Predicted / real at every point.\n")
    print(markdown.table(["Workload", "Setting", *QUANTITIES.values()], rows))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    suites.add_options(parser, *SMALL_PROGRAMS["ocaml-4"], "effects")
    parser.add_argument("--quick", action="store_true", help="the small part that CI runs")
    parser.add_argument("--points", action="store_true", help="also print every point")
    parser.add_argument("--fresh", action="store_true", help="measure the real runtime again")
    return parser.parse_args()


def main() -> bool:
    options = parse_arguments()
    names = suites.chosen(options)
    if not options.only:
        names = (names[:2] if options.quick else names) + SMALL_PROGRAMS.get(options.suite, [])
    toolchain = (programs.ocaml5() if options.suite == "ocaml-5" else
                 programs.later(options.suite[6:]) if "." in options.suite else programs.system())
    large: list[Point] = []
    small: list[Point] = []
    changed: list[str] = []
    for name in names:
        if name in suites.BY_NAME:
            grid = QUICK_GRID if options.quick else GRID
            points, differences = validate(suites.BY_NAME[name](), grid, options.fresh)
            large += points
        else:
            points, differences = validate(toolchain.program(name), SMALL_GRID, options.fresh)
            small += points
        changed += differences

    if options.points:
        report_points(large + small)
    large_met = not large or report_targets(large)
    small_met = not small or report_small_programs(toolchain.runtime, small)
    print(f"Recording CHANGED {', '.join(changed)}." if changed else
          "Recording changed no output that plain runs agree on.")
    return large_met and small_met and not changed


if __name__ == "__main__":
    process.run_script(main)
