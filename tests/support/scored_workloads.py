"""Debian's OCaml programs that are only scored. No model, price or range is developed on them."""

import re
from dataclasses import replace
from pathlib import Path

from . import cache, process, workloads
from .workload import Workload
from .workloads import DEBIAN_13, ocaml_sources, on_debian_13, type_checker


def _packages(size: int) -> Path:
    """The first bytes of Debian's index, up to a package's end."""
    def fill(target: Path) -> None:
        available = process.run(["apt-cache", "dumpavail"]).checked().stdout
        (target / "Packages").write_bytes(available[:available.rindex(b"\n\n", 0, size) + 1])

    return cache.directory(f"debian-packages-{size}", fill) / "Packages"


def dose() -> Workload:
    """Checks whether packages can be installed."""
    return Workload("dose", ("dose-distcheck", "deb://Packages"), (_packages(9_000_000),),
                    usual_status=1)


def coinst() -> Workload:
    """Finds which packages conflict."""
    return Workload("coinst", ("coinst", "-o", "graph.dot", "Packages"), (_packages(25_000_000),))


def _hevea(root: Path) -> Workload:
    """Turns the compiler's documentation from LaTeX into HTML."""
    def fill(target: Path) -> None:
        manual = workloads.ocamldoc()
        process.run(["ocamldoc.opt", "-latex", "-hide-warnings", "-I", "+compiler-libs", "-o",
                     "manual.tex", *manual.inputs], target).checked()

    return Workload("hevea", ("hevea", "-I", str(root / "usr/share/hevea"), "-s",
                              "../manual.tex"),
                    (cache.directory("compiler-manual", fill) / "manual.tex",))


def _in_a_new_folder(workload: Workload) -> Workload:
    """For a program that reads what an earlier run left."""
    script = 'mkdir $$ && cd $$ && exec "$@"'
    return replace(workload, command=("sh", "-c", script, "sh", *workload.command))


def hevea() -> Workload:
    return _in_a_new_folder(_hevea(Path("/")))


def elpi() -> Workload:
    source = Path(__file__).with_name("queens.elpi")
    return Workload("elpi", ("elpi", "-test", source.name), (source,))


def why3() -> Workload:
    """Writes the proof obligations of two theories."""
    theories = (f"/usr/share/why3/stdlib/{name}.mlw" for name in ("list", "array"))
    return Workload("why3", ("why3", "prove", "-D", "z3_471", "-o", ".", *theories))


def camlp5() -> Workload:
    return Workload("camlp5", ("camlp5o.opt", "typing.ml"), (type_checker(),))


def frama_c() -> Workload:
    """Checks and prints part of its own C library."""
    sources = (f"/usr/share/frama-c/libc/{name}.c" for name in ("string", "stdlib", "stdio"))
    return Workload("frama_c", ("frama-c", *sources, "-print", "-print-libc"),
                    overrules_settings=True)


def _accepted_by(*command: str) -> Path:
    """As one file, those of the compiler's sources that are in a syntax that it knows."""
    def fill(target: Path) -> None:
        sources = ocaml_sources("typing/*.ml", "asmcomp/*.ml", "lambda/*.ml", "bytecomp/*.ml")
        (target / "all.ml").write_bytes(b"".join(
            it.read_bytes() for it in sources if process.run([*command, it]).status == 0))

    return cache.directory(f"accepted-by-{command[0]}", fill) / "all.ml"


def camlp4() -> Workload:
    command = ("camlp4o.opt", "-printer", "o")
    return Workload("camlp4", (*command, "all.ml"), (_accepted_by(*command),))


def ben() -> Workload:
    """Searches Debian's index."""
    return Workload("ben", ("ben", "query", ".depends ~ /libc6/", "Packages"),
                    (_packages(25_000_000),))


def ocamlweb() -> Workload:
    """Typesets source code, with an index."""
    return Workload("ocamlweb", ("ocamlweb", "-q", "all.ml"), (_accepted_by("ocamlweb"),))


def bib2bib() -> Workload:
    """Sorts a bibliography, which is made of Debian's index."""
    def fill(target: Path) -> None:
        entries = []
        for number, package in enumerate(_packages(25_000_000).read_text().split("\n\n")):
            fields = re.findall(r"^(\w+): ([\w .,+-]+)$", package, re.MULTILINE | re.ASCII)
            lines = "".join(f",\n  {name} = {{{value}}}" for name, value in fields)
            entries.append(f"@misc{{p{number}{lines}\n}}\n")
        (target / "packages.bib").write_text("".join(entries))

    return Workload("bib2bib", ("bib2bib", "-q", "-s", "version", "packages.bib"),
                    (cache.directory("bibliography", fill) / "packages.bib",))


def dose_5() -> Workload:
    return on_debian_13(dose())


def coinst_5() -> Workload:
    return on_debian_13(coinst())


def hevea_5() -> Workload:
    return _in_a_new_folder(on_debian_13(_hevea(DEBIAN_13)))


def elpi_5() -> Workload:
    return on_debian_13(elpi())


def ben_5() -> Workload:
    return on_debian_13(ben())


def ocamlweb_5() -> Workload:
    return on_debian_13(ocamlweb())


def bib2bib_5() -> Workload:
    return on_debian_13(bib2bib())


def ocamlformat_5() -> Workload:
    sources = ocaml_sources("typing/ctype.ml")
    command = ("ocamlformat", "--enable-outside-detected-project", "--no-comment-check", "ctype.ml")
    return on_debian_13(Workload("ocamlformat", command, sources))
