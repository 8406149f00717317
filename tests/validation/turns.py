#!/usr/bin/env python3
"""Sets runs that take turns against ordinary ones, to see whether turns favour a setting.

Nothing else should run on the machine meanwhile.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Sequence
from math import sqrt
from pathlib import Path
from statistics import mean, stdev

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, java, markdown, plain_runs, process, workloads
from support.workload import Workload

MINOR_HEAPS = ("256k", "32k", "1M", "8M")  # the default comes first

Clock = Callable[[Workload, Sequence[str]], list[float]]


def plain(turn: float | None) -> Clock:
    def cpu_seconds(program: Workload, sizes: Sequence[str]) -> list[float]:
        runs = [program.with_env(OCAMLRUNPARAM=f"s={it}") for it in sizes]
        return [it.cpu_seconds for it in plain_runs.one_round(runs, turn)]

    return cpu_seconds


def under_gcsim(program: Workload, sizes: Sequence[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "runs.json")
        options = ("--in-turns", "--vary", "s=" + ",".join(sizes))
        program.run(gcsim.measurer(output, *options)).run.checked()
        return [it["tree"]["cpu_seconds"] for it in gcsim.load(output)["points"]]


CLOCKS: dict[str, Clock] = {"One after another": plain(None), "Turns of 30 ms": plain(0.03),
                            "Turns of 100 ms": plain(0.1), "`measure --in-turns`": under_gcsim}


def changes(program: Workload, rounds: int) -> None:
    times: dict[str, list[list[float]]] = {it: [] for it in CLOCKS}
    for i in range(rounds):
        step = (-1) ** i
        for name, clock in CLOCKS.items():
            times[name].append(clock(program, MINOR_HEAPS[::step])[::step])
    rows = []
    for name, all_rounds in times.items():
        by_size = ([100 * (it[i] / it[0] - 1) for it in all_rounds]
                   for i in range(1, len(MINOR_HEAPS)))
        rows.append([name, f"{mean(it[0] for it in all_rounds):.3f} s",
                     *(f"{mean(it):+.1f} ± {stdev(it) / sqrt(rounds):.1f} ({stdev(it):.1f})"
                       for it in by_size)])
    print(markdown.table([program.name, "Defaults", *(f"s={it}" for it in MINOR_HEAPS[1:])], rows),
          flush=True)


def jvm_pauses() -> None:
    collectors = ("Serial", "Parallel", "G1")
    runs = [java.program("KnownLines", flags=(f"-XX:+Use{it}GC", "-Xms32m", "-Xlog:gc"))
            for it in collectors]
    rows = []
    for name, turn in ("One after another", None), ("Turns of 30 ms", 0.03):
        counts = [[it.output.count(b"Pause") for it in plain_runs.one_round(runs, turn)]
                  for _ in range(4)]
        rows.append([name, *(f"{min(it)} to {max(it)}" for it in zip(*counts))])
    print(markdown.table(["Pauses of a JVM", *collectors], rows), flush=True)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=24)
    rounds = parser.parse_args().rounds
    jvm_pauses()
    for program in workloads.ocamlopt(), workloads.menhir():
        changes(program, rounds)
    return True


if __name__ == "__main__":
    process.run_script(main)
