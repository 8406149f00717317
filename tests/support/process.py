"""Running a command and keeping all that it printed and cost."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from . import paths

Command = Sequence[str | Path]

# Nothing creates this, so gcsim uses its shipped profile and leaves the user's alone.
_NO_PROFILE = paths.BUILD / "absent" / "profile.json"


class Failure(Exception):
    """Something that the harness depends on did not work."""


@dataclass(frozen=True)
class Run:
    command: str
    status: int  # -N when killed by signal N
    stdout: bytes
    stderr: str
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int  # resident, and never less than this process had when it started the command

    def checked(self) -> "Run":
        if self.status != 0:
            raise Failure(f"{self.command}: status {self.status}\n{self.stderr}")
        return self


def environment(more: Mapping[str, str]) -> dict[str, str]:
    """With no GC settings or profile but those in `more`."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("OCAMLRUNPARAM", "CAMLRUNPARAM")}
    return {**inherited, "GCSIM_PROFILE": str(_NO_PROFILE), **more}


def run(command: Command, cwd: Path | None = None, env: Mapping[str, str] | None = None,
        stdin: bytes = b"") -> Run:
    with (tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as stdout,
          tempfile.TemporaryFile() as stderr):
        source.write(stdin)
        source.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, env=environment(env or {}),
                                 stdin=source, stdout=stdout, stderr=stderr)
        # wait4 gives this child's own CPU time, whatever other threads are running.
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        return Run(shlex.join(map(str, command)), child.returncode, stdout.read(),
                   stderr.read().decode(errors="replace"), wall_seconds,
                   usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10)


def run_script(main: Callable[[], bool]) -> NoReturn:
    """Exits with 0 if `main` says that its targets are met, and with 3 if not."""
    try:
        sys.exit(0 if main() else 3)
    except (Failure, OSError) as failure:
        sys.exit(str(failure))
