"""The truth that predictions and advice are scored against: interleaved runs without gcsim."""

import math
import random
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from .workload import Workload


@dataclass(frozen=True)
class PlainRuns:
    """By the name of each variant, a figure for each round."""
    seconds: dict[str, list[float]]
    resident: dict[str, list[int]]

    def change(self, name: str, reference: str, rounds: slice = slice(None)) -> float:
        """In CPU time, as a fraction of the reference's."""
        return self._typical(name, rounds) / self._typical(reference, rounds) - 1

    def noise(self, name: str, reference: str) -> float:
        """An estimate of that figure's own error, from how the two halves of the rounds differ."""
        even, odd = (self.change(name, reference, slice(start, None, 2)) for start in (0, 1))
        return abs(even - odd) / 2

    def peak_bytes(self, name: str) -> float:
        return median(self.resident[name])

    def _typical(self, name: str, rounds: slice) -> float:
        """The mean of the fastest third, since a busy machine only ever adds time."""
        runs = sorted(self.seconds[name][rounds])
        return mean(runs[:math.ceil(len(runs) / 3)])


def interleave(variants: Mapping[str, Workload], rounds: int) -> PlainRuns:
    runs = PlainRuns({name: [] for name in variants}, {name: [] for name in variants})
    order = random.Random(0)
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(rounds):
            for name in order.sample(list(variants), len(variants)):
                # A child of this process would inherit its peak memory.
                run = variants[name].run(["time", "-qf", "%M", "-o", report.name]).run.checked()
                runs.seconds[name].append(run.cpu_seconds)
                runs.resident[name].append(int(Path(report.name).read_text()) << 10)
    return runs
