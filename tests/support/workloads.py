"""The development programs: Debian's own, on sizeable inputs from Debian's packages."""

import dataclasses
import shutil
import tarfile
from pathlib import Path

from . import cache, paths, process, programs
from .workload import Workload

_C_FILES = [f"{name}.c" for name in ("major_gc", "freelist", "memory", "intern", "extern", "io",
                                     "sys", "unix", "memprof", "bigarray", "weak")]
_COMPILER_FOLDERS = ("typing", "asmcomp", "lambda", "parsing", "bytecomp")
_TYPE_CHECKER = ("ctype", "env", "typemod", "typedecl", "typeclass", "printtyp", "parmatch")
_FOLDERS = (*_COMPILER_FOLDERS, "runtime", "lex", "testsuite")
DEBIAN_13 = paths.BUILD / "debian-13"
_LIBRARIES_13 = DEBIAN_13 / "usr/lib/x86_64-linux-gnu"
# Interfaces whose comments ocamldoc rejects.
_MALFORMED_COMMENTS = ("ident", "patterns", "typecore", "typedecl_separability", "typedtree",
                       "types")


def _unpack(package: Path, target: Path) -> None:
    with tarfile.open(package) as outer:
        upstream = next(member for member in outer if ".orig.tar." in member.name)
        with tarfile.open(fileobj=outer.extractfile(upstream), mode="r|*") as tree:
            for member in tree:
                folder, _, name = member.name.partition("/")[2].rpartition("/")
                wanted = folder in _FOLDERS or folder.startswith("testsuite/")
                if wanted and member.isfile() and (data := tree.extractfile(member)):
                    (target / folder).mkdir(parents=True, exist_ok=True)
                    (target / folder / name).write_bytes(data.read())


def ocaml_sources(*patterns: str, root: Path = Path("/")) -> tuple[Path, ...]:
    packages = list((root / "usr/src").glob("ocaml-source-*.tar"))
    if not packages:
        raise process.Failure(f"{root} lacks the package ocaml-source: docs/accuracy.md names the "
                              "script that sets up each suite")
    package = max(packages)
    key = cache.digest(*_FOLDERS)
    tree = cache.directory(f"{package.stem}-{key}", lambda target: _unpack(package, target))
    return tuple(source for pattern in patterns for source in sorted(tree.glob(pattern)))


def type_checker() -> Path:
    """Most of OCaml's, as one file."""
    def fill(target: Path) -> None:
        sources = ocaml_sources(*(f"typing/{name}.ml" for name in _TYPE_CHECKER))
        (target / "typing.ml").write_bytes(b"".join(it.read_bytes() for it in sources))

    return cache.directory("type-checker", fill) / "typing.ml"


def ocamlopt() -> Workload:
    command = ("ocamlopt.opt", "-w", "-a", "-I", "+compiler-libs", "-c", "typecore.ml")
    return Workload("ocamlopt", command, ocaml_sources("typing/typecore.ml"),
                    ("typecore.cmi", "typecore.cmx", "typecore.o"))


def menhir() -> Workload:
    return Workload("menhir", ("menhir", "--table", "--unused-tokens", "parser.mly"),
                    ocaml_sources("parsing/parser.mly"), ("parser.ml", "parser.mli"))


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
    sources = ocaml_sources(*(f"runtime/{name}" for name in _C_FILES))
    return Workload("spatch", command, (rule, *sources))


def ocamldep() -> Workload:
    sources = ocaml_sources(*(f"{folder}/*.ml" for folder in _COMPILER_FOLDERS))
    return Workload("ocamldep", ("ocamldep.opt", *(source.name for source in sources)), sources)


def coqchk() -> Workload:
    return Workload("coqchk", ("coqchk", "-silent", "-norec", "Coq.Lists.List",
                               "-norec", "Coq.FSets.FMapFacts"))


def ocamldoc() -> Workload:
    sources = tuple(source for source in ocaml_sources("parsing/*.mli", "typing/*.mli")
                    if source.stem not in _MALFORMED_COMMENTS)
    command = ("ocamldoc.opt", "-html", "-hide-warnings", "-I", "+compiler-libs",
               *(source.name for source in sources))
    return Workload("ocamldoc", command, sources, ("index.html", "index_values.html"))


def js_of_ocaml(root: Path = Path("/")) -> Workload:
    return Workload("js_of_ocaml", ("js_of_ocaml", "ocamllex.byte", "-o", "lex.js"),
                    (root / "usr/bin/ocamllex.byte",), ("lex.js",))


