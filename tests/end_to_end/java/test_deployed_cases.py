"""Programs whose memory or collections come from more than their objects, against real runs."""

from support import gcsim, java
from support.replaying import RESIDENT, ReplayCase, serial


class Cases(ReplayCase):
    def measured(self, program):
        program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
        return gcsim.load(self.scratch / "run.json")

    def assert_resident(self, predicted, real):
        self.assertNotIn("out_of_memory", predicted)
        # The compiler now and then takes 20 MiB more.
        self.assertAlmostEqual(predicted["memory"][RESIDENT], real["memory"][RESIDENT],
                               delta=0.2 * real["memory"][RESIDENT])

    def test_parallel_keeps_its_sizes_after_system_gc(self):
        self.assert_resident(*self.both(java.program("EarlyGc", flags=(
            "-XX:+UseParallelGC", "-Xmx512m", "-XX:MinHeapFreeRatio=10",
            "-XX:MaxHeapFreeRatio=20"))))

    def test_g1_undoes_a_marking_for_arrays_that_are_gone(self):
        predicted, real = self.both(java.program("ShortArrays", flags=("-XX:+UseG1GC", "-Xmx128m")))
        self.assertEqual(predicted["counts"]["major_collections"], 0)
        self.assertAlmostEqual(predicted["counts"]["minor_collections"],
                               real["counts"]["minor_collections"], delta=3)
        self.assert_resident(predicted, real)

    def test_native_memory_waits_for_a_collection(self):
        self.assert_resident(*self.both(serial("Compressors", "-Xms256m -Xmx256m")))
        real = self.measured(serial("Compressors", "-Xms256m -Xmx256m -Xmn8m"))
        self.assert_resident(gcsim.replay(self.trace, "Xmn=8m"), real)
        estimate, = gcsim.document("sweep", self.trace, "--no-cache", "--vary", "Xmn=8m")["points"]
        self.assert_resident(estimate, real)

    def test_native_memory_that_the_program_frees_does_not(self):
        self.record(java.program("Compressors", "end")).checked()
        self.assertLess(gcsim.replay(self.trace)["memory"].get("peak_off_heap_bytes", 0), 20 << 20)

    def test_metaspace_is_named_as_a_cause_and_can_be_sized(self):
        flags = ("-XX:+UseParallelGC", "-Xmx512m")
        predicted, real = self.both(java.program("Scripts", "keep", flags=flags))
        self.assertAlmostEqual(predicted["causes"]["major"]["metaspace"],
                               real["counts"]["major_collections"], delta=1)
        self.assertEqual(predicted["causes"]["major"]["program"], 0)
        real = self.measured(
            java.program("Scripts", "keep", flags=(*flags, "-XX:MetaspaceSize=256m")))
        self.assertEqual(gcsim.replay(self.trace, "MetaspaceSize=256m")["counts"]
                         ["major_collections"], real["counts"]["major_collections"])
        self.assertIn("-XX:MetaspaceSize=",
                      gcsim.document("sweep", self.trace, "--no-cache", "--baseline",
                                     self.scratch / "run.json")["advice"]["flags"])

    def test_equal_strings_share_their_contents(self):
        version = 21 if 21 in java.jdks() else 17
        predicted, real = self.both(java.on_jdk(version, java.program("SymbolIndex"), "-Xmx160m",
                                                "-XX:+UseG1GC", "-XX:+UseStringDeduplication"))
        self.assert_resident(predicted, real)
        self.assertGreater(predicted["memory"]["deduplicated_bytes"], 100 << 20)
        self.assertIn("out_of_memory", gcsim.replay(self.trace, "UseStringDeduplication=false"))

    def test_no_line_turns_deduplication_off(self):
        self.record(java.program("Brief", flags=("-XX:+UseG1GC", "-XX:+UseStringDeduplication")))
        flags = gcsim.document("sweep", self.trace, "--minimize", "memory")["advice"]["flags"]
        self.assertRegex(flags, r"^-XX:\+UseG1GC")  # the only one of JDK 17 that can
        self.assertNotIn("Deduplication", flags)

    def test_what_the_recording_lacks_is_refused(self):
        self.record(java.program("Brief", flags=("-XX:MetaspaceSize=64m",))).checked()
        for setting, cause in (("UseStringDeduplication=true", "which strings are equal"),
                               ("MetaspaceSize=32m", "lower MetaspaceSize")):
            self.assert_error(1, cause, "replay", self.trace, "--set", setting)
