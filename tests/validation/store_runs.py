#!/usr/bin/env python3
"""Records two programs, and stores real runs of them for the unit tests of advice."""

import itertools
import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, paths, process, programs
from support.workload import Workload

SETTINGS = ["s=256k,o=120",
            *(f"s={s},o={o}" for s, o in itertools.product(("32k", "512k", "2M", "8M"),
                                                           (40, 120, 300, 1000)))]
ROUNDS = 3
KEPT = ("schema", "kind", "model", "settings", "counts", "time", "pauses", "memory", "tree", "runs")


def store(name: str, program: Workload) -> None:
    folder = paths.FIXTURES / "stored"
    program.run(gcsim.recorder(folder / f"{name}.bin")).run.checked()
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "run.json")
        for setting in SETTINGS * ROUNDS:
            program.run(gcsim.measurer(output, "--set", setting)).run.checked()
            run = json.loads(output.read_text(), parse_float=lambda it: float(f"{float(it):.4g}"))
            runs.append(json.dumps({key: run[key] for key in KEPT}, separators=(",", ":")))
    (folder / f"{name}.json").write_text('{"points":[\n' + ",\n".join(runs) + "\n]}\n")


def main() -> bool:
    store("collects", programs.system().program("ends_badly", "1000000", "0"))
    store("computes", programs.system().program("arithmetic"))
    return True


if __name__ == "__main__":
    process.run_script(main)