def haxe() -> Workload:
    """Compiles the standard library."""
    command = ("haxe", "-js", "std.js", "-dce", "no",
               "--macro", 'include("haxe", true, ["haxe.macro", "haxe.atomic"])')
    return Workload("haxe", command, outputs=("std.js",))


def ocp_indent() -> Workload:
    return Workload("ocp_indent", ("ocp-indent", *["typing.ml"] * 8), (type_checker(),))


def cppo() -> Workload:
    return Workload("cppo", ("cppo", "-n", *["typing.ml"] * 4), (type_checker(),))


def _on_debian(root: Path, suffix: str, workload: Workload, **env: Path) -> Workload:
    name, *arguments = workload.command
    if not (root / "usr/bin" / name).exists():
        raise process.Failure(f"{name} is missing: run scripts/setup-{root.name} validation")
    command = (*programs.through_linker(root), str(root / "usr/bin" / name), *arguments)
    return dataclasses.replace(workload, name=f"{workload.name}_{suffix}", command=command,
                               env={key: str(path) for key, path in env.items()})


def on_debian_13(workload: Workload, **env: Path) -> Workload:
    return _on_debian(DEBIAN_13, "5", workload, **env)


def ocamlopt_5() -> Workload:
    toolchain, old = programs.ocaml5(), ocamlopt()
    command = (f"{toolchain.env['OCAML_PREFIX']}/bin/ocamlopt.opt", *old.command[1:])
    return Workload("ocamlopt_5", command, ocaml_sources("typing/typecore.ml", root=DEBIAN_13),
                    old.outputs, toolchain.env)


def menhir_5() -> Workload:
    return on_debian_13(menhir())


def coqc_5() -> Workload:
    library = _LIBRARIES_13 / "ocaml/5.3.0"
    workload = dataclasses.replace(coqc(), inputs=(library / "coq/theories/Lists/List.v",))
    return on_debian_13(workload, COQLIB=library / "coq", COQCORELIB=library / "coq-core",
                        OCAMLPATH=library, OCAMLFIND_CONF=DEBIAN_13 / "etc/ocamlfind.conf")


def spatch_5() -> Workload:
    return on_debian_13(spatch(), COCCINELLE_HOME=DEBIAN_13 / "usr/lib/coccinelle")


def js_of_ocaml_5() -> Workload:
    return on_debian_13(js_of_ocaml(DEBIAN_13))


def haxe_5() -> Workload:
    return on_debian_13(haxe(), HAXE_STD_PATH=DEBIAN_13 / "usr/share/haxe/std")


def ocp_indent_5() -> Workload:
    return on_debian_13(ocp_indent())


def cppo_5() -> Workload:
    return on_debian_13(cppo())


def _compiler(version: str) -> Workload:
    toolchain, old = programs.later(version), ocamlopt()
    root = Path(toolchain.compiler[-1]).parents[2]
    return Workload(f"ocamlopt_{version.replace('.', '')}", (*toolchain.compiler, *old.command[1:]),
                    ocaml_sources("typing/typecore.ml", root=root), old.outputs, toolchain.env)


def ocamlopt_54() -> Workload:
    return _compiler("5.4")


def menhir_54() -> Workload:
    return _on_debian(programs.TESTING, "54", menhir())


def coqc_54() -> Workload:
    library = Path(programs.later("5.4").env["OCAMLLIB"])
    worker = library / "rocq-runtime/rocqworker"
    return Workload("coqc_54", (*programs.through_linker(programs.TESTING), str(worker),
                                "--kind=compile", "List.v"),
                    (library / "coq/user-contrib/Stdlib/Lists/List.v",), coqc().outputs,
                    {"ROCQLIB": str(library / "coq"), "OCAMLPATH": str(library),
                     "ROCQRUNTIMELIB": str(worker.parent),
                     "OCAMLFIND_CONF": str(programs.TESTING / "etc/ocamlfind.conf")})


def spatch_54() -> Workload:
    return _on_debian(programs.TESTING, "54", spatch(),
                      COCCINELLE_HOME=programs.TESTING / "usr/lib/coccinelle")


def ocamlopt_55() -> Workload:
    return _compiler("5.5")


def ocamldep_55() -> Workload:
    *linker, compiler = programs.later("5.5").compiler
    old = ocamldep()
    # In 4.13's sources `effect` is still a name.
    command = (*linker, compiler.replace("ocamlopt.opt", "ocamldep.opt"), "-keywords", "5.2",
               *old.command[1:])
    return dataclasses.replace(old, name="ocamldep_55", command=command)
