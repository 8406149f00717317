"""Real runs of the validation's programs, kept so that a change is scored without running one."""

import copy
import dataclasses
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from . import gcsim, grid, paths, plain_runs
from .gcsim import Json
from .plain_runs import PlainRuns
from .workload import Workload

RUNS = paths.ROOT / "tests" / "validation" / "runs"
# Traces are large, and their counts repeat, so they are made again where they are missing.
TRACES = paths.BUILD / "validation" / "times"

PLAIN_ROUNDS = 6
MEASURED_ROUNDS = 2
_KEPT = ("schema", "kind", "model", "settings", "counts", "time", "pauses", "memory", "tree",
         "others", "runs", "spread")


@dataclass(frozen=True)
class StoredRuns:
    one: Json  # a baseline at the current settings
    three: list[Json]  # also at two that are not on the grid
    rounds: list[list[Json]]  # of the grid under gcsim, which alone can see the collector
    plain: PlainRuns


def trace_of(name: str) -> Path:
    return TRACES / f"{name}.bin"


def record(workload: Workload) -> None:
    TRACES.mkdir(parents=True, exist_ok=True)
    workload.run(gcsim.recorder(trace_of(workload.name))).run.checked()


def measured(workload: Workload, *options: str) -> list[Json]:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "runs.json")
        workload.run(gcsim.measurer(output, *options)).run.checked()
        whole = gcsim.load(output)
    return [{key: point[key] for key in _KEPT if key in point}
            for point in whole.get("points", [whole])]


def measured_rounds(workload: Workload) -> list[list[Json]]:
    return [measured(workload, *grid.VARY, "--in-turns") for _ in range(MEASURED_ROUNDS)]


def write_measurement(path: Path, points: list[Json]) -> Path:
    path.write_text(json.dumps({"schema": 1, "points": points}))
    return path


def _plain(workload: Workload) -> PlainRuns:
    if not workload.overrules_settings:
        variants = {setting: workload.with_env(OCAMLRUNPARAM=setting) for setting in grid.GRID}
        return plain_runs.interleave(variants, PLAIN_ROUNDS, plain_runs.TURN_SECONDS)
    rounds = [measured(workload, *grid.VARY, "--in-turns") for _ in range(PLAIN_ROUNDS)]
    by_setting = list(zip(grid.GRID, zip(*rounds)))
    return PlainRuns(
        {name: [it["tree"]["cpu_seconds"] for it in runs] for name, runs in by_setting},
        {name: [it["memory"]["peak_resident_bytes"] for it in runs] for name, runs in by_setting})


def save(path: Path, runs: object) -> None:
    rounded = json.loads(json.dumps(runs), parse_float=lambda it: float(f"{float(it):.4g}"))
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")


def measure(workload: Workload) -> None:
    runs = StoredRuns(
        measured(workload, "--set", grid.CURRENT, "--runs", "5")[0],
        measured(workload, "--vary", "s=256k,64k,4M", "--set", "o=120", "--runs", "3",
                 "--in-turns"),
        measured_rounds(workload),
        _plain(workload))
    save(RUNS / f"{workload.name}.json", dataclasses.asdict(runs))


def load(name: str) -> StoredRuns:
    stored = gcsim.load(RUNS / f"{name}.json")
    return StoredRuns(stored["one"], stored["three"], stored["rounds"],
                      PlainRuns(**stored["plain"]))


def averaged(rounds: list[list[Json]]) -> list[Json]:
    points = copy.deepcopy(rounds[0])
    for i, point in enumerate(points):
        for section in "counts", "time", "tree", "memory", "pauses":
            point[section] = {key: mean(it[i][section].get(key, 0) for it in rounds)
                              for key in point[section]}
    return points


def like_plain_runs(name: str) -> list[Json]:
    """The grid's means. The whole time changes as that of plain runs, which have no timers."""
    runs = load(name)
    points = averaged(runs.rounds)
    whole = points[grid.GRID.index(grid.CURRENT)]["tree"]["cpu_seconds"]
    for setting, point in zip(grid.GRID, points):
        point["tree"]["cpu_seconds"] = whole * (1 + runs.plain.change(setting, grid.CURRENT))
    return points
