"""Measuring a JVM, against its own log of the same run."""

import re

from support import case, gcsim, java

KIB = 1 << 10
MIB = 1 << 20


class JavaMeasure(case.Case):
    def measure(self, *flags):
        log, output = self.scratch / "gc.log", self.scratch / "run.json"
        program = java.program("Habits", "rotate", flags=(f"-Xlog:gc*:file={log}", *flags))
        run = program.run(gcsim.measurer(output)).run.checked()
        self.assertEqual(run.stdout, b"786432\n")
        result = gcsim.load(output)
        self.assertAlmostEqual(result["counts"]["allocated_bytes"] / MIB, 201, delta=1)
        self.assertGreater(result["time"]["gc_seconds"], 0)
        self.assertGreater(result["time"]["mutator_seconds"], 0)
        return result, log.read_text()

    def check_serial(self, *flags):
        result, log = self.measure("-XX:+UseSerialGC", *flags)
        counts = result["counts"]
        self.assertEqual(result["model"], "hotspot-serial")
        self.assertEqual(counts["major_collections"], len(re.findall(r"Pause Full.*ms", log)))
        self.assertGreater(counts["major_collections"], 0)
        self.assertGreater(result["time"]["explicit_seconds"], 0)
        self.assertEqual(result["pauses"]["count"], len(re.findall(r"Tenured: ", log)))
        capacities = re.findall(r"tenured generation +total (\d+)K", log)
        self.assertEqual(counts["peak_heap_bytes"], max(map(int, capacities)) * KIB)
        return counts, log

    def test_serial(self):
        # Only the debug log shows the heap between a young collection and the full one after it.
        for flags in (("-Xmn4m", "-Xms8m", "-Xmx64m"), ("-Xmn8m", "-Xms24m", "-Xmx24m")):
            with self.subTest(flags):
                counts, log = self.check_serial(*flags)
                young = java.young_collections(log)
                self.assertEqual(counts["minor_collections"], len(young))
                self.assertAlmostEqual(counts["promoted_bytes"], sum(young), delta=KIB * len(young))

    def check_counts(self, flag, model, minor, major):
        result, log = self.measure("-Xmx40m", flag)
        self.assertEqual(result["model"], model)
        self.assertEqual(
            (result["counts"]["minor_collections"], result["counts"]["major_collections"]),
            (len(re.findall(minor, log)), len(re.findall(major, log))))

    def test_parallel(self):
        self.check_counts("-XX:+UseParallelGC", "hotspot-parallel", "Pause Young.*ms",
                          "Pause Full.*ms")

    def test_g1(self):
        self.check_counts("-XX:+UseG1GC", "hotspot-g1", "Pause Young.*ms",
                          "Pause (?:Full|Cleanup).*ms")

    def test_z(self):
        self.check_counts("-XX:+UseZGC", "hotspot-z", "Pause Young", r"\) Pause Mark Start")

    def test_shenandoah(self):
        self.check_counts("-XX:+UseShenandoahGC", "hotspot-shenandoah", "Pause Young",
                          r"\) Pause (?:Init Mark|Full|Degenerated GC \(Outside).*ms")
