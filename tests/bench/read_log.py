#!/usr/bin/env python3
"""Times gcsim read on large synthetic GC logs.

Exits with 3 if one is read at less than 100 MB/s, or takes more memory than a hundredth of it does.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import markdown, paths, process

TARGET = 100e6  # bytes a second
MEMORY_NOISE = 1 << 20

# Each has one pause of a millisecond.
EVENTS = {
    "Unified, gc": "[{time}s][info][gc] GC({id}) Pause Young (Allocation Failure) 25M->3M(92M) "
                   "1.000ms\n",
    "Unified, gc*": "".join(f"[{{time}}s][info][{tags:12}] GC({{id}}) {text}\n" for tags, text in (
        ("gc,start", "Pause Young (Normal) (G1 Evacuation Pause)"),
        ("gc,task", "Using 2 workers of 2 for evacuation"),
        ("gc,phases", "  Pre Evacuate Collection Set: 0.1ms"),
        ("gc,phases", "  Evacuate Collection Set: 0.7ms"),
        ("gc,phases", "  Other: 0.2ms"),
        ("gc,heap", "Eden regions: 23->0(35)"),
        ("gc,heap", "Old regions: 2->3"),
        ("gc", "Pause Young (Normal) (G1 Evacuation Pause) 25M->3M(92M) 1.000ms"),
        ("gc,cpu", "User=0.00s Sys=0.00s Real=0.00s"))),
    "JDK 8": "{time}: [GC (Allocation Failure) [PSYoungGen: 70778K->2225K(82575K)] "
             "70778K->2226K(93061K), 0.0010000 secs] [Times: user=0.00 sys=0.00, real=0.00 secs]\n",
}


def write_log(path: Path, event: str, size: float) -> int:
    pauses = 0
    with path.open("w") as log:
        while log.tell() < size:
            log.writelines(event.format(time=f"{i}.500", id=i) for i in range(pauses, pauses + 500))
            pauses += 500
    return pauses


def read(event: str, size: float) -> tuple[float, int]:
    """Bytes a second, and the peak of resident memory."""
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        log, peak = Path(scratch, "gc.log"), Path(scratch, "peak")
        pauses = write_log(log, event, size)
        # A child of Python starts with Python's peak, which would hide gcsim's.
        run = process.run(["time", "-f", "%M", "-o", peak, paths.GCSIM, "read", log, "--json"])
        if json.loads(run.checked().stdout)["pauses"]["count"] != pauses:
            raise process.Failure(f"{run.command}: expected {pauses} pauses")
        return log.stat().st_size / run.wall_seconds, int(peak.read_text()) << 10


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of each log")
    size = 1e6 * parser.parse_args().megabytes
    if size <= 0:
        parser.error("--megabytes must be at least 1")

    rows, met = [], []
    for name, event in EVENTS.items():
        print(f"timing {name}", file=sys.stderr)
        (_, small_peak), (speed, peak) = read(event, size / 100), read(event, size)
        met.append(speed >= TARGET and peak <= small_peak + MEMORY_NOISE)
        rows.append([name, f"{speed / 1e6:.0f} MB/s", f"{peak / 2**20:.1f} MiB",
                     f"{small_peak / 2**20:.1f} MiB", markdown.verdict(met[-1])])
    print(markdown.table(["Log", "Speed", "Memory", "For a hundredth", "Target"], rows), end="")
    return all(met)


if __name__ == "__main__":
    process.run_script(main)
