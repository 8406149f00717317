#!/usr/bin/env python3
"""Compares tune's smallest JVM within a GC share with that of a search by real runs.

Exits with 3 if a target is missed. Nothing else should run on the machine while this measures.
"""

import argparse
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import debian_programs, gcsim, java, markdown, process
from support.pasting import pasted
from support.workload import Workload

PROGRAMS: dict[str, Callable[[], Workload]] = {"beanshell": debian_programs.beanshell,
                                               "clojure": debian_programs.clojure}
SHARE = 0.05
TARGET = 1.15
HEAPS_MIB = (48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)


def measured(workload: Workload, scratch: Path, *options: str) -> tuple[float, float] | None:
    """Resident MiB and GC share, unless the program failed."""
    if workload.run(gcsim.measurer(scratch / "run.json", *options)).run.status != 0:
        return None
    result = gcsim.load(scratch / "run.json")
    return result["memory"]["peak_resident_bytes"] / 2**20, result["time"]["gc_share"]


def searched(workload: Workload, scratch: Path) -> tuple[float, str]:
    """Each shape of heap grows until it is within the share, or larger than the best so far."""
    best = (math.inf, "none")
    for shape in ("collector=serial,NewRatio=1", "collector=serial", "collector=parallel",
                  "collector=g1"):
        for heap in HEAPS_MIB:
            setting = f"{shape},Xms={heap}m,Xmx={heap}m"
            figures = measured(workload, scratch, "--set", setting)
            if figures is not None and figures[1] <= SHARE:
                best = min(best, (figures[0], setting))
            if figures is not None and figures[0] >= best[0]:
                break
    return best


def row(name: str, jdk: int, scratch: Path) -> tuple[list[str], bool]:
    workload = java.on_jdk(jdk, PROGRAMS[name]())
    goal = ("--minimize", "memory", "--max-gc-share", str(100 * SHARE))
    workload.run(gcsim.tuner(scratch / "answer.json", *goal)).run.checked()
    advice = gcsim.load(scratch / "answer.json")["advice"]
    runs = [measured(pasted(workload, advice), scratch) or (math.inf, 1) for _ in range(3)]
    memory, share = (median(it) for it in zip(*runs))
    least, setting = searched(workload, scratch)
    return ([name, advice.get("flags", ""), f"{memory:.0f} MiB", f"{share:.1%}", setting,
             f"{least:.0f} MiB"], share <= SHARE and memory <= TARGET * least)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=list(PROGRAMS))
    parser.add_argument("--jdk", type=int, default=max(java.jdks()))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        rows = [row(name, options.jdk, Path(scratch)) for name in options.programs]
    print(markdown.table(["Program", "Advised", "Pasted", "GC share", "Real search", "Memory", ""],
                         [[*cells, markdown.verdict(met)] for cells, met in rows]), end="")
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
