"""One program at one setting: its prediction, against its stored runs. Errors have their signs."""

from dataclasses import dataclass
from enum import Enum
from statistics import mean

from . import grid
from .gcsim import Json
from .stored_runs import StoredRuns

PARTS = ("minor", "major", "mutator")


class Evidence(Enum):
    NONE = "no baseline"
    ONE = "a baseline at one setting"
    THREE = "a baseline at three settings"
    NO_CACHE = "one setting, and --no-cache"


def _command_seconds(result: Json) -> float:
    others = result.get("others", {}).get("cpu_seconds", {})
    return float(result["time"]["total_seconds"] + sum(others.values()))


def _change(result: Json, current: Json, key: str, current_key: str = "") -> float:
    """As a fraction of the whole command's time at the current setting."""
    difference: float = result["time"][key] - current["time"][current_key or key]
    return difference / _command_seconds(current)


@dataclass(frozen=True)
class Point:
    workload: str
    setting: str
    predicted: Json
    current: Json  # the prediction at the current settings
    runs: StoredRuns

    def real_change(self) -> float:
        return self.runs.plain.change(self.setting, grid.CURRENT)

    def noise(self) -> float:
        return self.runs.plain.noise(self.setting, grid.CURRENT)

    def change(self, key: str = "total_seconds") -> float:
        return _change(self.predicted, self.current, key, "total_seconds")

    def change_error(self) -> float:
        return self.change() - self.real_change()

    def part_error(self, part: str) -> float:
        """Of the change in that part, against runs under gcsim."""
        key = f"{part}_seconds"
        pairs = zip(self._measured(self.setting), self._measured(grid.CURRENT))
        return (_change(self.predicted, self.current, key)
                - mean(_change(own, current, key) for own, current in pairs))

    def share_error(self) -> float:
        return float(self.predicted["time"]["gc_share"] - self._mean("time", "gc_share"))

    def memory_error(self) -> float:
        predicted: float = self.predicted["memory"]["peak_resident_bytes"]
        return predicted / self.runs.plain.peak_bytes(self.setting) - 1

    def error(self, section: str, key: str) -> float:
        return float(self.predicted[section][key] / self._mean(section, key) - 1)

    def change_in_range(self) -> bool:
        low, high = (self.change(f"total_seconds_{end}") for end in ("low", "high"))
        return low <= self.real_change() <= high

    def memory_in_range(self) -> bool:
        low, high = (self.predicted["memory"][f"peak_resident_bytes_{end}"]
                     for end in ("low", "high"))
        return bool(low <= self.runs.plain.peak_bytes(self.setting) <= high)

    def pause_in_range(self) -> bool:
        return bool(self._mean("pauses", "max_seconds")
                    <= self.predicted["pauses"]["max_seconds_high"])

    def _measured(self, setting: str) -> list[Json]:
        return [it[grid.GRID.index(setting)] for it in self.runs.rounds]

    def _mean(self, section: str, key: str) -> float:
        return float(mean(it[section][key] for it in self._measured(self.setting)))
