#!/usr/bin/env python3
"""Pastes sweeps' lines where that is hardest to get right. Exits with 3 if one does not hold.

coqc tunes itself while OCAMLRUNPARAM is unset, javac takes its flags after -J, and a move from
OCaml 4 to 5 has no run of the new version to go by.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, java, markdown, process, programs, workloads
from support.both_versions import ocamllex, word_index
from support.pasting import pasted
from support.workload import Workload

COUNTS = ("minor_collections", "major_collections")


def measured(workload: Workload, output: Path) -> gcsim.Json:
    workload.run(gcsim.measurer(output)).run.checked()
    return gcsim.load(output)


def check(old: Workload, new: Workload, factor: float, *options: str) -> tuple[list[str], bool]:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        trace, baseline = Path(scratch, "trace.bin"), Path(scratch, "run.json")
        old.run(gcsim.recorder(trace)).run.checked()
        limit = factor * measured(old, baseline)["memory"]["peak_resident_bytes"]
        run = gcsim.run("sweep", trace, "--baseline", baseline, "--max-memory", f"{limit:.0f}",
                        "--json", *options)
        if run.status == 3:
            return [old.name, f"{factor}×", "nothing is sure to fit", "", "", "", ""], True
        answer = json.loads(run.checked().stdout)
        real = measured(pasted(new, answer["advice"]), baseline)
    counts = [(answer["best"]["counts"][it], real["counts"][it]) for it in COUNTS]
    memory = real["memory"]["peak_resident_bytes"] / limit
    met = memory <= 1 and all(abs(mine - theirs) <= 1 + theirs / 10 for mine, theirs in counts)
    line = answer["advice"].get("environment", answer["advice"].get("flags", "none"))
    return [old.name, f"{factor}×", line, *(f"{mine} / {theirs}" for mine, theirs in counts),
            f"{memory:.0%}", markdown.verdict(met)], met


def main() -> bool:
    coqc, javac = workloads.coqc(), java.javac(("-XX:+UseSerialGC", "-Xmn8m"))
    rows = [check(coqc, coqc, 0.8), check(javac, javac, 2)]
    makers: list[Callable[[programs.Toolchain], Workload]] = [ocamllex, word_index]
    rows += [check(make(programs.system()), make(programs.ocaml5()), factor, "--model", "ocaml-5.3")
             for make in makers for factor in (1.1, 1.5, 3)]
    print(markdown.table(["Program", "Limit", "Line", "Minor, predicted / real", "Major",
                          "Of the limit", "Targets"], [cells for cells, _ in rows]))
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
