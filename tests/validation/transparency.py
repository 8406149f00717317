#!/usr/bin/env python3
"""Runs programs plainly and recorded, and lists those that differ. Exits with 3 for a new one.

They are Debian's OCaml and Java programs, and the tests of OCaml's own suite that touch the
collector.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import cache, debian_programs, gcsim, process, workloads
from support.workload import Workload

TOUCHES_COLLECTOR = re.compile(r"\b(Gc|Weak|Ephemeron|Lazy)\.")
# Tests of the toplevel, of bytecode alone and of the compiler's messages.
NOT_NATIVE = re.compile(r"\*+ (expect|toplevel|setup-)|files =|script =")
KNOWN = {"statmemprof/custom": "it prints the share of blocks that Memprof saw promoted, and the "
                               "recorder's tiny minor heap promotes a few more"}


def built(test: Path) -> Workload | None:
    """As the test's header asks, if it is a plain native program."""
    text = test.read_text(errors="replace")
    header = re.search(r"\(\* TEST.*?\*\)", text, re.S)
    if not header or not TOUCHES_COLLECTOR.search(text) or NOT_NATIVE.search(header[0]):
        return None
    options = dict(re.findall(r'^\s*(\w+) *\+?= *"(.*?)"', header[0], re.M))
    modules = options.get("modules", "").split()
    libraries = ["-I", "+threads", "unix.cmxa", "threads.cmxa"] if "systhreads" in header[0] else []

    def fill(target: Path) -> None:
        for name in (*modules, test.name):
            shutil.copy(test.with_name(name), target)
        process.run(["ocamlopt.opt", "-w", "-a", *options.get("flags", "").split(),
                     *(libraries or ["unix.cmxa"]), *modules, test.name, "-o", "test"], target)

    name = f"{test.parent.name}/{test.stem}"
    program = cache.directory(f"ocaml-suite/{name}", fill) / "test"
    if not program.exists():
        return None
    return Workload(name, (str(program),), env={"OCAMLRUNPARAM": options.get("ocamlrunparam", "")})


def ocaml_suite() -> Iterator[Workload]:
    with ThreadPoolExecutor() as pool:
        yield from filter(None, pool.map(built, workloads.ocaml_sources("testsuite/tests/**/*.ml")))


def difference(workload: Workload) -> str:
    limit = ("timeout", "300")
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        trace = Path(scratch, "trace.bin")
        plain, recorded = workload.run(limit), workload.run([*limit, *gcsim.recorder(trace)])
        if not trace.exists():
            return f"not recorded: {recorded.run.stderr.strip()[-200:]}"
    differences = recorded.differences(plain)
    if differences and workload.run(limit).differences(plain) == differences:
        return ""  # two plain runs differ in the same way
    return ", ".join(differences)


def main() -> bool:
    suites = {"suite": ocaml_suite, "ocaml": debian_programs.ocaml, "java": debian_programs.java}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=list(suites))
    same = True
    for name in parser.parse_args().only or suites:
        programs = list(suites[name]())
        with ThreadPoolExecutor(2) as pool:
            found = {it.name: what for it, what in zip(programs, pool.map(difference, programs))}
        print(f"{name}: {sum(not it for it in found.values())} of {len(found)} are the same")
        for program in filter(found.get, found):
            print(f"  {program}: {found[program]}. Cause: {KNOWN.get(program, 'unknown')}")
            same &= program in KNOWN
    return same


if __name__ == "__main__":
    process.run_script(main)
