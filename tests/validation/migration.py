#!/usr/bin/env python3
"""Predicts OCaml 5.3 from traces of 4.13, for programs built from one source on both.

Exits with 3 if a target is missed.
"""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import cache, gcsim, markdown, paths, process, programs, truth, workloads
from support.accuracy import QUANTITIES, Pair
from support.programs import Toolchain
from support.workload import Workload

SETTINGS = ("s=256k,o=120", "s=256k,o=40", "s=32k,o=80", "s=1M,o=200")
LIMITS = {"peak_heap_bytes": 0.15, "major_collections": 0.20}

LEXER_MODULES = ("cset", "syntax", "parser", "lexer", "table", "lexgen", "compact", "common",
                 "output", "outputbis", "main")


def keyword_lexer(target: Path) -> None:
    """With a rule for each of many of the type checker's identifiers."""
    source, = workloads.ocaml_sources("typing/typecore.ml")
    words = sorted({it for it in source.read_text().split() if it.isidentifier()})[:1200]
    rules = "".join(f'| "{word}" ([\'0\'-\'9\']* as n) {{ n }}\n' for word in words)
    (target / "words.mll").write_text(f"rule token = parse\n{rules}")


def ocamllex(toolchain: Toolchain) -> Workload:
    def build(target: Path) -> None:
        for source in workloads.ocaml_sources("lex/*.ml*"):
            shutil.copy(source, target)
        for generator in (["ocamlyacc", "parser.mly"], ["ocamllex", "lexer.mll"]):
            process.run(generator, target, toolchain.env).checked()
        files = [name for module in LEXER_MODULES for name in (f"{module}.mli", f"{module}.ml")
                 if (target / name).exists()]
        process.run(["ocamlopt.opt", *toolchain.flags, "-w", "-a", *files, "-o", "lex"], target,
                    toolchain.env).checked()

    program = cache.directory(f"{toolchain.runtime}/ocamllex", build) / "lex"
    return Workload("ocamllex", (str(program), "-ml", "words.mll"),
                    (cache.directory("keyword-lexer", keyword_lexer) / "words.mll",))


def word_index(toolchain: Toolchain) -> Workload:
    return toolchain.program("word_index", *map(str, workloads.ocaml_sources("*/*.ml", "*/*.c")))


def compare(make: Callable[[Toolchain], Workload]) -> list[tuple[list[str], bool]]:
    old, new = make(programs.system()), make(programs.ocaml5())
    trace = paths.BUILD / "validation" / f"{old.name}.bin"
    trace.parent.mkdir(parents=True, exist_ok=True)
    old.run(gcsim.recorder(trace)).run.checked()
    rows = []
    for setting in SETTINGS:
        predicted = gcsim.document("replay", trace, "--model", "ocaml-5.3", "--set", setting,
                                   "--no-cache")["counts"]
        real = truth.measure(new, setting)
        pairs = [Pair(quantity, predicted[quantity], real[quantity]) for quantity in LIMITS]
        cells = [f"{it.predicted:,} / {it.real:,} ({it.error:+.1%})" for it in pairs]
        rows.append(([old.name, setting, *cells],
                     all(abs(it.error) <= LIMITS[it.quantity] for it in pairs)))
    return rows


def main() -> bool:
    rows = compare(ocamllex) + compare(word_index)
    print("Predicted from the 4.13 trace / real on 5.3.\n")
    titles = [f"{QUANTITIES[quantity]}, within {limit:.0%}" for quantity, limit in LIMITS.items()]
    print(markdown.table(["Program", "Setting", *titles, ""],
                         [[*cells, markdown.verdict(met)] for cells, met in rows]))
    return all(met for _, met in rows)


if __name__ == "__main__":
    process.run_script(main)
