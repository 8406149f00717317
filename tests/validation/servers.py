#!/usr/bin/env python3
"""Tunes real HTTP servers from a window, and runs them with the pasted line.

Also compares their throughput outside a window with a plain run's. Exits with 3 if a target is
missed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process, servers
from support.pasting import pasted

# A JVM is still compiling for several seconds.
WARM_UP = {"cohttp": 2, "tomcat": 7}
LIMITS = {"cohttp": "60MiB", "tomcat": "400MiB"}


def tune(name: str, folder: Path, runs: int) -> bool:
    port, log = servers.free_port(), folder / f"{name}.log"
    server = servers.BY_NAME[name](port)
    window = ("--after", f"{WARM_UP[name]}s", "--for", "3s", "--load", servers.load(port, log))
    tuned = server.run(gcsim.tuner(folder / "tune.json", "--max-memory", LIMITS[name], "--runs",
                                   str(runs), *window)).run.checked()
    print(tuned.stdout.decode(), *(it for it in tuned.stderr.splitlines() if "warning" in it))
    answer = gcsim.load(folder / "tune.json")
    if answer["advice"]["keep_current"]:
        print(f"{name}: no line to paste: {markdown.verdict(False)}\n")
        return False
    pasted(server, answer["advice"]).run(
        gcsim.measurer(folder / "run.json", "--runs", "3", *window)).run.checked()
    predicted, real = answer["best"], gcsim.load(folder / "run.json")
    share = predicted["time"]["gc_share"] - real["time"]["gc_share"]
    memory = predicted["memory"]["peak_resident_bytes"] / real["memory"]["peak_resident_bytes"] - 1
    failures = servers.failures(log.read_text())
    met = abs(share) <= 0.02 and abs(memory) <= 0.10 and not failures
    print(f"{name}: pasted, GC share is off by {100 * share:+.1f} points and memory by "
          f"{memory:+.1%}. {sum(servers.requests(log.read_text()))} requests, failures: "
          f"{failures or 'none'}: {markdown.verdict(met)}\n")
    return met


def throughput(name: str, folder: Path, rounds: int) -> bool:
    """All take their load at once, so that the machine's drift cancels. A second plain run shows
    what noise is left."""
    trace = folder / f"{name}.bin"
    ways = {"plain": [], "again": [],
            "before": gcsim.recorder(folder / "never.bin", "--after", "1h"),
            "after": gcsim.recorder(trace, "--after", "4s", "--for", "2s")}
    ports = {way: servers.free_port() for way in ways}
    rates: dict[str, list[int]] = {way: [] for way in ways}
    with ExitStack() as running:
        for way, prefix in ways.items():
            child = running.enter_context(subprocess.Popen(
                [*prefix, *servers.BY_NAME[name](ports[way]).command], cwd=folder,
                stderr=subprocess.DEVNULL))
            running.callback(child.terminate)
        time.sleep(3)
        for way in reversed(ways):
            process.run(servers.wrk(ports[way], 2 + WARM_UP[name])).checked()
        loads = [servers.wrk(port, 1) for port in ports.values()]
        pool = running.enter_context(ThreadPoolExecutor(len(ways)))
        for _ in range(rounds):
            for way, load in zip(ways, pool.map(process.run, loads)):
                rates[way] += servers.requests(load.checked().stdout.decode())
        has_window = "window" in gcsim.info(trace)
    ratios = {way: median(own / plain for own, plain in zip(rates[way], rates["plain"]))
              for way in ways}
    met = has_window and min(ratios["before"], ratios["after"]) >= 0.97
    print(f"{name}: throughput over a plain run's is {ratios['before']:.3f} before the window, "
          f"{ratios['after']:.3f} after it, and {ratios['again']:.3f} for another plain run: "
          f"{markdown.verdict(met)}\n")
    return met


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(servers.BY_NAME))
    parser.add_argument("--runs", type=int, default=11, help="for tune. Zero skips it")
    parser.add_argument("--rounds", type=int, default=60, help="for throughput. Zero skips it")
    options = parser.parse_args()
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.only] if options.only else servers.BY_NAME:
            if options.runs > 0:
                verdicts.append(tune(name, Path(folder), options.runs))
            if options.rounds > 0:
                verdicts.append(throughput(name, Path(folder), options.rounds))
    return all(verdicts)


if __name__ == "__main__":
    process.run_script(main)
