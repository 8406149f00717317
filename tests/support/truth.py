"""What the real runtime counts, in the names and units of a Result."""

import json
import re
from pathlib import Path

from . import cache, process
from .workload import Workload

Counts = dict[str, int]

WORD_BYTES = 8


def measure(workload: Workload, setting: str = "") -> Counts:
    """Runs the workload with `setting` in OCAMLRUNPARAM."""
    parameters = ",".join(filter(None, [setting, "v=0x400"]))
    return printed_by(workload.run(env={"OCAMLRUNPARAM": parameters}).run.checked())


def printed_by(run: process.Run) -> Counts:
    """The counters that v=0x400 makes the runtime print at exit."""
    # Children print their statistics too. The parent's come last, and so win.
    stats = {name: int(value) for name, value in re.findall(r"^(\w+): (\d+)$", run.stderr, re.M)}
    if "top_heap_words" not in stats:
        raise process.Failure(f"{run.command} printed no GC statistics\n{run.stderr}")
    return {
        "minor_collections": stats["minor_collections"],
        "major_collections": stats["major_collections"],
        "compactions": stats.get("compactions", 0),
        "allocated_bytes": stats["allocated_words"] * WORD_BYTES,
        "promoted_bytes": stats["promoted_words"] * WORD_BYTES,
        "peak_heap_bytes": stats["top_heap_words"] * WORD_BYTES,
    }


def remembered(workload: Workload, setting: str, fresh: bool = False) -> Counts:
    """As `measure`, but once for each workload and setting, because counts repeat."""
    def fill(target: Path) -> None:
        (target / "counts.json").write_text(json.dumps(measure(workload, setting)))

    name = f"truth/{workload.name}-{workload.version()}/{setting or 'default'}"
    counts: Counts = json.loads((cache.directory(name, fill, fresh) / "counts.json").read_text())
    return counts
