#!/usr/bin/env python3
"""Times the replay of a synthetic GarCoSim trace. Exits with 3 under 20 million events a second."""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, process

OBJECTS, TABLES = 2_000_000, 2000
MODELS = ["marksweep", "semispace", "genimmix", "hotspot-serial"]


def lines() -> Iterator[str]:
    """Only events that change the graph: import drops reads, which would flatter the rate."""
    rng = random.Random(1)
    for table in range(1, TABLES + 1):
        yield from (f"a T1 O{table} S144 N16\n", f"+ T1 O{table}\n")
    for name in range(TABLES + 1, OBJECTS):
        yield from (f"a T1 O{name} S{8 * rng.randrange(3, 12)} N2\n", f"+ T1 O{name}\n")
        if name % 3 == 0:
            yield f"w T1 P{rng.randint(1, TABLES)} #{rng.randrange(16)} O{name}\n"
        if name > TABLES + 8:
            yield from (f"w T1 P{name - 8} #0 O{rng.randint(1, TABLES)}\n", f"- T1 O{name - 8}\n")


def main() -> bool:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        text, trace = Path(scratch, "events.txt"), Path(scratch, "events.bin")
        with text.open("w") as file:
            events = sum(file.write(line) > 0 for line in lines())
        gcsim.run("import", text, "-o", trace).checked()
        replay = ("replay", trace, "--no-cache", "--set", "heap=16MiB", "--model")
        rates = {model: events / min(gcsim.run(*replay, model).checked().wall_seconds
                                     for _ in range(3)) for model in MODELS}
    print(markdown.table(["Model", "Million events a second"],
                         [[model, f"{rate / 1e6:.0f}"] for model, rate in rates.items()]), end="")
    return min(rates.values()) >= 20e6


if __name__ == "__main__":
    process.run_script(main)
