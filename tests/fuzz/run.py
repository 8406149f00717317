#!/usr/bin/env python3
"""Builds the fuzzers under ASan and UBSan, and runs each. Exits with 3 if one finds a fault."""

import argparse
import os
import re
import struct
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, markdown, paths, process

BUILD = paths.BUILD / "fuzz"
TARGETS = ["trace", "import", "measurement", "settings"]


def first_records(trace: Path) -> bytes:
    """The chunk after the header. See docs/trace-format.md."""
    data = trace.read_bytes()
    start = 12 + 8 + struct.unpack_from("<I", data, 12)[0] + 8
    frame = data[start + 8:start + 8 + struct.unpack_from("<I", data, start)[0]]
    return process.run(["zstd", "-d"], stdin=frame).checked().stdout


def seeds() -> dict[str, list[bytes]]:
    texts = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("seeds/*.txt"))]
    chunks = []
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        text, trace = Path(scratch, "seed.txt"), Path(scratch, "seed.bin")
        for seed in texts:
            text.write_bytes(seed)
            gcsim.run("import", text, "-o", trace).checked()
            chunks.append(first_records(trace))
        gcsim.synth("table", trace, "--allocate", "128KiB", "--live", "4KiB")
        chunks.append(first_records(trace))
    files = [*paths.FIXTURES.glob("*.json")]
    if samples := os.environ.get("GCSIM_SAMPLES"):
        files += [path for path in Path(samples).rglob("*") if path.is_file()]
    return {
        "trace": [bytes([reader]) + chunk for chunk in chunks for reader in range(16)],
        "import": texts,
        "measurement": [path.read_bytes()[:12_000] for path in files],
        "settings": [b"ocaml-4.13\na=1,minor-heap=2MiB\no=40%,80..300:5", b"ocaml-5.3\n\n20ms",
                     b"genms\nbarrier=card\nheap=1.5x..6x", b"hotspot-serial\nXmx=1g\nXmn=8m..64m",
                     b"10,gc_share=4", b"3/8"],
    }


def fuzz(name: str, inputs: list[bytes], seconds: int) -> tuple[list[str], bool]:
    corpus = BUILD / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(inputs):
        (corpus / f"seed-{number}").write_bytes(seed)
    with tempfile.TemporaryDirectory(prefix="gcsim-", dir="/dev/shm") as scratch:
        run = process.run([BUILD / "tests" / "fuzz" / f"fuzz_{name}", corpus, "-timeout=20",
                           f"-max_total_time={seconds}", "-print_final_stats=1",
                           "-rss_limit_mb=4096", "-entropic=0",
                           f"-artifact_prefix={BUILD}/{name}-"],
                          env={"TMPDIR": scratch})
    (BUILD / f"{name}.log").write_text(run.stderr)
    executed = re.findall(r"number_of_executed_units: (\d+)", run.stderr)
    edges = re.findall(r"cov: (\d+)", run.stderr)
    return [name, f"{run.wall_seconds:.0f}", "".join(executed[-1:]), "".join(edges[-1:]),
            "none" if run.status == 0 else f"see {BUILD / name}.log"], run.status == 0


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--seconds", type=int, default=600, help="for each fuzzer")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="fuzzers at a time")
    options = parser.parse_args()

    process.run([paths.ROOT / "scripts" / "setup", "fuzz"]).checked()
    process.run(["cmake", "-S", paths.ROOT, "-B", BUILD, "-G", "Ninja", "-DGCSIM_SANITIZE=ON",
                 "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_BUILD_TYPE=None",
                 "-DCMAKE_CXX_FLAGS=-O1 -gline-tables-only"]).checked()
    process.run(["cmake", "--build", BUILD, "--parallel", str(options.jobs), "--target",
                 *(f"fuzz_{name}" for name in options.targets)]).checked()
    inputs = seeds()
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(lambda name: fuzz(name, inputs[name], options.seconds),
                             options.targets))
    print(markdown.table(["Fuzzer", "Seconds", "Inputs", "Edges", "Faults"],
                         [row for row, _ in runs]), end="")
    return all(clean for _, clean in runs)


if __name__ == "__main__":
    process.run_script(main)
