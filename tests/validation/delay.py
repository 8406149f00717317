#!/usr/bin/env python3
"""Tunes Tomcat for the least delay, and times its requests with the line and with usual flags.

Exits with 3 if the line makes their 99th percentile worse, or leaves it over a quarter above the
best of those. Nothing else should run on the machine while this measures.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, java, markdown, process, servers

WARM_UP = 7
USUAL = ["-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseParallelGC -Xms512m -Xmx512m",
         "-Xms512m -Xmx512m", "-XX:MaxGCPauseMillis=20", "-XX:MaxGCPauseMillis=5",
         "-Xms1g -Xmx1g -XX:+AlwaysPreTouch", "-XX:+UseZGC", "-XX:+UseZGC -Xms512m -Xmx512m",
         "-XX:+UseShenandoahGC -Xms512m -Xmx512m"]


def timed(jdk: int, flags: str, seconds: int, folder: Path) -> tuple[float, float]:
    """The 99th percentile of a plain server's requests in ms, and how many it serves a second."""
    port = servers.free_port()
    server = java.on_jdk(jdk, servers.BY_NAME["tomcat"](port), *flags.split())
    with subprocess.Popen(server.command, cwd=folder, stderr=subprocess.DEVNULL) as child:
        try:
            while process.run(servers.wrk(port, WARM_UP)).status != 0 and child.poll() is None:
                time.sleep(0.2)
            report = process.run([*servers.wrk(port, seconds), "--latency"]).checked().stdout
        finally:
            child.terminate()
    (value, unit), = re.findall(r" 99% +([\d.]+)(us|ms|s)", report.decode())
    return (float(value) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit],
            servers.requests(report.decode())[0] / seconds)


def advised(jdk: int, folder: Path) -> str:
    port = servers.free_port()
    tuned = java.on_jdk(jdk, servers.BY_NAME["tomcat"](port)).run(gcsim.tuner(
        folder / "tune.json", "--minimize", "delay", "--after", f"{WARM_UP}s", "--for", "3s",
        "--load", servers.load(port, folder / "load.log"))).run.checked()
    print(tuned.stdout.decode())
    return str(gcsim.load(folder / "tune.json")["advice"].get("flags", ""))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jdk", type=int, default=max(java.jdks()))
    parser.add_argument("--rounds", type=int, default=3, help="of today's flags and the line")
    parser.add_argument("--no-usual", action="store_true", help="leave out the usual flags")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        line = advised(options.jdk, Path(scratch))
        runs: dict[str, list[tuple[float, float]]] = {}
        for flags in ["", line] * options.rounds + ([] if options.no_usual else USUAL):
            runs.setdefault(flags, []).append(timed(options.jdk, flags, 6, Path(scratch)))
    tail, rate = ({flags: median(it[i] for it in own) for flags, own in runs.items()}
                  for i in (0, 1))
    print(markdown.table(["Flags", "99th percentile", "Requests a second"],
                         [[it or "None", f"{tail[it]:.1f} ms", f"{rate[it]:.0f}"] for it in runs]))
    return tail[line] <= min(tail[""], 1.25 * min(tail.values()))


if __name__ == "__main__":
    process.run_script(main)
