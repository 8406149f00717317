"""Stored runs that followed each other, as those of a tuning do. They hold a machine's noise."""

import json
from collections.abc import Callable

from . import debian_programs, grid, java, stored_runs, workloads
from .gcsim import Json
from .workload import Workload

FOLDER = stored_runs.RUNS / "ordinary"

JAVA: dict[str, Callable[[], Workload]] = {
    "rhino": debian_programs.rhino, "saxon": debian_programs.saxon,
    "beanshell": debian_programs.beanshell, "clojure": debian_programs.clojure}
JAVA_ROUNDS = 3
# A model, and its Xmn and Xms in MiB. The program's own settings come first.
JAVA_GRID = [("", 0, 0), *((collector, young, heap) for collector in ("Serial", "Parallel", "G1")
                           for young, heap in ((8, 32), (32, 64), (96, 256), (256, 512)))]

NOISE_PROGRAMS = (workloads.ocamlopt, workloads.menhir_5, workloads.ocamldep)
NOISE_RUNS = 24


def _one_run(workload: Workload, *options: str) -> Json:
    return stored_runs.measured(workload, *options)[0]


def _java_rounds(workload: Workload) -> list[list[Json]]:
    variants = [java.on_jdk(17, workload, f"-XX:+Use{collector}GC", f"-Xmn{young}m", f"-Xms{heap}m")
                if collector else workload for collector, young, heap in JAVA_GRID]
    return [[_one_run(it) for it in variants] for _ in range(JAVA_ROUNDS)]


def measure() -> None:
    for name, make in JAVA.items():
        stored_runs.record(make())
        stored_runs.save(FOLDER / f"{name}.json", _java_rounds(make()))
    stored_runs.save(FOLDER / "ocaml.json",
                     [[_one_run(make(), "--set", grid.CURRENT) for _ in range(NOISE_RUNS)]
                      for make in NOISE_PROGRAMS])


def load(name: str) -> list[list[Json]]:
    """A Java program's rounds of the grid, or for `ocaml` a series of each of a few programs."""
    rounds: list[list[Json]] = json.loads((FOLDER / f"{name}.json").read_text())
    return rounds
