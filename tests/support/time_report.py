"""Tables of predicted against real time, memory and pauses, with their targets."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from statistics import mean, stdev

from . import markdown
from .accuracy import typical_and_high
from .time_points import PARTS, Evidence, Point

COVERAGE_LIMITS = (0.85, 0.95)
MOST_BIAS = 0.01
MOST_OF_NO_CACHE = 0.75
MINOR_HEAPS = {"Small": ("s=32k",), "The default": ("s=256k",), "Large": ("s=1M", "s=8M")}

Points = dict[Evidence, list[Point]]


@dataclass(frozen=True)
class Row:
    label: str
    evidence: Evidence
    error: Callable[[Point], float]
    unit: str
    limits: tuple[float | None, float | None] = (None, None)  # the median, the 90th percentile

    def show(self, error: float) -> str:
        return f"{100 * error:.1f}{self.unit}"


ROWS = [
    Row("Change in CPU time, if nothing changed", Evidence.ONE, Point.real_change, " points"),
    Row("Change in CPU time", Evidence.NONE, Point.change_error, " points", (0.035, 0.07)),
    Row("Change in CPU time", Evidence.ONE, Point.change_error, " points", (0.02, 0.045)),
    Row("Change in CPU time", Evidence.THREE, Point.change_error, " points", (0.012, 0.03)),
    Row("Change in CPU time", Evidence.NO_CACHE, Point.change_error, " points"),
    Row("The plain runs' standard error", Evidence.ONE, Point.noise, " points"),
    Row("GC time", Evidence.NONE, lambda it: it.error("time", "gc_seconds"), "%", (0.2, 0.5)),
    Row("CPU time", Evidence.NONE, lambda it: it.error("time", "total_seconds"), "%"),
    Row("GC share", Evidence.NONE, Point.share_error, " points"),
    Row("GC share", Evidence.ONE, Point.share_error, " points"),
    Row("Peak resident memory", Evidence.NONE, Point.memory_error, "%"),
    *(row for evidence in (Evidence.ONE, Evidence.THREE) for row in (
        Row("Peak resident memory", evidence, Point.memory_error, "%", (0.02, 0.06)),
        Row("Longest pause", evidence, lambda it: it.error("pauses", "max_seconds"), "%",
            (0.15, 0.35)),
        Row("99th percentile pause", evidence, lambda it: it.error("pauses", "p99_seconds"), "%",
            (0.15, None)))),
]


def errors(points: Points) -> bool:
    rows = []
    all_met = True
    for row in (it for it in ROWS if it.evidence in points):
        cells = [row.label, row.evidence.value]
        for error, limit in zip(typical_and_high(list(map(row.error, points[row.evidence]))),
                                row.limits):
            met = limit is None or error <= limit
            all_met &= met
            cells += [row.show(error),
                      f"{row.show(limit)}: {markdown.verdict(met)}" if limit else ""]
        rows.append(cells)
    print(f"Errors over {len(points[Evidence.ONE])} points.\n")
    print(markdown.table(["Quantity", "With", "Median", "Target", "90th percentile", "Target"],
                         rows))
    return all_met


def _standard_error(points: list[Point]) -> float:
    """Of their mean error, had other programs been chosen."""
    means = [mean(it.change_error() for it in points if it.workload == name)
             for name in {it.workload for it in points}]
    return stdev(means) / sqrt(len(means)) if len(means) > 1 else 0


def bias(points: Points) -> bool:
    rows = []
    all_met = True
    for evidence, own in points.items():
        for label, sizes in MINOR_HEAPS.items():
            some = [it for it in own if it.setting.partition(",")[0] in sizes]
            error = mean(it.change_error() for it in some)
            met = abs(error) <= MOST_BIAS
            all_met &= met or evidence != Evidence.ONE
            rows.append([evidence.value, label,
                         f"{100 * error:+.1f} ± {100 * _standard_error(some):.1f}",
                         markdown.verdict(met) if evidence == Evidence.ONE else "",
                         *(f"{100 * mean(it.part_error(part) for it in some):+.1f}"
                           for part in PARTS)])
    print("Mean error of the change in time, in points. Below zero is too favourable.\n")
    print(markdown.table(["With", "Minor heap", "All", "Target: 1", *map(str.title, PARTS)], rows))
    return all_met


def cache_model(points: Points) -> bool:
    if Evidence.NO_CACHE not in points:
        return True
    with_it, without = (typical_and_high([it.change_error() for it in points[evidence]])[0]
                        for evidence in (Evidence.ONE, Evidence.NO_CACHE))
    met = with_it <= MOST_OF_NO_CACHE * without
    print(f"The cache model leaves {with_it / without:.2f} of the median error "
          f"(target {MOST_OF_NO_CACHE}: {markdown.verdict(met)}).\n")
    return met


def ranges(points: Points) -> bool:
    low, high = COVERAGE_LIMITS
    rows = []
    all_met = True
    for evidence in (it for it in (Evidence.ONE, Evidence.THREE) if it in points):
        rows.append([evidence.value])
        for inside in (Point.change_in_range, Point.memory_in_range, Point.pause_in_range):
            share = sum(map(inside, points[evidence])) / len(points[evidence])
            met = low <= share <= high
            all_met &= met
            rows[-1].append(f"{share:.0%}: {markdown.verdict(met)}")
    print(f"Measurements inside the stated range (target: {low:.0%} to {high:.0%}).\n")
    print(markdown.table(["With", "Change in CPU time", "Memory", "Longest pause"], rows))
    return all_met


def every_point(points: Points) -> None:
    for evidence, own in points.items():
        rows = [[it.workload, it.setting, f"{it.change():+.1%} / {it.real_change():+.1%}",
                 *(f"{100 * it.part_error(part):+.1f}" for part in PARTS),
                 f"{it.memory_error():+.1%}",
                 *(f"{it.error('pauses', key):+.0%}" for key in ("max_seconds", "p99_seconds"))]
                for it in own]
        print(f"Every point, with {evidence.value}. After the change come errors.\n")
        print(markdown.table(["Workload", "Setting", "Change, predicted / real",
                              *map(str.title, PARTS), "Memory", "Longest pause", "99th"], rows))
