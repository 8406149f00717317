#!/usr/bin/env python3
"""Replays tunings on stored runs, beside three rivals, and fits the priors that `tune` ships with.

It runs no program, but to record a trace that is missing. Exits with 3 if a target is missed.
"""

import argparse
import json
import sys
import tempfile
from math import sqrt
from pathlib import Path
from statistics import mean, median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import grid, markdown, ordinary_runs, paths, process, stored_runs, suites
from support.gcsim import Json

SHIPPED = paths.ROOT / "sim" / "machine" / "default_priors.json"
NOISY = {"time": ("minor_seconds", "major_seconds", "mutator_seconds", "paused_share"),
         "memory": ("peak_resident_bytes",), "pauses": ("max_seconds", "p99_seconds")}
GROUPS = {"OCaml, development": ("ocaml-4", "ocaml-5"), "OCaml, scored": ("scored-4", "scored-5")}


def noise_of(rounds: list[list[Json]]) -> list[dict[str, float]]:
    """Each run's figures over the mean of its column, less what that mean took up of the noise."""
    truth = stored_runs.averaged(rounds)
    widening = sqrt(len(rounds) / (len(rounds) - 1))
    return [{key: (run[section][key] / usual[section][key]) ** widening
             for section, keys in NOISY.items() for key in keys
             if usual[section].get(key) and run[section].get(key)}
            for runs in rounds for run, usual in zip(runs, truth)]


def ocaml_program(name: str, is_scored: bool) -> Json:
    if not stored_runs.trace_of(name).exists():
        stored_runs.record(suites.BY_NAME[name]())
    points = stored_runs.like_plain_runs(name)
    for point in points:
        time = point["time"]
        rest = sum(point.get("others", {}).get("cpu_seconds", {}).values())
        time["total_seconds"] = point["tree"]["cpu_seconds"] - rest
        time["mutator_seconds"] = time["total_seconds"] - time["gc_seconds"]
    order = sorted(grid.GRID, key=lambda it: it != grid.CURRENT)
    return {"name": name, "runtime": "ocaml", "is_scored": is_scored, "is_fitted": not is_scored,
            "rule_of_thumb": order.index("s=256k,o=300"),
            "points": [points[grid.GRID.index(it)] for it in order],
            "noise": [it for series in ordinary_runs.load("ocaml")
                      for it in noise_of([[run] for run in series])]}


def java_program(name: str) -> Json:
    if not stored_runs.trace_of(name).exists():
        stored_runs.record(ordinary_runs.JAVA[name]())
    rounds = ordinary_runs.load(name)
    return {"name": name, "runtime": "hotspot", "is_scored": True, "is_fitted": True,
            "points": stored_runs.averaged(rounds), "noise": noise_of(rounds),
            "rule_of_thumb": ordinary_runs.JAVA_GRID.index(("Parallel", 96, 256))}


def all_programs() -> dict[str, list[Json]]:
    groups = {label: [ocaml_program(make.__name__, suite.startswith("scored"))
                      for suite in names for make in suites.SUITES[suite]]
              for label, names in GROUPS.items()}
    groups["Java"] = [java_program(name) for name in ordinary_runs.JAVA]
    for program in (it for group in groups.values() for it in group):
        program["trace"] = str(stored_runs.trace_of(program["name"]))
    return groups


def summary(scores: list[Json]) -> list[str]:
    claims = [it for it in scores if "claim_error" in it]
    regrets = [100 * it["regret"] for it in scores]
    return [f"{mean(regrets):.1f}", f"{median(regrets):.1f}",
            *(f"{mean(it[key] for it in scores):.1%}" for key in ("broken", "false_gain")),
            f"{mean(it['runs'] for it in scores):.1f}",
            f"{100 * median(it['claim_error'] for it in claims):.1f}" if claims else "",
            f"{mean(it['in_range'] for it in claims):.0%}" if claims else ""]


def report(groups: dict[str, list[Json]], scores: list[Json]) -> bool:
    """The target is a median regret of one point."""
    rows = []
    all_met = True
    for label, programs in groups.items():
        names = {it["name"] for it in programs}
        for method in scores[0]:
            own = [it for program in scores for it in program[method] if it["program"] in names]
            rows.append([label, method, *summary(own)])
            all_met &= method != "tune" or median(it["regret"] for it in own) <= 0.01
    print(markdown.table(["Programs", "Method", "Mean regret", "Median", "Broken limits",
                          "False gains", "Runs", "Claim's error", "In its range"], rows))
    return all_met


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=90, help="tunings of each program")
    parser.add_argument("--ship", action="store_true", help="replace the shipped priors")
    parser.add_argument("--measure", action="store_true", help="replace the ordinary runs first")
    parser.add_argument("--reuse", action="store_true", help="keep the last call's estimates")
    options = parser.parse_args()
    if options.measure:
        ordinary_runs.measure()
    for kept in [] if options.reuse else stored_runs.TRACES.glob("*.estimates"):
        kept.unlink()
    groups = all_programs()
    with tempfile.TemporaryDirectory() as scratch:
        listed = Path(scratch, "programs.json")
        listed.write_text(json.dumps({"programs": sum(groups.values(), [])}))
        run = process.run([paths.BUILD / "tests" / "score_tunings", listed, str(options.draws),
                           SHIPPED if options.ship else Path(scratch, "priors.json")]).checked()
    return report(groups, json.loads(run.stdout))


if __name__ == "__main__":
    process.run_script(main)
