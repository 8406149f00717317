"""Programs that notice their collector do the same when recorded, and replay as they really run."""

from support import gcsim, programs
from support.accuracy import KnownMiss
from support.replaying import RESIDENT, ReplayCase

TOOLCHAINS = [it for it in (programs.system(), programs.conda("5.3")) if it]


class Ocaml(ReplayCase):
    def warnings_at(self, setting):
        return " ".join(gcsim.replay(self.trace, setting)["warnings"])

    def test_a_guard_on_the_heap_s_size(self):
        for toolchain in TOOLCHAINS:
            self.check(toolchain.program("heap_guard"))
            self.assertIn("keeps reading its heap's size", self.warnings_at("o=400"))

    def test_a_million_finalisers(self):
        for toolchain in TOOLCHAINS:
            self.check(toolchain.program("many_finalisers"), but=[RESIDENT])
            # Their function is one root, and not a million that each collection would pay for.
            self.assertLess(gcsim.info(self.trace)["root_changes"], 100_000)

    def test_compaction_past_a_size(self):
        program = TOOLCHAINS[0].program("threshold_compact")
        self.check(program)
        roomy = self.check(program.with_env(OCAMLRUNPARAM="o=400"))
        self.assertGreater(roomy["counts"]["compactions"], 0)
        self.assertIn("holds only near the recorded", self.warnings_at("o=80"))
        self.assertNotIn("holds only near", self.warnings_at("o=400"))

    # The kernel's counts vary by a megabyte, which is much of these runs. So their resident memory
    # is left to the statistical checks.

    def test_terms_in_a_weak_set(self):
        self.check(self.weak_terms(5, "o=200"), but=[RESIDENT],
                   misses={"major_collections": KnownMiss(-0.17)})
        self.assertIn("holds only near the recorded", self.warnings_at("o=120"))

    def test_a_weak_set_on_ocaml_4(self):
        self.check(self.weak_terms(4, "o=200"), but=[RESIDENT], misses={
            "major_collections": KnownMiss(-0.22), "peak_heap_bytes": KnownMiss(0.75)})

    def test_a_weak_set_in_a_heap_of_three_megabytes(self):
        self.check(self.weak_terms(5, "o=40"), but=[RESIDENT], misses={
            "major_collections": KnownMiss(-0.245), "peak_heap_bytes": KnownMiss(0.515)})

    def test_alarms_and_statistics_are_a_plain_run_s(self):
        for toolchain in TOOLCHAINS:
            program = toolchain.program("own_overhead")
            self.check(program)
            plain, recorded = (run.stderr.split()[1:6]
                               for run in (program.run().run, self.record(program)))
            for real, seen in zip(map(int, plain), map(int, recorded), strict=True):
                self.assertAlmostEqual(seen, real, delta=1 + real / 10, msg=f"{plain} {recorded}")

    def test_a_failure_is_in_the_trace(self):
        self.record(TOOLCHAINS[0].program("echo", "5"))
        self.assertIn("failed with status 5", self.warnings_at("o=80"))
