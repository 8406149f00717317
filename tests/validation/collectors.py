#!/usr/bin/env python3
"""Compares HotSpot's three models with real JVMs. Exits with 3 if a target is missed.

Nothing else should run on the machine while this measures.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import debian_programs, gcsim, java, markdown, paths, process
from support.gcsim import Json
from support.workload import Workload

DIRECTORY = paths.BUILD / "validation" / "collectors"
SUITES: dict[str, dict[str, Callable[[], Workload]]] = {
    "development": {"luindex": java.luindex, "h2": java.h2, "rhino": debian_programs.rhino,
                    "saxon": debian_programs.saxon},
    "scored": {"beanshell": debian_programs.beanshell, "clojure": debian_programs.clojure,
               "tomcat": lambda: java.program("Shop")},
}
TIGHT, ROOMY = 2, 8  # times the most that is ever reachable, plus 16 MiB
FIGURES = {"young": ("counts", "minor_collections"), "major": ("counts", "major_collections"),
           "promoted": ("counts", "promoted_bytes"), "resident": ("memory", "peak_resident_bytes"),
           "GC time": ("time", "gc_seconds")}


def heaps(trace: Path) -> dict[str, str]:
    live = (gcsim.info(trace)["peak_live_bytes"] >> 20) + 16
    return {"default": "", "tight": f",Xmx={TIGHT * live}m", "roomy": f",Xmx={ROOMY * live}m"}


def points_of(name: str, make: Callable[[], Workload], jdk: int,
              options: argparse.Namespace) -> list[Json]:
    """The baseline for each collector is a run of its own, at a heap between the others."""
    workload = java.on_jdk(jdk, make())
    if name == "tomcat":
        workload = java.under_load(workload)
    trace = DIRECTORY / f"{name}-{jdk}.bin"
    print(f"{name} on {jdk}", file=sys.stderr)
    if not options.reuse:
        workload.run(gcsim.recorder(trace)).run.checked()
    sizes = heaps(trace)

    def measured(collector: str, heap: str, setting: str, runs: int) -> Path:
        output = DIRECTORY / f"{name}-{jdk}-{collector}-{heap}.json"
        if not options.reuse:
            workload.run(gcsim.measurer(output, "--set", f"collector={collector}{setting}",
                                        "--runs", str(runs))).run.checked()
        return output

    points = []
    for collector in options.collector or ("serial", "parallel", "g1"):
        between = f",Xmx={int(sizes['tight'][5:-1]) * 2}m"
        baseline = measured(collector, "baseline", between, 1)
        files = [measured(collector, heap, it, options.runs) for heap, it in sizes.items()]
        compared = gcsim.document("compare", trace, *files, "--baseline", baseline, "--no-cache")
        points += [{**it, "label": [name, str(jdk), collector, heap]}
                   for heap, it in zip(sizes, compared["points"], strict=True)]
    return points


def pair(point: Json, figure: str) -> tuple[float, float]:
    section, key = FIGURES[figure]
    return point["predicted"][section][key], point["measured"][section][key]


def error(point: Json, figure: str) -> float:
    predicted, real = pair(point, figure)
    return abs(predicted - real) / max(real, 1 if figure == "major" else 1e-9)


def spread(point: Json, figure: str) -> float:
    """Between the least and the most of two runs, or the quartiles of more, twice over."""
    half = point["measured"].get("spread", {}).get(".".join(FIGURES[figure]), 0)
    return float(4 * half / max(pair(point, figure)[1], 1e-9))


def cell(point: Json, figure: str) -> str:
    unit = {"promoted": 1 << 20, "resident": 1 << 20, "GC time": 1e-3}.get(figure, 1)
    return " / ".join(f"{it / unit:.0f}" for it in pair(point, figure))


def summary(points: list[Json]) -> list[tuple[list[str], bool]]:
    def row(figure: str, among: list[Json], typical: float,
            worst: float = float("inf")) -> tuple[list[str], bool]:
        errors = [0 if figure == "major" and abs(pair(it, figure)[0] - pair(it, figure)[1]) <= 2
                  else error(it, figure) for it in among]
        spreads = [spread(it, figure) for it in among]
        return ([figure, f"{median(errors):.0%}, {max(errors):.0%}",
                 f"{median(spreads):.0%}, {max(spreads):.0%}"],
                median(errors) <= typical and max(errors) <= worst)

    limited = [it for it in points if it["label"][-1] != "default"]
    return [row("young", points, 0.1, 0.3), row("major", points, 0.3),
            row("resident", limited, 0.1, 0.2), row("GC time", points, 0.2)]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=list(SUITES), default="scored")
    parser.add_argument("--jdk", type=int, action="append")
    parser.add_argument("--collector", action="append", choices=["serial", "parallel", "g1"])
    parser.add_argument("--runs", type=int, default=2, help="at each setting")
    parser.add_argument("--reuse", action="store_true", help="compare the last run's files again")
    options = parser.parse_args()
    DIRECTORY.mkdir(parents=True, exist_ok=True)
    points = [it for name, make in SUITES[options.suite].items()
              for jdk in options.jdk or java.jdks() for it in points_of(name, make, jdk, options)]
    print(markdown.table(["Program", "JDK", "Collector", "Heap", *FIGURES],
                         [[*it["label"], *(cell(it, name) for name in FIGURES)] for it in points]))
    rows = [([collector, *cells], met) for collector in sorted({it["label"][2] for it in points})
            for cells, met in summary([it for it in points if it["label"][2] == collector])]
    print(markdown.table(["Collector", "Figure", "Error: median, worst", "Real runs' spread", ""],
                         [[*cells, markdown.verdict(met)] for cells, met in rows]))
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
