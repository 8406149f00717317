#!/usr/bin/env python3
"""Predicts OCaml 5.3 from traces of 4.13, for programs built from one source on both.

Exits with 3 if a target is missed.
"""

import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, paths, process, programs, truth
from support.accuracy import QUANTITIES, Pair
from support.both_versions import ocamllex, word_index
from support.programs import Toolchain
from support.workload import Workload

SETTINGS = ("s=256k,o=120", "s=256k,o=40", "s=32k,o=80", "s=1M,o=200")
LIMITS = {"peak_heap_bytes": 0.15, "major_collections": 0.20}


def compare(make: Callable[[Toolchain], Workload]) -> list[tuple[list[str], bool]]:
    old, new = make(programs.system()), make(programs.ocaml5())
    trace = paths.BUILD / "validation" / f"{old.name}.bin"
    trace.parent.mkdir(parents=True, exist_ok=True)
    old.run(gcsim.recorder(trace)).run.checked()
    rows = []
    for setting in SETTINGS:
        predicted = gcsim.document("replay", trace, "--model", "ocaml-5.3", "--set", setting,
                                   "--no-cache")["counts"]
        real = truth.measure(new, setting)
        pairs = [Pair(quantity, predicted[quantity], real[quantity]) for quantity in LIMITS]
        cells = [f"{it.predicted:,} / {it.real:,} ({it.error:+.1%})" for it in pairs]
        rows.append(([old.name, setting, *cells],
                     all(abs(it.error) <= LIMITS[it.quantity] for it in pairs)))
    return rows


def main() -> bool:
    rows = compare(ocamllex) + compare(word_index)
    print("Predicted from the 4.13 trace / real on 5.3.\n")
    titles = [f"{QUANTITIES[quantity]}, within {limit:.0%}" for quantity, limit in LIMITS.items()]
    print(markdown.table(["Program", "Setting", *titles, ""],
                         [[*cells, markdown.verdict(met)] for cells, met in rows]))
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
