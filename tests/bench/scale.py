#!/usr/bin/env python3
"""Records, replays and sweeps a long run at two sizes. Exits with 3 if a target is missed."""

import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, programs

ITEMS, REQUESTS = 240_000, 1_000_000  # at 1x


def cost(run: process.Run) -> str:
    return f"{run.checked().wall_seconds:.1f} s, {run.peak_bytes / 1e6:.0f} MB"


def column(factor: int, folder: Path) -> tuple[dict[str, str], list[float], bool]:
    print(f"at {factor}x", file=sys.stderr)
    program = programs.system().program("catalogue", str(ITEMS * factor), str(REQUESTS * factor))
    trace, measured = folder / f"{factor}.bin", folder / f"{factor}.json"
    plain = program.run(gcsim.measurer(measured)).run
    record = program.run(gcsim.recorder(trace)).run.checked()
    replay = gcsim.run("replay", trace, "--json").checked()
    sweep = gcsim.run("sweep", trace, "--vary", "s=32k..8M:25", "--vary", "o=40..300:40")
    live = gcsim.info(trace)["peak_live_bytes"]

    counts, real = json.loads(replay.stdout)["counts"], gcsim.load(measured)["counts"]
    errors = [counts[key] / real[key] - 1
              for key in ("allocated_bytes", "promoted_bytes", "peak_heap_bytes")]
    met = (record.stdout == plain.stdout and abs(errors[0]) < 0.01
           and counts["allocated_bytes"] >= 5e9 * factor and live >= 1e8 * factor
           and replay.peak_bytes <= 2 * counts["peak_heap_bytes"] + 1e8)
    costs = [it for run in (record, replay, sweep) for it in (run.wall_seconds, run.peak_bytes)]
    return {
        "Allocated, live": f"{counts['allocated_bytes'] / 1e9:.1f} GB, {live / 1e6:.0f} MB",
        "Simulated heap": f"{counts['peak_heap_bytes'] / 1e6:.0f} MB",
        "Trace": f"{trace.stat().st_size / 1e6:.0f} MB",
        "Plain run": cost(plain),
        "`record`": cost(record),
        "`replay`": cost(replay),
        "`sweep` of 1,000 settings": cost(sweep),
        "Error in allocation, promotion, peak heap": ", ".join(f"{it:+.2%}" for it in errors),
    }, [trace.stat().st_size, *costs], met


def main() -> bool:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        columns = [column(n, Path(scratch)) for n in (1, 10)]
    (small, small_costs, small_met), (large, large_costs, large_met) = columns
    print(markdown.table(["", "1x", "10x"], [[key, small[key], large[key]] for key in small]))
    length, *growths = (after / before for before, after in zip(small_costs, large_costs))
    in_step = max(growths) <= length
    print(f"The trace grows {length:.1f}x, and the time or memory of a step at most "
          f"{max(growths):.1f}x ({markdown.verdict(in_step)}).")
    return small_met and large_met and in_step


if __name__ == "__main__":
    process.run_script(main)
