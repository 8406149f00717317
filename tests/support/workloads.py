"""Debian's own OCaml programs on sizeable inputs, which also come from Debian packages."""

import shutil
import tarfile
from collections.abc import Callable
from pathlib import Path

from . import cache, process
from .workload import Workload

_C_FILES = [f"{name}.c" for name in ("major_gc", "freelist", "memory", "intern", "extern", "io",
                                     "sys", "unix", "memprof", "bigarray", "weak")]
_COMPILER_FOLDERS = ("typing", "asmcomp", "lambda", "parsing", "bytecomp")
_FOLDERS = (*_COMPILER_FOLDERS, "runtime")
# Interfaces whose comments ocamldoc rejects.
_MALFORMED_COMMENTS = ("ident", "patterns", "typecore", "typedecl_separability", "typedtree",
                       "types")


def _unpack(package: Path, target: Path) -> None:
    with tarfile.open(package) as outer:
        upstream = next(member for member in outer if member.name.endswith(".orig.tar.gz"))
        with tarfile.open(fileobj=outer.extractfile(upstream), mode="r|gz") as tree:
            for member in tree:
                folder, _, name = member.name.partition("/")[2].rpartition("/")
                if folder in _FOLDERS and member.isfile() and (data := tree.extractfile(member)):
                    (target / folder).mkdir(exist_ok=True)
                    (target / folder / name).write_bytes(data.read())


def _ocaml_sources(*patterns: str) -> tuple[Path, ...]:
    packages = list(Path("/usr/src").glob("ocaml-source-*.tar"))
    if not packages:
        raise process.Failure("the package ocaml-source is missing: run scripts/setup validation")
    package = max(packages)
    key = cache.digest(*_FOLDERS)
    tree = cache.directory(f"{package.stem}-{key}", lambda target: _unpack(package, target))
    return tuple(source for pattern in patterns for source in sorted(tree.glob(pattern)))


def ocamlopt() -> Workload:
    command = ("ocamlopt.opt", "-w", "-a", "-I", "+compiler-libs", "-c", "typecore.ml")
    return Workload("ocamlopt", command, _ocaml_sources("typing/typecore.ml"),
                    ("typecore.cmi", "typecore.cmx", "typecore.o"))


def menhir() -> Workload:
    return Workload("menhir", ("menhir", "--table", "--unused-tokens", "parser.mly"),
                    _ocaml_sources("parsing/parser.mly"), ("parser.ml", "parser.mli"))


def coqc() -> Workload:
    if shutil.which("coqc") is None:
        raise process.Failure("coqc is missing: run scripts/setup validation")
    library = Path(process.run(["coqc", "-where"]).checked().stdout.decode().strip())
    return Workload("coqc", ("coqc", "List.v"), (library / "theories" / "Lists" / "List.v",),
                    ("List.vo", "List.glob"))


def spatch() -> Workload:
    rule = Path(__file__).with_name("null_test.cocci")
    # Without --patch, the printed differences name temporary files.
    command = ("spatch", "--very-quiet", "--patch", ".", "--sp-file", rule.name, *_C_FILES)
    sources = _ocaml_sources(*(f"runtime/{name}" for name in _C_FILES))
    return Workload("spatch", command, (rule, *sources))


def ocamldep() -> Workload:
    sources = _ocaml_sources(*(f"{folder}/*.ml" for folder in _COMPILER_FOLDERS))
    return Workload("ocamldep", ("ocamldep.opt", *(source.name for source in sources)), sources)


def coqchk() -> Workload:
    return Workload("coqchk", ("coqchk", "-silent", "-norec", "Coq.Lists.List",
                               "-norec", "Coq.FSets.FMapFacts"))


def ocamldoc() -> Workload:
    sources = tuple(source for source in _ocaml_sources("parsing/*.mli", "typing/*.mli")
                    if source.stem not in _MALFORMED_COMMENTS)
    command = ("ocamldoc.opt", "-html", "-hide-warnings", "-I", "+compiler-libs",
               *(source.name for source in sources))
    return Workload("ocamldoc", command, sources, ("index.html", "index_values.html"))


ALL: dict[str, Callable[[], Workload]] = {
    make.__name__: make for make in (ocamlopt, menhir, coqc, spatch)}

# No cost is fitted on these and no model is tuned to them, so they show how well both generalise.
HELD_OUT: dict[str, Callable[[], Workload]] = {
    make.__name__: make for make in (ocamldep, coqchk, ocamldoc)}

BY_NAME = ALL | HELD_OUT
