"""The real OCaml programs by suite, and the options that choose among them."""

import argparse
from collections.abc import Callable

from . import scored_workloads as scored
from . import workloads as own
from .workload import Workload

# Models, prices and error ranges are developed on the first four suites. The others are only
# scored: a program that steers a change must move.
SUITES: dict[str, list[Callable[[], Workload]]] = {
    "ocaml-4": [own.ocamlopt, own.menhir, own.coqc, own.spatch, own.ocamldep, own.coqchk,
                own.ocamldoc, own.js_of_ocaml, own.haxe, own.ocp_indent, own.cppo],
    "ocaml-5": [own.ocamlopt_5, own.menhir_5, own.coqc_5, own.spatch_5, own.js_of_ocaml_5,
                own.haxe_5, own.ocp_indent_5, own.cppo_5],
    "ocaml-5.4": [own.ocamlopt_54, own.menhir_54, own.coqc_54, own.spatch_54],
    "ocaml-5.5": [own.ocamlopt_55, own.ocamldep_55],
    "scored-4": [scored.dose, scored.coinst, scored.hevea, scored.elpi, scored.why3, scored.camlp5,
                 scored.frama_c, scored.camlp4, scored.ben, scored.ocamlweb, scored.bib2bib],
    "scored-5": [scored.dose_5, scored.coinst_5, scored.hevea_5, scored.elpi_5, scored.ben_5,
                 scored.ocamlweb_5, scored.bib2bib_5, scored.ocamlformat_5],
}

BY_NAME = {make.__name__: make for suite in SUITES.values() for make in suite}


def add_options(parser: argparse.ArgumentParser, *more_names: str) -> None:
    parser.add_argument("--suite", choices=list(SUITES), default="ocaml-4")
    parser.add_argument("--only", action="append", choices=[*BY_NAME, *more_names],
                        help="run this workload alone; may be repeated")


def timing_options(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    add_options(parser)
    parser.add_argument("--runs", type=int, default=3, help="rounds for each workload")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    return options


def chosen(options: argparse.Namespace) -> list[str]:
    return list(options.only or (make.__name__ for make in SUITES[options.suite]))
