#!/usr/bin/env python3
"""Compares the first site's gain with what a real fix saves, and tries diff on a loaded machine.

Exits with 3 if a target is missed. Nothing else should run on the machine while this measures.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import both_versions, gcsim, java, markdown, process, programs
from support.workload import Workload

Row = tuple[list[str], bool]

# ocamllex keeps a table of 257 moves for each state. With this, it fills one table on demand.
TABLES_ON_DEMAND = (
    *((file, r"(\(automata_move \* memory_action list\) array)", r"(unit -> \1)")
      for file in ("lexgen.ml", "lexgen.mli")),
    ("lexgen.ml", r"let reachs ", "let table = Array.make 257 (Backtrack, [])\nlet reachs "),
    ("lexgen.ml", r"let shift = Cset.env_to_array env in",
     "let shift () = List.iter (fun (chars, move) -> List.iter (fun (i, j) -> "
     "Array.fill table i (j - i + 1) move) (Obj.magic chars : (int * int) list)) env; table in"),
    ("compact.ml", r"pack_moves i move in", "pack_moves i (move ()) in"),
    ("outputbis.ml", r"(output_moves ctx .*) move;", r"\1 (move ());"),
    ("outputbis.ml", r"Shift \(_, a\) ->", "Shift (_, a) -> let a = a () in"))


def fixes() -> list[tuple[Workload, Workload]]:
    ocaml = programs.system()
    serial = ("-XX:+UseSerialGC", "-Xms1g", "-Xmn32m")
    return [(ocaml.program("log_analyser"), ocaml.program("log_counter")),
            (java.program("Audit", "1", flags=serial), java.program("Audit", "0", flags=serial)),
            (both_versions.ocamllex(ocaml), both_versions.ocamllex(ocaml, TABLES_ON_DEMAND))]


def gain_row(program: Workload, fixed: Workload, scratch: Path) -> Row:
    def measured(workload: Workload, name: str) -> float:
        workload.run(gcsim.measurer(scratch / name)).run.checked()
        return float(gcsim.load(scratch / name)["time"]["gc_seconds"])

    plain = program.run()
    if fixed.run().differences(plain):
        raise process.Failure(f"the fix changes what {program.name} computes")
    count = max(5, round(8 / plain.run.wall_seconds))  # a short run is noisier
    rounds = sorted((measured(program, f"{i}.json"), measured(fixed, "fixed.json"), i)
                    for i in range(count))
    saved = median(it[0] for it in rounds) - median(it[1] for it in rounds)
    program.run(gcsim.recorder(scratch / "trace.bin")).run.checked()
    site = gcsim.document("sites", scratch / "trace.bin", "--baseline",
                          scratch / f"{rounds[count // 2][2]}.json")["sites"][0]
    cost = median(gcsim.run("sites", scratch / "trace.bin").checked().wall_seconds
                  / program.run().run.wall_seconds for _ in range(3))
    error = site["gain_seconds"] / saved - 1
    return ([program.name, site["function"], f"{site['gain_seconds']:.3f} s", f"{saved:.3f} s",
             f"{error:+.0%}", f"{cost:.1f}x"], abs(error) <= 0.25 and cost <= 3)


def gate_row(program: Workload, scratch: Path) -> Row:
    """The first recording has the machine to itself."""
    traces = [scratch / f"{i}.bin" for i in range(11)]
    program.run(gcsim.recorder(traces[0])).run.checked()
    load = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
    try:
        for trace in traces[1:]:
            program.run(gcsim.recorder(trace)).run.checked()
    finally:
        for busy in load:
            busy.kill()
            busy.wait()
    changes = [gcsim.document("diff", traces[0], it)["change"] for it in traces[1:]]
    return [program.name, f"{min(changes):+.2%}", f"{max(changes):+.2%}"], max(changes) <= 0.02


def show(titles: list[str], rows: list[Row]) -> bool:
    print(markdown.table([*titles, ""], [[*cells, markdown.verdict(met)] for cells, met in rows]),
          flush=True)
    return all(met for _, met in rows)


def main() -> bool:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as name:
        scratch = Path(name)
        gains = show(["Program", "First site", "Predicted gain", "Saved", "Error", "Plain runs"],
                     [gain_row(*it, scratch) for it in fixes()])
        gated = (both_versions.ocamllex(programs.system()), java.program("Audit", "20"))
        return show(["Program", "Least change", "Most"],
                    [gate_row(it, scratch) for it in gated]) and gains


if __name__ == "__main__":
    process.run_script(main)
