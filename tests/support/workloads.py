"""Debian's own OCaml programs on sizeable inputs, which also come from Debian packages."""

import shutil
import tarfile
from collections.abc import Callable
from pathlib import Path

from . import cache, process
from .workload import Workload

_C_FILES = [f"{name}.c" for name in ("major_gc", "freelist", "memory", "intern", "extern", "io",
                                     "sys", "unix", "memprof", "bigarray", "weak")]
_SOURCES = {"typing/typecore.ml", "parsing/parser.mly", *(f"runtime/{name}" for name in _C_FILES)}


def _unpack(package: Path, target: Path) -> None:
    with tarfile.open(package) as outer:
        upstream = next(member for member in outer if member.name.endswith(".orig.tar.gz"))
        with tarfile.open(fileobj=outer.extractfile(upstream), mode="r|gz") as tree:
            for member in tree:
                if member.name.partition("/")[2] in _SOURCES and (data := tree.extractfile(member)):
                    (target / Path(member.name).name).write_bytes(data.read())


def _ocaml_source(name: str) -> Path:
    packages = list(Path("/usr/src").glob("ocaml-source-*.tar"))
    if not packages:
        raise process.Failure("the package ocaml-source is missing: run scripts/setup validation")
    package = max(packages)
    key = cache.digest(*sorted(_SOURCES))
    return cache.directory(f"{package.stem}-{key}", lambda target: _unpack(package, target)) / name


def ocamlopt() -> Workload:
    command = ("ocamlopt.opt", "-w", "-a", "-I", "+compiler-libs", "-c", "typecore.ml")
    return Workload("ocamlopt", command, (_ocaml_source("typecore.ml"),),
                    ("typecore.cmi", "typecore.cmx", "typecore.o"))


def menhir() -> Workload:
    return Workload("menhir", ("menhir", "--table", "--unused-tokens", "parser.mly"),
                    (_ocaml_source("parser.mly"),), ("parser.ml", "parser.mli"))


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
    return Workload("spatch", command, (rule, *map(_ocaml_source, _C_FILES)))


ALL: dict[str, Callable[[], Workload]] = {
    make.__name__: make for make in (ocamlopt, menhir, coqc, spatch)}
