#!/usr/bin/env python3
"""How far the predicted GC work of one Java program differs from one recording to the next."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, java, markdown, process
from support.workload import Workload

RECORDINGS = 6


def row(program: Workload) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        first, *others = (Path(scratch, f"{i}.bin") for i in range(RECORDINGS))
        for trace in first, *others:
            program.run(gcsim.recorder(trace)).run.checked()
        answers = [gcsim.document("diff", first, it) for it in others]
    return [program.name, f"{max(abs(it['change']) for it in answers):.1%}",
            f"{answers[0].get('noise', 0):.1%}"]


def main() -> bool:
    jdeps = Workload("jdeps", (java.tool("jdeps"), "-summary", "-m", "jdk.compiler"))
    programs = [jdeps, java.program("Audit", "0"), *map(java.program, ("Batches", "Churn", "Fifo"))]
    with ThreadPoolExecutor(max_workers=2) as pool:
        rows = list(pool.map(row, programs))
    print(markdown.table(["Program", "Largest change", "Stated noise"], rows))
    return True


if __name__ == "__main__":
    process.run_script(main)
