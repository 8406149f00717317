"""Tables of predicted against real time, memory and pauses, with their targets."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from . import markdown
from .accuracy import typical_and_high
from .gcsim import Json
from .plain_runs import PlainRuns

CURRENT = "s=256k,o=120"
COVERAGE_LIMITS = (0.85, 0.95)


class Evidence(Enum):
    NONE = "no baseline"
    ONE = "a baseline at one setting"
    THREE = "a baseline at three settings"


@dataclass(frozen=True)
class Point:
    workload: str
    setting: str
    predicted: Json
    current: Json  # the prediction at the current settings
    measured: Json
    measured_current: Json
    plain: PlainRuns

    def real_change(self) -> float:
        return self.plain.change(self.setting, CURRENT)

    def noise(self) -> float:
        return self.plain.noise(self.setting, CURRENT)

    def change(self, key: str = "total_seconds") -> float:
        return float(self.predicted["time"][key] / self.current["time"]["total_seconds"] - 1)

    def change_error(self) -> float:
        return self.change() - self.real_change()

    def steady_change_error(self) -> float:
        """With the mutator's time as the clock. That cancels the machine's speed, but is blind to
        what a setting does to the mutator."""
        def change(result: Json, current: Json) -> float:
            return float((1 - current["time"]["gc_share"]) / (1 - result["time"]["gc_share"]))

        return change(self.predicted, self.current) - change(self.measured, self.measured_current)

    def share_error(self) -> float:
        return float(self.predicted["time"]["gc_share"] - self.measured["time"]["gc_share"])

    def memory_error(self) -> float:
        predicted: float = self.predicted["memory"]["peak_resident_bytes"]
        return predicted / self.plain.peak_bytes(self.setting) - 1

    def error(self, section: str, key: str) -> float:
        return float(self.predicted[section][key] / self.measured[section][key] - 1)

    def change_in_range(self) -> bool:
        low, high = (self.change(f"total_seconds_{end}") for end in ("low", "high"))
        return low <= self.real_change() <= high

    def memory_in_range(self) -> bool:
        low, high = (self.predicted["memory"][f"peak_resident_bytes_{end}"]
                     for end in ("low", "high"))
        return bool(low <= self.plain.peak_bytes(self.setting) <= high)

    def pause_in_range(self) -> bool:
        return bool(self.measured["pauses"]["max_seconds"]
                    <= self.predicted["pauses"]["max_seconds_high"])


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
    Row("Change in CPU time, if nothing changed", Evidence.NONE, Point.real_change, " points"),
    Row("Change in CPU time", Evidence.NONE, Point.change_error, " points"),
    Row("Change in CPU time", Evidence.ONE, Point.change_error, " points", (0.02, 0.045)),
    Row("Change in CPU time", Evidence.THREE, Point.change_error, " points", (0.012, 0.03)),
    Row("The plain runs' own noise", Evidence.NONE, Point.noise, " points"),
    *(Row("Change, by the mutator's clock", evidence, Point.steady_change_error, " points")
      for evidence in (Evidence.ONE, Evidence.THREE)),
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
    for row in ROWS:
        cells = [row.label, row.evidence.value]
        for error, limit in zip(typical_and_high(list(map(row.error, points[row.evidence]))),
                                row.limits):
            met = limit is None or error <= limit
            all_met &= met
            cells += [row.show(error),
                      f"{row.show(limit)}: {markdown.verdict(met)}" if limit else ""]
        rows.append(cells)
    print(f"Errors over {len(points[Evidence.NONE])} points.\n")
    print(markdown.table(["Quantity", "With", "Median", "Target", "90th percentile", "Target"],
                         rows))
    return all_met


def ranges(points: Points) -> bool:
    low, high = COVERAGE_LIMITS
    rows = []
    all_met = True
    for evidence in (Evidence.ONE, Evidence.THREE):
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
                 *(f"{it.error('time', f'{part}_seconds'):+.0%}"
                   for part in ("minor", "major", "mutator")),
                 f"{it.memory_error():+.1%}",
                 *(f"{it.error('pauses', key):+.0%}" for key in ("max_seconds", "p99_seconds"))]
                for it in own]
        print(f"Every point, with {evidence.value}. After the change come errors.\n")
        print(markdown.table(["Workload", "Setting", "Change, predicted / real", "Minor", "Major",
                              "Mutator", "Memory", "Longest pause", "99th"], rows))
