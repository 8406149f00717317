"""Errors of predictions, and the limits that they are held to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

QUANTITIES = {
    "minor_collections": "Minor collections",
    "promoted_bytes": "Promoted bytes",
    "major_collections": "Major collections",
    "peak_heap_bytes": "Peak heap",
}

_PAGE_BYTES = 4096
_SMALLEST_CHUNK_BYTES = 15 * 4096 * 8


@dataclass(frozen=True)
class Pair:
    """One quantity at one setting."""
    quantity: str
    predicted: int
    real: int

    @property
    def error(self) -> float:
        """Signed, as a fraction of the real value."""
        if self.real == 0:
            return math.inf if self.predicted else 0.0
        return self.predicted / self.real - 1

    @property
    def within_one_step(self) -> bool:
        """Off by at most one collection, or by one growth of the heap at the default i=15."""
        step = 1.0
        if self.quantity == "peak_heap_bytes":
            step = max(0.15 * min(self.predicted, self.real), _SMALLEST_CHUNK_BYTES) + _PAGE_BYTES
        return abs(self.predicted - self.real) <= step


@dataclass(frozen=True)
class Limit:
    fraction: float
    or_one_step: bool = False

    def counted_error(self, pair: Pair) -> float:
        return 0.0 if self.or_one_step and pair.within_one_step else abs(pair.error)

    def allows(self, pair: Pair) -> bool:
        return self.counted_error(pair) <= self.fraction


@dataclass(frozen=True)
class KnownMiss:
    """The signed error that a prediction has today, as a fraction of the real value."""
    error: float
    margin: float = 0.03

    def change(self, pair: Pair) -> str:
        """Empty while the error stays as it is."""
        if abs(pair.error - self.error) <= self.margin:
            return ""
        verdict = ("it has got worse" if abs(pair.error) > abs(self.error) else
                   "it is mended, or smaller: update the test and docs/accuracy.md")
        return f"{pair} is off by {pair.error:+.1%}, for a known {self.error:+.0%}: {verdict}"


def percentile_90(values: Sequence[float]) -> float:
    """By nearest rank, so that nine values in ten are at most the result."""
    return sorted(values)[math.ceil(len(values) * 9 / 10) - 1]


def typical_and_high(errors: Sequence[float]) -> tuple[float, float]:
    """The median and the 90th percentile of the errors' sizes."""
    sizes = [abs(error) for error in errors]
    return median(sizes), percentile_90(sizes)
