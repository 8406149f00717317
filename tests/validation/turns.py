#!/usr/bin/env python3
"""Sets runs that take turns against ordinary ones, to choose the length of a turn.

The runs are plain, without gcsim. Nothing else should run on the machine meanwhile.
"""

import argparse
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, stdev

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import java, markdown, process, workloads
from support.workload import Workload

SETTINGS = ("s=256k", "o=300", "s=4M,o=200", "s=32k")
TURNS = (None, 0.01, 0.03, 0.1)


def cpu_seconds(runs: Sequence[Workload], turn: float | None) -> list[tuple[float, bytes]]:
    """Of each, with its output. Without a turn, each runs to its end."""
    found = {}
    with ExitStack() as stack:
        waiting: deque[tuple[int, subprocess.Popen[bytes], Path]] = deque()
        for i, run in enumerate(runs):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for source in run.inputs:
                shutil.copy(source, folder)
            child = subprocess.Popen(["sh", "-c", 'kill -STOP $$; exec "$@" >out 2>&1', "sh",
                                      *run.command], cwd=folder, env={**os.environ, **run.env},
                                     process_group=0)
            stack.callback(child.kill)
            os.waitpid(child.pid, os.WUNTRACED)
            waiting.append((i, child, folder))
        while waiting:
            i, child, folder = waiting.popleft()
            handle = os.pidfd_open(child.pid)
            os.killpg(child.pid, signal.SIGCONT)
            has_ended = select.select([handle], [], [], turn)[0]
            os.close(handle)
            if not has_ended:
                os.killpg(child.pid, signal.SIGSTOP)
                waiting.append((i, child, folder))
                continue
            _, child.returncode, usage = os.wait4(child.pid, 0)
            if child.returncode != 0:
                raise process.Failure(f"{runs[i].name} failed")
            found[i] = usage.ru_utime + usage.ru_stime, (folder / "out").read_bytes()
    return [found[i] for i in range(len(runs))]


def name_of(turn: float | None) -> str:
    return "One after another" if turn is None else f"Turns of {turn * 1000:.0f} ms"


def gains(program: Workload, rounds: int) -> None:
    runs = [program.with_env(OCAMLRUNPARAM=it) for it in SETTINGS]
    times: dict[float | None, list[list[float]]] = {it: [] for it in TURNS}
    for i in range(rounds):
        step = (-1) ** i
        for turn in TURNS:
            times[turn].append([it for it, _ in cpu_seconds(runs[::step], turn)][::step])
    rows = []
    for turn, all_rounds in times.items():
        by_setting = ([100 * (1 - it[i] / it[0]) for it in all_rounds] for i in range(1, len(runs)))
        rows.append([name_of(turn), f"{mean(it[0] for it in all_rounds):.3f} s",
                     *(f"{mean(it):.1f} ± {stdev(it):.1f}" for it in by_setting)])
    print(markdown.table([program.name, "Defaults", *SETTINGS[1:]], rows), flush=True)


def jvm_pauses() -> None:
    collectors = ("Serial", "Parallel", "G1")
    runs = [java.program("KnownLines", flags=(f"-XX:+Use{it}GC", "-Xms32m", "-Xlog:gc"))
            for it in collectors]
    rows = []
    for turn in None, 0.03:
        counts = [[out.count(b"Pause") for _, out in cpu_seconds(runs, turn)] for _ in range(4)]
        rows.append([name_of(turn), *(f"{min(it)} to {max(it)}" for it in zip(*counts))])
    print(markdown.table(["Pauses of a JVM", *collectors], rows), flush=True)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    rounds = parser.parse_args().rounds
    jvm_pauses()
    for program in workloads.ocamlopt(), workloads.menhir():
        gains(program, rounds)
    return True


if __name__ == "__main__":
    process.run_script(main)
