"""Event counts from callgrind."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from . import process
from .workload import Workload


def count_events(workload: Workload, *options: str, prefix: process.Command = (),
                 env: Mapping[str, str] | None = None) -> dict[str, int]:
    """The totals of the workload's own process, by callgrind's names for the events."""
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        workload.run([*prefix, "valgrind", "--quiet", "--tool=callgrind", "--vgdb=no",
                      f"--callgrind-out-file={scratch}/%p", *options], env).run.checked()
        # A forked child leaves a report too, and ends before its parent does.
        report = max(Path(scratch).iterdir(), key=lambda path: path.stat().st_mtime_ns)
        lines = dict(re.findall(r"^(events|totals): (.*)$", report.read_text(), re.M))
    names = lines["events"].split()
    # Trailing zeros are left out of the report.
    totals = dict.fromkeys(names, 0) | dict(zip(names, map(int, lines["totals"].split())))
    if totals["Ir"] == 0:
        raise process.Failure(f"callgrind counted no instruction of {workload.name}")
    return totals
