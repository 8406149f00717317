"""Tables of predicted against measured time and memory, and the targets that they are held to."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from . import markdown
from .accuracy import percentile_90, typical_and_high
from .gcsim import Json

FASTEST_LIMIT = 0.03
COVERAGE_LIMITS = (0.8, 0.98)


@dataclass(frozen=True)
class Mode:
    baseline: bool
    cache: bool

    def __str__(self) -> str:
        source = "one baseline run" if self.baseline else "calibration only"
        return source if self.cache else f"{source}, cache off"


MODES = [Mode(baseline, cache) for baseline in (True, False) for cache in (True, False)]


@dataclass(frozen=True)
class Point:
    workload: str
    setting: str
    predicted: Json
    measured: Json
    is_baseline: bool

    def ratio(self, key: str, section: str = "time") -> float:
        return float(self.predicted[section][key] / self.measured[section][key])

    def share_error(self) -> float:
        return float(self.predicted["time"]["gc_share"] - self.measured["time"]["gc_share"])

    def seconds_error(self) -> float:
        return self.ratio("total_seconds") - 1

    def memory_error(self) -> float:
        return self.ratio("peak_resident_bytes", "memory") - 1

    def in_range(self, key: str) -> bool:
        time = self.predicted["time"]
        return bool(time[f"{key}_low"] <= self.measured["time"][key] <= time[f"{key}_high"])


Points = dict[Mode, list[Point]]


@dataclass(frozen=True)
class Row:
    label: str
    baseline: bool
    error: Callable[[Point], float]
    unit: str
    limits: tuple[float, float] | None = None  # for the median and the 90th percentile

    def show(self, error: float) -> str:
        return f"{100 * error:.1f}{self.unit}"


ROWS = [
    Row("GC share", True, Point.share_error, " points", (0.015, 0.04)),
    Row("GC share", False, Point.share_error, " points", (0.04, 0.08)),
    Row("Peak resident memory", False, Point.memory_error, "%", (0.10, 0.20)),
    Row("Total seconds", True, Point.seconds_error, "%"),
    Row("Total seconds", False, Point.seconds_error, "%"),
]


def _judged(points: list[Point]) -> list[Point]:
    """The baseline's own setting is no prediction."""
    return [point for point in points if not point.is_baseline]


def errors(points: Points) -> bool:
    rows = []
    all_met = True
    for row in ROWS:
        mode = Mode(row.baseline, cache=True)
        judged = _judged(points[mode])
        cells = [f"{row.label}, {mode}", str(len(judged))]
        for i, error in enumerate(typical_and_high(list(map(row.error, judged)))):
            target = ""
            if row.limits:
                met = error <= row.limits[i]
                all_met &= met
                target = f"{row.show(row.limits[i])}: {markdown.verdict(met)}"
            cells += [row.show(error), target]
        uncached = _judged(points[Mode(row.baseline, cache=False)])
        rows.append([*cells, " and ".join(
            map(row.show, typical_and_high(list(map(row.error, uncached)))))])
    print("Errors against the measured medians. A baseline's own setting is left out.\n")
    print(markdown.table(["Quantity", "Points", "Median error", "Target", "90th percentile",
                          "Target", "Cache off"], rows))
    return all_met


def fastest(points: Points) -> bool:
    rows = []
    all_met = True
    for name in dict.fromkeys(point.workload for point in points[MODES[0]]):
        for mode in MODES:
            own = [point for point in points[mode] if point.workload == name]
            chosen = min(own, key=lambda point: float(point.predicted["time"]["total_seconds"]))
            best = min(own, key=lambda point: float(point.measured["time"]["total_seconds"]))
            least = best.measured["time"]["total_seconds"]
            slower = chosen.measured["time"]["total_seconds"] / least - 1
            noise = math.hypot(*(point.measured["spread"]["time.total_seconds"]
                                 for point in (chosen, best))) / least
            met = slower <= max(FASTEST_LIMIT, noise)
            all_met &= met or not mode.cache  # the target is for the whole model
            rows.append([name, str(mode), chosen.setting, best.setting, f"{slower:.1%}",
                         f"{noise:.1%}", markdown.verdict(met)])
    print("The setting predicted to be fastest. Noise is the two settings' spreads, added in "
          "quadrature.\n")
    print(markdown.table(["Workload", "Mode", "Predicted fastest", "Measured fastest", "Slower by",
                          "Noise", f"Within {FASTEST_LIMIT:.0%} or noise"], rows))
    return all_met


def _factor(ratios: list[float]) -> str:
    return f"{percentile_90([max(ratio, 1 / ratio) for ratio in ratios]):.3f}"


def ranges(points: Points) -> bool:
    low, high = COVERAGE_LIMITS
    rows = []
    all_met = True
    for mode in MODES:
        judged = _judged(points[mode])
        row = [str(mode)]
        share, total = (sum(point.in_range(key) for point in judged) / len(judged)
                        for key in ("gc_share", "total_seconds"))
        met = low <= share <= high
        all_met &= met
        row += [f"{share:.0%}: {markdown.verdict(met)}", f"{total:.0%}"]
        rows.append([*row,
                     _factor([p.ratio("gc_seconds") / p.ratio("mutator_seconds") for p in judged]),
                     _factor([p.ratio("total_seconds") for p in judged])])
    print(f"Measurements inside the predicted range (target: {low:.0%} to {high:.0%}), and the "
          "factor that would hold nine in ten.\n")
    print(markdown.table(["Mode", "GC share inside", "Total seconds inside",
                          "Factor of GC / mutator", "Factor of total seconds"], rows))
    return all_met


def every_point(points: Points) -> None:
    def pair(point: Point, key: str) -> str:
        return (f"{point.predicted['time'][key]:.3f} / {point.measured['time'][key]:.3f} "
                f"({point.ratio(key) - 1:+.0%})")

    for mode in MODES:
        rows = [[point.workload, point.setting + (" (baseline)" if point.is_baseline else ""),
                 f"{point.predicted['time']['gc_share']:.1%} / "
                 f"{point.measured['time']['gc_share']:.1%} ({100 * point.share_error():+.1f})",
                 *(pair(point, f"{part}_seconds") for part in ("minor", "major", "mutator")),
                 f"{point.seconds_error():+.1%}", f"{point.memory_error():+.1%}"]
                for point in points[mode]]
        print(f"Predicted / measured at every point: {mode}.\n")
        print(markdown.table(["Workload", "Setting", "GC share", "Minor seconds", "Major seconds",
                              "Mutator seconds", "Total seconds", "Peak resident"], rows))
