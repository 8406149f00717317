#!/usr/bin/env python3
"""Pastes tune's line for a container into plain runs, and holds them to its limit.

Exits with 3 if a run passes the limit, or if the limit is over a quarter above the largest run.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import debian_programs, gcsim, java, markdown, process
from support.pasting import pasted
from support.workload import Workload

SUITES: dict[str, dict[str, Callable[[], Workload]]] = {
    "development": {"luindex": java.luindex, "h2": java.h2, "rhino": debian_programs.rhino,
                    "saxon": debian_programs.saxon},
    "scored": {"beanshell": debian_programs.beanshell, "clojure": debian_programs.clojure,
               "javadoc": java.javadoc}}
MIB = 1 << 20


def row(name: str, workload: Workload, runs: int, scratch: Path) -> tuple[list[str], bool]:
    workload.run(gcsim.tuner(scratch / "answer.json", "--minimize", "memory",
                             "--max-gc-share", "15")).run.checked()
    advice = gcsim.load(scratch / "answer.json")["advice"]
    limit = advice["container_bytes"]
    prefix = "-J" if advice["flags"].startswith("-J") else ""
    contained = pasted(workload, {"flags": f"{advice['flags']} {prefix}-XX:MaxRAM={limit}"})
    peaks = [contained.run().run.checked().peak_bytes for _ in range(runs)]
    fitting = sum(it <= limit for it in peaks)
    return ([name, advice["flags"], f"{limit / MIB:.0f}",
             f"{min(peaks) / MIB:.0f} to {max(peaks) / MIB:.0f}", f"{fitting} of {runs}",
             f"{limit / max(peaks):.2f}"], fitting == runs and limit <= 1.25 * max(peaks))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=list(SUITES), default="scored")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    versions = [*java.jdks()]
    rows = []
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        for i, (name, make) in enumerate(SUITES[options.suite].items()):
            jdk = versions[(i + 1) % len(versions)]
            rows.append(row(f"{name}, {jdk}", java.on_jdk(jdk, make()), options.runs,
                            Path(scratch)))
    print(markdown.table(["Program", "Line", "Limit in MiB", "Runs", "Fit", "Over the largest", ""],
                         [[*cells, markdown.verdict(met)] for cells, met in rows]), end="")
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
