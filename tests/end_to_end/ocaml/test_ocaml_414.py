"""The programs of tests/programs on OCaml 4.14, whose runtime state is laid out differently."""

import unittest

from support import behaviours, programs


class OCaml414(behaviours.Ocaml4Behaviours):
    @classmethod
    def setUpClass(cls):
        cls.toolchain = programs.conda("4.14")
        if cls.toolchain is None:
            raise unittest.SkipTest("OCaml 4.14 is not installed")
