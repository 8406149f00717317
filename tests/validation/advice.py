#!/usr/bin/env python3
"""Scores what `gcsim tune` advises, pasted into plain runs. Exits with 3 if a target is missed.

Nothing else should run on the machine while this measures.
"""

import argparse
import dataclasses
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, grid, java, markdown, plain_runs, process, scored_workloads
from support.pasting import pasted
from support.workload import Workload

LIMITS = (1.1, 3)  # times today's memory
MOST_RUNS = 7
CURRENT, RULE_OF_THUMB = "current", "o=300"


def ocaml_grid(workload: Workload) -> dict[str, Workload]:
    return {RULE_OF_THUMB if setting == "s=256k,o=300" else setting:
            workload.with_env(OCAMLRUNPARAM=setting) for setting in grid.GRID}


def serial_grid(workload: Workload) -> dict[str, Workload]:
    lines = [f"-J-Xmn{young}m -J-Xms{young + old}m" for young in (16, 48, 128, 256)
             for old in (32, 256)]
    return {line: pasted(workload, {"flags": line}) for line in lines}


PROGRAMS: dict[str, tuple[Callable[[], Workload], Callable[[Workload], dict[str, Workload]]]] = {
    "dose": (scored_workloads.dose, ocaml_grid),
    "camlp5": (scored_workloads.camlp5, ocaml_grid),
    "coinst_5": (scored_workloads.coinst_5, ocaml_grid),
    "javadoc": (java.javadoc, serial_grid),
}


@dataclasses.dataclass(frozen=True)
class Score:
    cells: list[str]
    claim_error: float | None  # if there is a line
    met: bool


def tune(workload: Workload, limit: float) -> tuple[gcsim.Json, float]:
    with tempfile.NamedTemporaryFile() as file:
        # The rivals, too, need fit only this input.
        tuner = gcsim.tuner(Path(file.name), "--same-input", "--max-memory", f"{limit:.0f}")
        run = workload.run(tuner).run.checked()
        return gcsim.load(Path(file.name)), run.wall_seconds


def score(name: str, rounds: int) -> list[Score]:
    print(f"tuning {name}", file=sys.stderr)
    make, rivals = PROGRAMS[name]
    workload = make()
    if workload.usual_status != 0:
        workload = dataclasses.replace(
            workload, usual_status=0, command=("sh", "-c", '"$@" || true', "sh", *workload.command))
    variants = {CURRENT: workload, **rivals(workload)}
    # One run of each is what a search by real runs alone can afford in the same time.
    survey = plain_runs.interleave(variants, 1)
    limits = {factor: factor * survey.peak_bytes(CURRENT) for factor in LIMITS}
    fits = {factor: [it for it in variants if survey.peak_bytes(it) <= limit]
            for factor, limit in limits.items()}
    # The machine's speed drifts, so plain runs stand on either side.
    walls = [workload.run().run.wall_seconds]
    answers = {}
    for factor, limit in limits.items():
        answers[factor] = tune(workload, limit)
        walls.append(workload.run().run.wall_seconds)
    plain = plain_runs.interleave(
        {**{it: variants[it] for it in fits[max(LIMITS)]},
         **{str(factor): pasted(workload, answer["advice"])
            for factor, (answer, _) in answers.items() if not answer["advice"]["keep_current"]}},
        rounds)
    plain_seconds = median(walls)

    def gain(variant: str) -> float:
        return -plain.change(variant, CURRENT)

    scores = []
    for factor, (answer, seconds) in answers.items():
        advice = answer["advice"]
        advised = CURRENT if advice["keep_current"] else str(factor)
        claimed = advice["gain"]["seconds"] / answer["current"]["time"]["total_seconds"]
        best = max(fits[factor], key=gain)
        by_runs = min(fits[factor], key=lambda it: survey.seconds[it][0])
        noise = plain.noise(advised, best)
        thumb = gain(RULE_OF_THUMB) if RULE_OF_THUMB in fits[factor] else None
        memory = max(plain.resident[advised]) / limits[factor]
        met = (gain(best) - gain(advised) <= 0.03 and memory <= 1
               and (thumb is None or thumb - gain(advised) <= plain.noise(advised, RULE_OF_THUMB))
               and seconds <= MOST_RUNS * plain_seconds)
        scores.append(Score(
            [name, f"{factor}×", advice.get("environment", advice.get("flags", "none")),
             *(f"{it:.1%}" for it in (claimed, gain(advised), gain(best), gain(by_runs))),
             "" if thumb is None else f"{thumb:.1%}", f"{noise:.1%}", f"{memory:.0%}",
             f"{seconds / plain_seconds:.0f}", markdown.verdict(met)],
            None if advised == CURRENT else abs(claimed - gain(advised)), met))
    return scores


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=list(PROGRAMS))
    parser.add_argument("--rounds", type=int, default=6, help="of plain runs")
    options = parser.parse_args()
    scores = [it for name in options.only or PROGRAMS for it in score(name, options.rounds)]
    print(markdown.table(["Program", "Limit", "Advice", "Claimed", "Pasted", "Grid's best",
                          "Real runs alone", RULE_OF_THUMB, "Noise", "Of the limit", "Plain runs",
                          "Targets"], [it.cells for it in scores]))
    error = median(it.claim_error for it in scores if it.claim_error is not None)
    print(f"The claimed gain's median error is {error:.1%}: {markdown.verdict(error <= 0.015)}")
    return error <= 0.015 and all(it.met for it in scores)


if __name__ == "__main__":
    process.run_script(main)
