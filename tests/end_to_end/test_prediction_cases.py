"""Programs whose counts or memory follow from one rule of the runtime, against real runs."""

import unittest

from support import case, gcsim, java, programs, truth, workloads
from support.accuracy import KnownMiss, Pair

OCAML_4 = programs.system()
OCAML_5 = programs.conda("5.3")
needs_ocaml_5 = unittest.skipUnless(OCAML_5, "OCaml 5.3 is not installed")


class PredictionCase(case.Case):
    def measure(self, program, *options, name="run.json"):
        program.run(gcsim.measurer(self.scratch / name, *options)).run.checked()
        return gcsim.load(self.scratch / name)

    def predict(self, *options):
        return gcsim.document("replay", self.trace, "--no-cache", *options)

    def assert_near(self, predicted, real, tolerance=0.10):
        self.assertAlmostEqual(predicted / real, 1, delta=tolerance, msg=f"{predicted}, {real}")

    def assert_resident(self, predicted, measured, tolerance=0.10):
        self.assert_near(*(it["memory"]["peak_resident_bytes"] for it in (predicted, measured)),
                         tolerance)


class ForcedCollections(PredictionCase):
    def check(self, toolchain):
        for words in (["small_matrices"], ["video_frames"], ["video_frames", "planes"],
                      ["channels"]):
            with self.subTest(program=words):
                program = toolchain.program(*words)
                self.record(program).checked()
                self.assert_near(self.predict()["counts"]["minor_collections"],
                                 truth.measure(program)["minor_collections"], 0.03)

    def test_by_memory_outside_the_heap_on_4(self):
        self.check(OCAML_4)

    @needs_ocaml_5
    def test_by_memory_outside_the_heap_on_5(self):
        self.check(OCAML_5)


class Memory(PredictionCase):
    def test_buffers_that_are_never_written_are_not_resident(self):
        for name in ("untouched_buffers", "untouched_bigarrays"):
            with self.subTest(program=name):
                program = OCAML_4.program(name)
                self.record(program).checked()
                baseline = ("--baseline", self.scratch / "run.json")
                self.assertEqual(self.measure(program)["memory"]["peak_resident_bytes"],
                                 self.predict(*baseline)["memory"]["peak_resident_bytes"])
                self.assert_resident(self.predict("--set", "s=1M", *baseline),
                                     self.measure(program, "--set", "s=1M", name="other.json"))

    @needs_ocaml_5
    def test_peak_heap_of_a_run_that_ends_no_cycle(self):
        program = OCAML_5.program("load_libraries")
        self.record(program).checked()
        self.assert_near(self.predict("--set", "s=32M,o=200")["counts"]["peak_heap_bytes"],
                         self.measure(program, "--set", "s=32M,o=200")["counts"]["peak_heap_bytes"])

    @needs_ocaml_5
    def test_the_stacks_of_suspended_fibers_are_resident(self):
        program = OCAML_5.program("connections", "2000")
        self.record(program).checked()
        self.assert_resident(self.predict(), self.measure(program), 0.15)

    def test_a_pretouched_heap_is_all_resident(self):
        program = java.program("TinyYoung", flags=("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn9m",
                                                   "-XX:+AlwaysPreTouch"))
        self.record(program).checked()
        measured = self.measure(program)
        self.assert_resident(self.predict(), measured)
        self.assert_resident(self.predict("--baseline", self.scratch / "run.json"), measured, 0)


class LongEpochs(PredictionCase):
    def check(self, program, setting, warns):
        predicted = self.predict("--set", setting)
        error = (predicted["counts"]["promoted_bytes"]
                 / truth.measure(program, setting)["promoted_bytes"] - 1)
        self.assertEqual("epochs_too_long" in predicted["warning_codes"], warns)
        self.assertEqual(abs(error) > 0.05, warns, error)

    @needs_ocaml_5
    def test_a_deep_stack_makes_them_as_long_as_the_minor_heap_and_loses_nothing(self):
        program = OCAML_5.program("deep_map")
        self.record(program).checked()
        self.check(program, "s=256k", warns=False)

    def test_only_a_smaller_minor_heap_loses_promotion(self):
        program = workloads.menhir()
        self.record(program).checked()
        self.check(program, "s=16k", warns=False)
        self.check(program, "s=4k", warns=True)


class EphemeronTable(PredictionCase):
    """The table doubles or not by how many of its keys the collector has cleared by then."""

    def setUp(self):
        super().setUp()
        self.program = OCAML_4.program("ephemeron_memo")
        self.record(self.program).checked()

    def assert_in_range(self, predicted, measured):
        real = measured["memory"]["peak_resident_bytes"]
        self.assertLess(predicted["memory"]["peak_resident_bytes_low"], real)
        self.assertGreater(predicted["memory"]["peak_resident_bytes_high"], real)

    def test_memory_at_a_low_overhead_misses_but_its_range_holds(self):
        self.measure(self.program)
        both = (self.predict("--set", "o=40", "--baseline", self.scratch / "run.json"),
                self.measure(self.program, "--set", "o=40", name="other.json"))
        self.assert_in_range(*both)
        for section, key, miss in (("counts", "peak_heap_bytes", KnownMiss(0.52)),
                                   ("memory", "peak_resident_bytes", KnownMiss(0.48, margin=0.08))):
            self.assert_known_miss(Pair(key, *(it[section][key] for it in both)), miss)

    @needs_ocaml_5
    def test_ocaml_5_promotes_the_young_keys_that_4_dropped(self):
        both = self.predict("--model", "ocaml-5.3"), self.measure(OCAML_5.program("ephemeron_memo"))
        for key in "promoted_bytes", "peak_heap_bytes":
            self.assert_near(*(it["counts"][key] for it in both))
        self.assert_in_range(*both)


class LongPause(PredictionCase):
    def test_range_takes_in_a_whole_cycle_that_the_model_narrowly_avoids(self):
        self.record(OCAML_4.program("long_pause")).checked()
        near, never = (self.predict("--set", f"s=32k,o=160,O={limit}")["pauses"]
                       for limit in (500, 1_000_000))
        # Every top has a margin, which a cycle that cannot come must not add to.
        usual = never["max_seconds_high"] / never["max_seconds"]
        self.assertGreater(near["max_seconds_high"], 2 * usual * near["max_seconds"])
