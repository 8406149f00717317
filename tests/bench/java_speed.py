#!/usr/bin/env python3
"""Times gcsim on Java programs against plain runs. Exits with 3 if a target is missed."""

import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import debian_programs, gcsim, java, markdown, process
from support.workload import Workload

SERIAL = ("--vary", "Xmn=8m..256m:25", "--vary", "SurvivorRatio=2,4,6,8",
          "--vary", "MaxTenuringThreshold=2,15")
MMTK = ("--model", "gencopy,genms,genimmix,semispace,marksweep", "--vary", "heap=1.5x..6x:6")
TARGETS = {"record": 2.0, "sweep of 200": 10.0, "sweep of MMTk": 10.0}


def ratios(workload: Workload, trace: Path) -> dict[str, float]:
    print(f"timing {workload.name}", file=sys.stderr)
    pairs = [(workload.run().run.checked().wall_seconds,
              workload.run(gcsim.recorder(trace)).run.checked().wall_seconds) for _ in range(3)]
    plain = median(own for own, _ in pairs)
    runs = {"replay --no-cache": gcsim.run("replay", trace, "--no-cache"),
            "replay": gcsim.run("replay", trace),
            "sweep of 200": gcsim.run("sweep", trace, "--fresh", *SERIAL),
            "sweep of MMTk": gcsim.run("sweep", trace, "--fresh", *MMTK)}
    return {"record": median(recorded / own for own, recorded in pairs),
            **{step: run.checked().wall_seconds / plain for step, run in runs.items()}}


def main() -> bool:
    chosen = [*(make(()) for make in java.BY_NAME.values()),
              debian_programs.rhino(), debian_programs.beanshell()]
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        rows = {it.name: ratios(it, Path(scratch, "trace.bin")) for it in chosen}
    print(markdown.table(["Workload", *rows["javac"]],
                         [[name, *(f"{it:.2f}x" for it in row.values())]
                          for name, row in rows.items()]), end="")
    return all(row[step] <= target for row in rows.values() for step, target in TARGETS.items())


if __name__ == "__main__":
    process.run_script(main)
