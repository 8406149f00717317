"""Programs that are built from one source on OCaml 4 and 5."""

import re
import shutil
from pathlib import Path

from . import cache, process, workloads
from .programs import Toolchain
from .workload import Workload

LEXER_MODULES = ("cset", "syntax", "parser", "lexer", "table", "lexgen", "compact", "common",
                 "output", "outputbis", "main")


def keyword_lexer(target: Path) -> None:
    """With a rule for each of many of the type checker's identifiers."""
    source, = workloads.ocaml_sources("typing/typecore.ml")
    words = sorted({it for it in source.read_text().split() if it.isidentifier()})[:1200]
    rules = "".join(f'| "{word}" ([\'0\'-\'9\']* as n) {{ n }}\n' for word in words)
    (target / "words.mll").write_text(f"rule token = parse\n{rules}")


def ocamllex(toolchain: Toolchain, edits: tuple[tuple[str, str, str], ...] = ()) -> Workload:
    """Each edit is a file, a pattern and its replacement."""
    def build(target: Path) -> None:
        for source in workloads.ocaml_sources("lex/*.ml*"):
            shutil.copy(source, target)
        for file, pattern, replacement in edits:
            (target / file).write_text(re.sub(pattern, replacement, (target / file).read_text()))
        for generator in (["ocamlyacc", "parser.mly"], ["ocamllex", "lexer.mll"]):
            process.run(generator, target, toolchain.env).checked()
        files = [name for module in LEXER_MODULES for name in (f"{module}.mli", f"{module}.ml")
                 if (target / name).exists()]
        process.run(["ocamlopt.opt", *toolchain.flags, "-g", "-w", "-a", *files, "-o", "lex"],
                    target, toolchain.env).checked()

    program = cache.directory(f"{toolchain.runtime}/ocamllex-{cache.digest(repr(edits))}",
                              build) / "lex"
    return Workload("ocamllex", (str(program), "-ml", "words.mll"),
                    (cache.directory("keyword-lexer", keyword_lexer) / "words.mll",), ("words.ml",))


def word_index(toolchain: Toolchain) -> Workload:
    return toolchain.program("word_index", *map(str, workloads.ocaml_sources("*/*.ml", "*/*.c")))
