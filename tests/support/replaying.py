"""The base class of the tests that hold a replay to a measurement at the recorded settings."""

from collections.abc import Collection, Mapping
from statistics import mean

from . import case, gcsim, java, programs
from .accuracy import KnownMiss, Pair
from .workload import Workload

RESIDENT = "peak_resident_bytes"
# Each with the difference that is allowed however small the figure is.
_FIGURES = (("counts", "minor_collections", 1), ("counts", "major_collections", 1),
            ("counts", "compactions", 0), ("counts", "promoted_bytes", 1 << 20),
            ("counts", "peak_heap_bytes", 0), ("memory", RESIDENT, 0))


def serial(name: str, flags: str) -> Workload:
    return java.program(name, flags=("-XX:+UseSerialGC", *flags.split()))


class ReplayCase(case.Case):
    def both(self, program: Workload) -> tuple[gcsim.Json, gcsim.Json]:
        """The prediction from a recording, and a measurement."""
        self.record(program).checked()
        program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
        return gcsim.replay(self.trace), gcsim.load(self.scratch / "run.json")

    def check(self, *variants: Workload, but: Collection[str] = (),
              misses: Mapping[str, KnownMiss] | None = None) -> gcsim.Json:
        """Compares the means over a program's variants. Returns the first one's prediction."""
        both = [self.both(it) for it in variants]
        for section, key, slack in _FIGURES:
            if key in both[0][1][section] and key not in but:
                predicted, real = (mean(it[section][key] for it in side) for side in zip(*both))
                with self.subTest(figure=key, command=variants[0].command):
                    if misses and key in misses:
                        self.assert_known_miss(Pair(key, predicted, real), misses[key])
                    else:
                        self.assertAlmostEqual(predicted, real, delta=max(slack, 0.15 * real))
        return both[0][0]

    def weak_terms(self, version: int, setting: str) -> Workload:
        toolchain = programs.system() if version == 4 else programs.conda("5.3")
        if toolchain is None:
            self.skipTest("it needs OCaml 5.3: run scripts/setup-ocaml")
        # Its counts flip with the length of its path, which is in its heap.
        return Workload("weak_terms", ("./weak_terms",), (toolchain.compile("weak_terms"),),
                        env={"OCAMLRUNPARAM": setting})
