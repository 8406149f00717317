"""Programs with several domains, and how near a prediction must come to their real runs."""

from pathlib import Path
from statistics import median

from . import gcsim
from . import programs as ocaml
from .workload import Workload

# Of the median. The peak heap may also lie anywhere within the runs' own range.
LIMITS = {"minor_collections": 0.10, "promoted_bytes": 0.10, "peak_heap_bytes": 0.15}


def programs(full_size: bool = True) -> list[Workload]:
    """With two, three and four domains. The last needs Domainslib, and so OCaml 5.4."""
    wanted = [(ocaml.conda("5.3"), "pipeline", 1200), (ocaml.conda("5.3"), "shards", 200_000),
              (ocaml.debian("5.4"), "word_counts", 240)]
    return [toolchain.program(name, str(size if full_size else size // 15))
            for toolchain, name, size in wanted if toolchain]


def real_runs(program: Workload, setting: str, runs: int, folder: Path) -> list[gcsim.Json]:
    """Not by v=0x400, which on OCaml 5.4 leaves out the domains that have ended."""
    results = []
    for _ in range(runs):
        program.run(gcsim.measurer(folder / "run.json"), {"OCAMLRUNPARAM": setting}).run.checked()
        results.append(gcsim.load(folder / "run.json"))
    return results


def misses(predicted: gcsim.Json, real: list[gcsim.Json]) -> list[str]:
    found = []
    for key, limit in LIMITS.items():
        value, values = predicted["counts"][key], [it["counts"][key] for it in real]
        in_range = key == "peak_heap_bytes" and min(values) <= value <= max(values)
        if not in_range and abs(value / median(values) - 1) > limit:
            found.append(f"{key}: {value} against {sorted(values)}")
    return found
