#!/usr/bin/env python3
"""Tunes commands with several processes, and some that cannot be recorded, and pastes each line.

Nothing else should run on the machine while this measures. Exits with 3 if a target is missed.
"""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import ant, gcsim, markdown, process, programs, servers, tree_runs, workloads

OCAML = programs.system()
RULE_OF_THUMB = {"OCAMLRUNPARAM": "o=200"}


@dataclass(frozen=True)
class Command:
    name: str
    words: process.Command
    before: str = "true"
    is_recorded: bool = True


def commands(folder: Path) -> list[Command]:
    spatch = workloads.spatch()
    (folder / "c").mkdir()
    for source in spatch.inputs:
        shutil.copy(source, folder / "c")
    (folder / "re").mkdir()
    for source in Path("/usr/lib/ocaml/re").glob("*.ml*"):
        if source.name != "re__.ml":
            shutil.copy(source, folder / "re")
    (folder / "dune-project").write_text("(lang dune 2.0)")
    (folder / "re/dune").write_text("(library (name re) (flags -w -a))")
    ocamlopt = workloads.ocamlopt()
    shutil.copy(ocamlopt.inputs[0], folder)
    workers, analyser = (OCAML.compile(it, "unix.cma", compiler="ocamlc")
                         for it in ("fork_workers", "log_analyser"))
    static = OCAML.compile("compiler", "-ccopt", "-static", "-I", "+compiler-libs",
                           "ocamlcommon.cmxa", "ocamloptcomp.cmxa")
    return [Command("fork_workers.ml", OCAML.program("fork_workers").command),
            Command("spatch, with Parmap", [*spatch.command[:4], "--sp-file", spatch.inputs[0],
                                            "--jobs", "2", "--dir", "c"]),
            Command("dune build, of ocaml-re", ["dune", "build", "--cache=disabled"],
                    "dune clean"),
            Command("ocamlopt, static", [static, *ocamlopt.command[1:]], is_recorded=False),
            Command("ocamlc, in bytecode", ["ocamlc.byte", *ocamlopt.command[1:]],
                    is_recorded=False),
            Command("log_analyser.ml, in bytecode", [analyser], is_recorded=False),
            Command("fork_workers.ml, in bytecode", [workers], is_recorded=False)]


def score(it: Command, folder: Path, rounds: int) -> tuple[list[str], bool]:
    def plain(env: dict[str, str], pause: float) -> tree_runs.TreeUse:
        process.run(["sh", "-c", it.before], folder).checked()
        return tree_runs.run(it.words, folder, env, pause)

    print(f"tuning {it.name}", file=sys.stderr)
    now = plain({}, 0.005).peak_bytes
    limit, output, trace = 2 * now, folder / "tune.json", folder / "trace.bin"
    process.run([*gcsim.tuner(output, "--max-memory", str(limit), "--before", it.before, "--trace",
                              str(trace)), *it.words], folder).checked()
    answer = gcsim.load(output)
    line = tree_runs.environment_of(answer["advice"])
    claimed = answer["advice"]["gain"]["seconds"] / answer["current"]["tree"]["cpu_seconds"]
    gain = median(1 - plain(line or RULE_OF_THUMB, 0.5).cpu_seconds / plain({}, 0.5).cpu_seconds
                  for _ in range(rounds))
    peak = max(plain(line, 0.005).peak_bytes for _ in range(3))
    error = 0.0
    if it.is_recorded:
        memory = gcsim.replay(trace)["memory"]["peak_resident_bytes"]
        error = memory / answer["measured"][0]["tree"]["peak_resident_bytes"] - 1
    met = bool(line) and abs(claimed - gain) <= 0.02 and peak <= limit and abs(error) <= 0.1
    return [it.name, f"{claimed:.1%}" if line else "No line", f"{gain:.1%}", f"{peak / limit:.0%}",
            f"{error:+.0%}" if it.is_recorded else "", markdown.verdict(met)], met


def pool_of_workers(port: int) -> process.Command:
    return OCAML.program("socket_server", str(port), "workers").command


