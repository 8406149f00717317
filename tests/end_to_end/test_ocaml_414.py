"""The programs of tests/programs on OCaml 4.14, whose runtime state is laid out differently."""

import unittest

from support import behaviours, programs


class OCaml414(behaviours.Behaviours):
    @classmethod
    def setUpClass(cls):
        cls.toolchain = programs.ocaml_414()
        if cls.toolchain is None:
            raise unittest.SkipTest("GCSIM_OCAML_414 is not set")
