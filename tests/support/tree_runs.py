"""A plain run of a command with several processes, judged without any of gcsim's code."""

import os
import re
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import process

_WAITS_FOR_VFORK = ("kernel_clone", "wait_for_vfork_done", "do_fork")


@dataclass(frozen=True)
class TreeUse:
    cpu_seconds: float
    peak_bytes: int


def _family(pid: int) -> list[int]:
    children = [int(it) for task in Path(f"/proc/{pid}/task").iterdir()
                for it in (task / "children").read_text().split()]
    return [pid, *(it for child in children for it in _family(child))]


def _proportional_bytes(pid: int) -> int:
    found = re.search(r"^Pss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(found[1]) << 10 if found else 0


def _borrows(pid: int, sizes: Mapping[int, int]) -> bool:
    parent = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    return parent in sizes and Path(f"/proc/{parent}/wchan").read_text() in _WAITS_FOR_VFORK


def bytes_now(pid: int) -> int:
    """Of a process and its descendants. Zero if one of them ends meanwhile."""
    try:
        # Until it calls exec, a child of vfork shows its parent's memory as its own.
        sizes = {it: _proportional_bytes(it) for it in _family(pid)}
        return sum(size for it, size in sizes.items() if not _borrows(it, sizes))
    except OSError:
        return 0


def run(command: process.Command, cwd: Path | None = None, env: Mapping[str, str] | None = None,
        pause: float = 0.02) -> TreeUse:
    child = subprocess.Popen(command, cwd=cwd, env=process.environment(env or {}),
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while (ended := os.wait4(child.pid, os.WNOHANG))[0] == 0:
        peak = max(peak, bytes_now(child.pid))
        time.sleep(pause)
    child.returncode = os.waitstatus_to_exitcode(ended[1])
    if child.returncode != 0:
        raise process.Failure(f"{command[0]} failed with status {child.returncode}")
    return TreeUse(ended[2].ru_utime + ended[2].ru_stime, peak)


def environment_of(advice: Mapping[str, str]) -> dict[str, str]:
    name, _, value = advice.get("environment", "").partition("=")
    return {name: value} if name else {}
