"""Java programs that notice their collector do the same when recorded, and replay as they run.

A JVM's compiler now and then takes 20 MiB more, so resident memory is a statistical check.
"""

import dataclasses

from support import gcsim, java
from support.replaying import RESIDENT, ReplayCase, serial


class Java(ReplayCase):
    def test_soft_references_give_way_before_the_heap_runs_out(self):
        self.record(serial("SoftCache", "-Xmx512m")).checked()
        self.assertNotIn("out_of_memory", gcsim.replay(self.trace, "Xms=96m,Xmx=96m"))
        self.record(serial("SoftCache", "-Xms96m -Xmx96m")).checked()

    def test_a_queue_that_clears_its_slots(self):
        for young in ("32m", "64m"):
            self.check(serial("Fifo", f"-Xms256m -Xmx256m -Xmn{young}"), but=[RESIDENT])

    def test_a_dead_local_is_no_root(self):
        """The settings and the largest job take 50 MB. The job before it would add 30."""
        for version in java.jdks():
            with self.subTest(version):
                self.record(java.on_jdk(version, serial("Footprint", "-Xbatch"))).checked()
                self.assertAlmostEqual(gcsim.info(self.trace)["peak_live_bytes"], 51e6, delta=4e6)
                self.assertEqual(gcsim.replay(self.trace)["counts"]["lost_references"], 0)

    def test_a_growing_table_loses_no_reference(self):
        predicted = self.check(serial("TinyYoung", "-Xms1g -Xmx1g -Xmn340m"), but=[RESIDENT])
        self.assertEqual(predicted["counts"]["lost_references"], 0)

    def test_streams_that_are_left_to_the_collector(self):
        program = serial("OpenStreams", "-Xmn16m")
        limited = ("sh", "-c", 'ulimit -n 1024 && exec "$@"', "sh", *program.command)
        # A plain run is no reference: on a busy machine its cleaners fall behind, and it fails.
        recorded = dataclasses.replace(program, command=limited).run(gcsim.recorder(self.trace))
        self.assertEqual(recorded.run.checked().stdout, b"ok\n")
