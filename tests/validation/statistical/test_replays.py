"""Replays against real runs that vary with a schedule, the clock, or the kernel's counts."""

from end_to_end.java import test_collectors
from support import case, gcsim, java, parallel, programs
from support.accuracy import KnownMiss
from support.replaying import RESIDENT, ReplayCase, serial


class WeakSet(ReplayCase):
    """The kernel's counts vary by a megabyte, or 3% of the largest run, hence the means."""

    COUNTS = ("major_collections", "peak_heap_bytes")  # whose misses repeat exactly

    def test_on_ocaml_5(self):
        self.check(*[self.weak_terms(5, "o=200")] * 4, but=["major_collections"])

    def test_on_ocaml_4(self):
        self.check(*[self.weak_terms(4, "o=200")] * 4, but=self.COUNTS,
                   misses={RESIDENT: KnownMiss(0.62, margin=0.08)})

    def test_in_a_heap_of_three_megabytes(self):
        self.check(*[self.weak_terms(5, "o=40")] * 4, but=self.COUNTS,
                   misses={RESIDENT: KnownMiss(0.32, margin=0.08)})


class Java(ReplayCase):
    def test_cleaners_give_direct_memory_back(self):
        self.check(serial("Cleaners",
                          "-Xmx256m -XX:MaxDirectMemorySize=32m -XX:+DisableExplicitGC"))

    def test_direct_buffers_are_resident_until_a_collection(self):
        """The JVM's cleaner frees them, and on a busy machine it runs late. A real run with the
        small eden then takes anything from 60 to 85 MiB, hence the mean."""
        for young, runs in ("8m", 5), ("128m", 1):
            self.check(*runs * [serial("DirectBuffers", f"-Xms512m -Xmx512m -Xmn{young}")])

    def test_a_heap_that_follows_its_live_data(self):
        """A real run's own peak moves from 51 to 60 MiB with small changes, hence the mean."""
        self.check(*(serial("Footprint", f"-Xms{start}m -Xmx512m -XX:MinHeapFreeRatio=5"
                                         " -XX:MaxHeapFreeRatio=10") for start in range(16, 26, 2)))

    def test_soft_references(self):
        """The JVM clears them by their age on the clock."""
        self.check(serial("SoftCache", "-Xmx512m"))
        self.check(serial("SoftCache", "-Xms96m -Xmx96m"),
                   misses={"major_collections": KnownMiss(-0.38, margin=0.1)})

    def test_resident_memory_of_a_queue_and_a_growing_table(self):
        for young in ("32m", "64m"):
            self.check(serial("Fifo", f"-Xms256m -Xmx256m -Xmn{young}"))
        self.check(serial("TinyYoung", "-Xms1g -Xmx1g -Xmn340m"))

    def test_cleaners_that_return_objects_to_a_pool(self):
        """The recorded run has fewer collections, so its cleaners come later than the model's."""
        program = serial("Entries", "-Xms512m -Xmx512m -Xmn128m")
        self.record(program).checked()

        def promoted():
            output = self.scratch / "run.json"
            program.run(gcsim.measurer(output, "--set", "Xmn=16m")).run.checked()
            return gcsim.load(output)["counts"]["promoted_bytes"]

        # A run in which the JVM's cleaner thread is late promotes more, and none promotes less.
        self.assertAlmostEqual(gcsim.replay(self.trace, "Xmn=16m")["counts"]["promoted_bytes"],
                               min(promoted() for _ in range(40)), delta=4 << 20)


class TightHeap(test_collectors.CollectorCase):
    """What fits depends on how far the concurrent marking has come."""

    def test_g1_on_17_pauses_early_where_survivors_might_not_fit(self):
        program = java.on_jdk(17, java.program("Fifo"))
        self.record(program).checked()
        self.assert_counts(program, "collector=g1,Xmn=56m,Xms=64m,Xmx=64m", 0.1)


class Domains(case.Case):
    def test_a_pipeline_s_counts(self):
        # Its queue keeps the two domains in step, so its counts vary little.
        program = programs.ocaml5().program("pipeline", "400")
        self.record(program).checked()
        real = parallel.real_runs(program, "s=64k", 3, self.scratch)
        self.assertEqual(parallel.misses(gcsim.replay(self.trace, "s=64k"), real), [])
        fast, = gcsim.document("sweep", self.trace, "--no-cache", "--vary", "s=64k")["points"]
        self.assertEqual(parallel.misses(fast, real), [])
