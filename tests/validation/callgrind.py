#!/usr/bin/env python3
"""Compares the GC's predicted instructions and misses with callgrind's. Exits with 3 on a miss."""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import cache, gcsim, markdown, paths, process, suites, valgrind
from support.accuracy import Pair, typical_and_high
from support.workload import Workload

# A third of the grid, with each of its minor heaps and each of its overheads.
SETTINGS = ["s=32k,o=120", "s=256k,o=40", "s=1M,o=300", "s=8M,o=120"]

LINE_BYTES = 64
FIRST_LEVEL = {"bytes": 32 << 10, "ways": 8}
LAST_LEVEL = {"bytes": 8 << 20, "ways": 16}

# Unlike --instr-atstart=no, this keeps simulating the mutator, which evicts the collector's lines.
# The instruction cache shares the last level, so it too must not depend on the host.
OPTIONS = ["--cache-sim=yes", "--collect-atstart=no", "--toggle-collect=caml_gc_dispatch",
           *(f"--{name}={level['bytes']},{level['ways']},{LINE_BYTES}"
             for name, level in [("I1", FIRST_LEVEL), ("D1", FIRST_LEVEL), ("LL", LAST_LEVEL)])]

# Callgrind has two levels, so the second and the third are both its last. It also maps memory
# upwards, which changes the order of sweeping, and with it the number of cycles.
PROFILE = {"schema": 1, "kind": "profile", "maps_upwards": True,
           "geometry": {"line_bytes": LINE_BYTES, "l1": FIRST_LEVEL, "l2": LAST_LEVEL,
                        "l3": LAST_LEVEL}}

DIRECTORY = paths.BUILD / "validation" / "callgrind"


@dataclass(frozen=True)
class Quantity:
    label: str
    section: str
    key: str
    events: tuple[str, ...]
    limits: tuple[float, float]  # for the median and the 90th percentile


QUANTITIES = [
    Quantity("GC instructions", "work", "instructions", ("Ir",), (0.05, 0.12)),
    Quantity("GC L1 misses", "cache", "gc_l1_misses", ("D1mr", "D1mw"), (0.20, 0.40)),
    Quantity("GC last-level misses", "cache", "gc_llc_misses", ("DLmr", "DLmw"), (0.20, 0.40)),
]


@dataclass(frozen=True)
class Point:
    workload: str
    setting: str
    pairs: dict[Quantity, Pair]


def real_events(workload: Workload, setting: str) -> gcsim.Json:
    """Counted once for each workload and setting, because that takes minutes."""
    def fill(target: Path) -> None:
        events = valgrind.count_events(workload, *OPTIONS, env={"OCAMLRUNPARAM": setting})
        (target / "events.json").write_text(json.dumps(events))

    name = f"callgrind/{workload.name}-{cache.digest(workload.version(), *OPTIONS)}/{setting}"
    return gcsim.load(cache.directory(name, fill) / "events.json")


def validate(workload: Workload, profile: Path) -> list[Point]:
    print(f"validating {workload.name}", file=sys.stderr)
    trace = DIRECTORY / f"{workload.name}.bin"
    workload.run(gcsim.recorder(trace)).run.checked()

    def compare(setting: str) -> Point:
        real = real_events(workload, setting)
        predicted = gcsim.document("replay", trace, "--set", setting, "--no-prefetch",
                                   "--profile", profile)
        return Point(workload.name, setting, {
            q: Pair(q.key, predicted[q.section][q.key], sum(real[event] for event in q.events))
            for q in QUANTITIES})

    with ThreadPoolExecutor(max_workers=2) as pool:
        return list(pool.map(compare, SETTINGS))


def report_targets(points: list[Point]) -> bool:
    rows = []
    all_met = True
    for quantity in QUANTITIES:
        row = [quantity.label]
        errors = typical_and_high([point.pairs[quantity].error for point in points])
        for error, limit in zip(errors, quantity.limits):
            all_met &= error <= limit
            row += [f"{error:.1%}", f"{limit:.0%}: {markdown.verdict(error <= limit)}"]
        rows.append(row)
    print(f"Errors against callgrind over {len(points)} points.\n")
    print(markdown.table(["Quantity", "Median error", "Target", "90th percentile", "Target"], rows))
    return all_met


def report_points(points: list[Point]) -> None:
    rows = [[point.workload, point.setting,
             *(f"{pair.predicted / 1e6:.2f} / {pair.real / 1e6:.2f} ({pair.error:+.1%})"
               for pair in point.pairs.values())] for point in points]
    print("Predicted / callgrind at every point, in millions.\n")
    print(markdown.table(["Workload", "Setting", *(q.label for q in QUANTITIES)], rows))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    suites.add_options(parser)
    parser.add_argument("--points", action="store_true", help="also print every point")
    options = parser.parse_args()

    DIRECTORY.mkdir(parents=True, exist_ok=True)
    profile = DIRECTORY / "profile.json"
    profile.write_text(json.dumps(PROFILE))
    points = [point for name in suites.chosen(options)
              for point in validate(suites.BY_NAME[name](), profile)]
    if options.points:
        report_points(points)
    return report_targets(points)


if __name__ == "__main__":
    process.run_script(main)
