"""OCaml 5.4 and 5.5: the programs of tests/programs, weak keys and ramps."""

import unittest

from support import behaviours, gcsim, programs
from support.accuracy import KnownMiss


class Later(behaviours.Ocaml5Behaviours):
    version: str

    @classmethod
    def setUpClass(cls):
        cls.toolchain = programs.debian(cls.version)
        if cls.toolchain is None:
            raise unittest.SkipTest(f"OCaml {cls.version} is not installed")

    def test_ramps(self):
        self.check("ramps", events=("ramp_up", "ramp_down"))

    def test_every_weak_key_keeps_its_link(self):
        self.check("weak_keys")
        gcsim.run("export", self.trace, "-o", self.scratch / "trace.txt").checked()
        lines = [it.split() for it in (self.scratch / "trace.txt").read_text().splitlines()]
        table, = (it for it in lines if "kind=ephemeron" in it)
        links = [it for it in table[3:] if it.isdigit()]
        links += [it[3] for it in lines if it[:2] == ["write", table[1]] and it[3] != "null"]
        self.assertEqual(len(set(links)), 100_000)


class OCaml54(Later):
    version = "5.4"


class OCaml55(Later):
    version = "5.5"

    def test_marshal(self):
        # Whether a burst of large strings starts a second cycle turns on a few hundred words, which
        # the runtime counts before a slice and the model after it.
        self.check("marshal_heavy", misses={("s=32k,o=80", f"{kind}_collections"): KnownMiss(0.55)
                                            for kind in ("minor", "major")})


del Later
