"""Debian's OCaml programs that are only scored. No model, price or range is developed on them."""

from dataclasses import replace
from pathlib import Path

from . import cache, process, workloads
from .workload import Workload
from .workloads import DEBIAN_13, ocaml_sources, on_debian_13

_TYPE_CHECKER = ("ctype", "env", "typemod", "typedecl", "typeclass", "printtyp", "parmatch")


def _packages(size: int) -> Path:
    """The first bytes of Debian's index, up to a package's end."""
    def fill(target: Path) -> None:
        available = process.run(["apt-cache", "dumpavail"]).checked().stdout
        (target / "Packages").write_bytes(available[:available.rindex(b"\n\n", 0, size) + 1])

    return cache.directory(f"debian-packages-{size}", fill) / "Packages"


def _type_checker() -> Path:
    """Most of OCaml's, as one file."""
    def fill(target: Path) -> None:
        sources = ocaml_sources(*(f"typing/{name}.ml" for name in _TYPE_CHECKER))
        (target / "typing.ml").write_bytes(b"".join(it.read_bytes() for it in sources))

    return cache.directory("type-checker", fill) / "typing.ml"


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


def ocp_indent() -> Workload:
    return Workload("ocp_indent", ("ocp-indent", *["typing.ml"] * 8), (_type_checker(),))


def cppo() -> Workload:
    return Workload("cppo", ("cppo", "-n", *["typing.ml"] * 4), (_type_checker(),))


def why3() -> Workload:
    """Writes the proof obligations of two theories."""
    theories = (f"/usr/share/why3/stdlib/{name}.mlw" for name in ("list", "array"))
    return Workload("why3", ("why3", "prove", "-D", "z3_471", "-o", ".", *theories))


def camlp5() -> Workload:
    return Workload("camlp5", ("camlp5o.opt", "typing.ml"), (_type_checker(),))


def frama_c() -> Workload:
    """Checks and prints part of its own C library."""
    sources = (f"/usr/share/frama-c/libc/{name}.c" for name in ("string", "stdlib", "stdio"))
    return Workload("frama_c", ("frama-c", *sources, "-print", "-print-libc"),
                    overrules_settings=True)


def dose_5() -> Workload:
    return on_debian_13(dose())


def coinst_5() -> Workload:
    return on_debian_13(coinst())


def hevea_5() -> Workload:
    return _in_a_new_folder(on_debian_13(_hevea(DEBIAN_13)))


def elpi_5() -> Workload:
    return on_debian_13(elpi())


def ocp_indent_5() -> Workload:
    return on_debian_13(ocp_indent())


def cppo_5() -> Workload:
    return on_debian_13(cppo())
