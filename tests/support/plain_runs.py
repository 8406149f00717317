"""The truth that predictions and advice are scored against: runs without gcsim."""

import mmap
import os
import random
import select
import shutil
import signal
import subprocess
import tempfile
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from math import inf, sqrt
from pathlib import Path
from statistics import mean, median, stdev

from . import process
from .workload import Workload

TURN_SECONDS = 0.03


@dataclass(frozen=True)
class PlainRuns:
    """By the name of each variant, a figure for each round."""
    seconds: dict[str, list[float]]
    resident: dict[str, list[int]]

    def changes(self, name: str, reference: str) -> list[float]:
        """In CPU time, as a fraction of the reference's in the same round."""
        return [own / other - 1 for own, other in zip(self.seconds[name], self.seconds[reference])]

    def change(self, name: str, reference: str) -> float:
        return mean(self.changes(name, reference))

    def noise(self, name: str, reference: str) -> float:
        """That figure's standard error."""
        changes = self.changes(name, reference)
        return stdev(changes) / sqrt(len(changes))

    def peak_bytes(self, name: str) -> float:
        return median(self.resident[name])


@dataclass(frozen=True)
class Use:
    cpu_seconds: float
    peak_bytes: int
    output: bytes


class _WarmMemory:
    """For the reason, see traces/record/warm_memory.hpp."""
    SIZE = 128 << 20

    def __init__(self) -> None:
        self._free_then = inf

    def top_up(self) -> None:
        free = os.sysconf("SC_AVPHYS_PAGES") * mmap.PAGESIZE
        if free + self.SIZE / 8 <= self._free_then:
            self._free_then = free
            mmap.mmap(-1, self.SIZE, mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()


def _start_stopped(workload: Workload, folder: Path) -> "subprocess.Popen[bytes]":
    for source in workload.inputs:
        shutil.copy(source, folder)
    # A child of this process would inherit its peak memory, so `time` stands between them.
    script = 'kill -STOP $$; exec time -qf %M -o .peak "$@" >.output 2>&1 </dev/null'
    child = subprocess.Popen(["sh", "-c", script, "sh", *workload.command], cwd=folder,
                             env=process.environment(workload.env), process_group=0)
    os.waitpid(child.pid, os.WUNTRACED)
    return child


def _end(child: "subprocess.Popen[bytes]") -> None:
    if child.returncode is None:
        os.killpg(child.pid, signal.SIGKILL)


def _ends_within(child: "subprocess.Popen[bytes]", turn: float | None) -> bool:
    handle = os.pidfd_open(child.pid)
    os.killpg(child.pid, signal.SIGCONT)
    has_ended = bool(select.select([handle], [], [], turn)[0])
    os.close(handle)
    if not has_ended:
        os.killpg(child.pid, signal.SIGSTOP)
    return has_ended


def one_round(runs: Sequence[Workload], turn: float | None) -> list[Use]:
    """Without a turn, each runs to its end. gcsim's own turns are not used, so as to check them."""
    uses = {}
    memory = _WarmMemory()
    with ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in runs]
        waiting: deque[tuple[int, subprocess.Popen[bytes]]] = deque()
        for i, run in enumerate(runs):
            waiting.append((i, _start_stopped(run, folders[i])))
            stack.callback(_end, waiting[-1][1])
        while waiting:
            i, child = waiting.popleft()
            if turn:
                memory.top_up()
            if not _ends_within(child, turn):
                waiting.append((i, child))
                continue
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            output = (folders[i] / ".output").read_bytes()
            if child.returncode != runs[i].usual_status:
                raise process.Failure(f"{runs[i].name} failed: {output[-500:]!r}")
            uses[i] = Use(usage.ru_utime + usage.ru_stime,
                          int((folders[i] / ".peak").read_text()) << 10, output)
    return [uses[i] for i in range(len(runs))]


def interleave(variants: Mapping[str, Workload], rounds: int,
               turn: float | None = None) -> PlainRuns:
    runs = PlainRuns({name: [] for name in variants}, {name: [] for name in variants})
    order = random.Random(0)
    for _ in range(rounds):
        names = order.sample(list(variants), len(variants))
        for name, use in zip(names, one_round([variants[it] for it in names], turn)):
            runs.seconds[name].append(use.cpu_seconds)
            runs.resident[name].append(use.peak_bytes)
    return runs
