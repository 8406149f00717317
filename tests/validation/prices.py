#!/usr/bin/env python3
"""Fits OCaml's shipped prices to the stored runs of the development programs, and to the kernels.

The profile, the stored runs and the traces must all be of one machine. On another, start from a
profile of `gcsim calibrate`, after `times.py --measure`.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import cache, gcsim, paths, process, programs, stored_runs, suites
from support.gcsim import Json
from support.workload import Workload

SHIPPED = paths.ROOT / "sim" / "machine" / "default_profile.json"
KERNELS = paths.ROOT / "runtimes" / "ocaml" / "kernels.ml"
TOOLCHAINS = {"ocaml-4": programs.system, "ocaml-5": programs.ocaml5}
PRICE_DOUBT = 0.7


def kernels(toolchain: programs.Toolchain) -> list[Workload]:
    def fill(target: Path) -> None:
        shutil.copy(KERNELS, target)
        process.run([*toolchain.compiler, *toolchain.flags, KERNELS.name, "-o", "kernels"], target,
                    toolchain.env).checked()

    program = cache.directory(f"{toolchain.runtime}/kernels-{cache.digest(KERNELS)}",
                              fill) / "kernels"
    return [Workload(f"{name}-{toolchain.runtime}", (str(program), name))
            for name in process.run([program]).checked().stdout.decode().split()]


def runs_of_kernel(kernel: Workload) -> list[Json]:
    path = stored_runs.trace_of(kernel.name).with_suffix(".json")
    if not path.exists():
        path.write_text(json.dumps(stored_runs.measured_rounds(kernel)))
    return stored_runs.averaged(json.loads(path.read_text()))


def experiments(family: str, scratch: Path) -> list[str | Path]:
    words: list[str | Path] = []
    for kind, workloads in (("program", [make() for make in suites.SUITES[family]]),
                            ("kernel", kernels(TOOLCHAINS[family]()))):
        for it in workloads:
            if not stored_runs.trace_of(it.name).exists():
                stored_runs.record(it)
            points = (runs_of_kernel(it) if kind == "kernel"
                      else stored_runs.like_plain_runs(it.name))
            words += [kind, stored_runs.trace_of(it.name),
                      stored_runs.write_measurement(scratch / f"{it.name}.json", points)]
    return words


def without_zeros(prices: Json) -> Json:
    pruned = {key: without_zeros(it) if isinstance(it, dict) else it for key, it in prices.items()}
    return {key: it for key, it in pruned.items() if it}


def as_shipped(profile: Json) -> Json:
    """The caches are those of whoever uses it, and no price was fitted on their machine."""
    for costs in profile["costs"].values():
        del costs["calibrated"]
    return without_zeros({**profile, "machine": "", "geometry": {}})


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--from", dest="start", type=Path, default=SHIPPED, help="the prior")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        words = [word for family in TOOLCHAINS for word in experiments(family, Path(scratch))]
        fitted = Path(scratch, "profile.json")
        fit = process.run([paths.BUILD / "tests" / "fit_prices", options.start, fitted,
                           str(PRICE_DOUBT), *words]).checked()
        options.output.write_text(json.dumps(as_shipped(gcsim.load(fitted)), indent=2) + "\n")
    print(fit.stdout.decode(), end="")
    return True


if __name__ == "__main__":
    process.run_script(main)
