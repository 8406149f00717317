"""The programs of tests/programs on the system's OCaml."""

from support import behaviours, programs


class SystemOCaml(behaviours.Ocaml4Behaviours):
    toolchain = programs.system()