def peak_under_load(env: dict[str, str]) -> int:
    port, peak = servers.free_port(), 0
    with subprocess.Popen(pool_of_workers(port), env=process.environment(env),
                          start_new_session=True) as server:
        time.sleep(0.2)
        with subprocess.Popen(servers.wrk(port, 5), stdout=subprocess.DEVNULL) as load:
            while load.poll() is None:
                peak = max(peak, tree_runs.bytes_now(server.pid))
                time.sleep(0.01)
        os.killpg(server.pid, signal.SIGTERM)
    return peak


def share_of_the_pool_s_limit(folder: Path) -> float:
    port, limit, output = servers.free_port(), 3 * peak_under_load({}), folder / "tune.json"
    process.run([*gcsim.tuner(output, "--max-memory", str(limit), "--after", "300ms", "--for", "1s",
                              "--load", shlex.join(servers.wrk(port, 60))),
                 *pool_of_workers(port)]).checked()
    line = tree_runs.environment_of(gcsim.load(output)["advice"])
    if not line:
        raise process.Failure("the pool of workers got no line")
    return peak_under_load(line) / limit


def slowdown_of_recording(folder: Path) -> float:
    """Of a build of 500 short compilations."""
    (folder / "short").mkdir()
    for i in range(500):
        (folder / f"short/m{i}.ml").write_text(f"let scale = List.map (fun x -> x * {i})\n")
    build = ["sh", "-c", "ls m*.ml | xargs -n1 ocamlopt.opt -c"]
    plain, recorded = (process.run([*prefix, *build], folder / "short").checked().wall_seconds
                       for prefix in ([], gcsim.recorder(folder / "trace.bin")))
    return recorded / plain


def noise_of_the_gate(folder: Path) -> float:
    """The largest change that `diff` finds in ten recordings of a test under Ant."""
    traces = [folder / f"ant-{i}.bin" for i in range(11)]
    for trace in traces:
        ant.run(folder, gcsim.recorder(trace, "--process", ant.RUNNER))
    return max(abs(float(gcsim.document("diff", traces[0], it, "--fail-above", "2")["change"]))
               for it in traces[1:])


def wrong_recordings(forking: list[Command], folder: Path, times: int) -> int:
    def output(prefix: process.Command, it: Command) -> tuple[int, list[bytes]]:
        run = process.run(["timeout", "60", *prefix, *it.words], folder)
        return run.status, sorted(run.stdout.splitlines())

    recorder = gcsim.recorder(folder / "trace.bin")
    usual = [output([], it) for it in forking]
    return sum(output(recorder, it) != own for it, own in zip(forking, usual) for _ in range(times))


def wrong_windows(folder: Path, times: int) -> int:
    def is_right() -> bool:
        port, log, trace = servers.free_port(), folder / "load.log", folder / "trace.bin"
        log.write_text("")
        recorder = gcsim.recorder(trace, "--after", "200ms", "--for", "400ms", "--load",
                                  servers.load(port, log))
        return (process.run(["timeout", "60", *recorder, *pool_of_workers(port)]).status == 0
                and len(gcsim.info(trace)["processes"]) == 3
                and sum(servers.requests(log.read_text())) > 0
                and "Non-2xx" not in log.read_text())

    return sum(not is_right() for _ in range(times))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="of plain runs with each line")
    parser.add_argument("--recordings", type=int, default=100, help="of each forking program")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        all_commands = commands(folder)
        scores = [score(it, folder, options.rounds) for it in all_commands]
        print(markdown.table(["Command", "Claimed", "Pasted", "Of the limit",
                              "Memory from the trace", "Targets"], [row for row, _ in scores]))
        pool = share_of_the_pool_s_limit(folder)
        print(f"The pool of workers takes {pool:.0%} of its limit.")
        slowdown = slowdown_of_recording(folder)
        print(f"Recording 500 short compilations takes {slowdown:.1f} times as long.")
        print(f"Under Ant, the largest change is {noise_of_the_gate(folder):.1%}.")
        wrong = wrong_recordings(all_commands[:2], folder, options.recordings)
        wrong += wrong_windows(folder, options.recordings)
        print(f"{wrong} recordings of the forking programs went wrong.")
    return all(met for _, met in scores) and pool <= 1 and slowdown <= 2 and wrong == 0


if __name__ == "__main__":
    process.run_script(main)
