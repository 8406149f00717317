"""Measured and logged figures against the kernel's and the JVM's, where both vary."""

import json

from end_to_end import test_measure_truth
from end_to_end.read import test_read_jvm_counters
from end_to_end.test_measure_truth import OCAML, TruthCase
from support import gcsim, java, programs


class ResidentMemory(test_measure_truth.ResidentMemory):
    """Now and then a JVM's compiler takes 10 or 20 MiB more, so the least of 3 runs counts."""

    runs = 3
    jvm_flags = ()


class LoggedTime(test_read_jvm_counters.Counters):
    def check_time(self, logged, counted):
        # The counters leave out some of the time that the diagnostics take.
        self.assertTrue(0.7 < logged / counted < 3, (logged, counted))


class LongCollection(TruthCase):
    def check(self, workload):
        lines = self.scratch / "gc.jsonl"
        options = ("--live", "--interval", "100ms", "--jsonl", lines)
        run = workload.run(gcsim.measurer(self.output, *options)).run.checked()
        start, end = map(float, run.stdout.split()[:2])
        figures = [json.loads(line) for line in lines.read_text().splitlines()]
        within = [figure for before, figure in zip(figures, figures[1:])
                  if start + 0.03 < before["timestamp"] and figure["timestamp"] < end - 0.03]
        # In these, nothing finished, so nothing was reported to gcsim.
        silent = [it for it in within if it["recent"]["counts"]["major_collections"] == 0]
        self.assertNotEqual(silent, [])
        gc, total = (sum(it["recent"]["time"][key] for it in silent)
                     for key in ("gc_seconds", "total_seconds"))
        self.assertGreater(gc / total, 0.85)
        self.assertGreater(min(it["overhead"] for it in silent), 0)

    def test_ocaml(self):
        for toolchain in filter(None, (OCAML, programs.conda("5.3"))):
            with self.subTest(toolchain.runtime):
                self.check(toolchain.program("long_collection"))

    def test_pauses_and_concurrent_cycles_of_a_jvm(self):
        for collector in ("Serial", "Parallel", "G1", "Z"):
            with self.subTest(collector):
                flags = (f"-XX:+Use{collector}GC", "-Xms2g", "-Xmx2g", "-Xmn1g")
                self.check(java.program("Holder", "12000000", flags=flags))
