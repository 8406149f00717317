"""Programs from Debian's packages, each with something to do."""

from pathlib import Path

from . import java as jdk
from . import paths, process, scored_workloads, workloads
from .workload import Workload

_INPUTS = paths.PROGRAMS / "inputs"


def ocaml() -> list[Workload]:
    typecore = workloads.ocaml_sources("typing/typecore.ml")
    proofs = workloads.coqc().inputs
    library = Path(process.run(["ocamlopt.opt", "-where"]).checked().stdout.decode().strip())
    return [
        workloads.ocamlopt(), workloads.menhir(), workloads.coqc(), workloads.spatch(),
        workloads.ocamldep(), workloads.coqchk(), workloads.ocamldoc(), workloads.js_of_ocaml(),
        workloads.haxe(), scored_workloads.dose(),
        Workload("ocamlc", ("ocamlc.opt", "-w", "-a", "-I", "+compiler-libs", "-c", "typecore.ml"),
                 typecore, ("typecore.cmo",)),
        Workload("ocamllex", ("ocamllex.opt", "lexer.mll"),
                 workloads.ocaml_sources("parsing/lexer.mll"), ("lexer.ml",)),
        Workload("ocamlobjinfo", ("ocamlobjinfo.opt", str(library / "stdlib.cma"))),
        Workload("coqdoc", ("coqdoc", "--html", "List.v"), proofs, ("List.html",)),
        Workload("coqwc", ("coqwc", "List.v"), proofs),
        Workload("dune", ("dune", "help", "--help=plain")),
    ]


def _main(name: str, jars: tuple[str, ...], *words: str, inputs: tuple[str, ...] = (),
          outputs: tuple[str, ...] = ()) -> Workload:
    return Workload(name, (jdk.tool("java"), "-cp", jdk.jars(*jars), *words),
                    tuple(_INPUTS / it for it in inputs), outputs)


def rhino() -> Workload:
    return _main("rhino", ("js.jar",), "org.mozilla.javascript.tools.shell.Main", "-opt", "-1",
                 "routes.js", inputs=("routes.js",))


def saxon() -> Workload:
    return _main("saxon", ("Saxon-HE.jar",), "net.sf.saxon.Query", "sales.xq", inputs=("sales.xq",))


def beanshell(script: str = "sessions.bsh") -> Workload:
    return _main("beanshell", ("bsh.jar",), "bsh.Interpreter", script, inputs=(script,))


def clojure() -> Workload:
    return _main("clojure", ("clojure.jar", "spec.alpha.jar", "core.specs.alpha.jar"),
                 "clojure.main", "ledger.clj", inputs=("ledger.clj",))


def java() -> list[Workload]:
    logging = jdk.module_sources("java.logging")
    return [
        jdk.javac(), jdk.javadoc(), jdk.luindex(), jdk.h2(), rhino(), saxon(),
        Workload("jdeps", (jdk.tool("jdeps"), "-verbose:class", "-m", "jdk.compiler")),
        _main("ecj", ("eclipse-jdt-core.jar",),
              "org.eclipse.jdt.internal.compiler.batch.Main", "-11", "-nowarn",
              "-proceedOnError", "-d", "classes", str(logging / "java.logging/java")),
        beanshell("words.bsh"),
        _main("antlr", ("antlr4.jar", "antlr4-runtime.jar", "antlr3-runtime.jar",
                        "stringtemplate4.jar", "treelayout.jar"), "org.antlr.v4.Tool", "Sums.g4",
              inputs=("Sums.g4",), outputs=("SumsParser.java",)),
    ]
