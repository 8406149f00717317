"""Measuring a JVM, against its own log of the same run."""

import re

from support import case, gcsim, java, paths

MIB = 1 << 20


class JavaMeasure(case.Case):
    def measure(self, *flags, logged="gc*"):
        log, output = self.scratch / "gc.log", self.scratch / "run.json"
        program = java.program("Habits", "rotate", flags=(f"-Xlog:{logged}:file={log}", *flags))
        run = program.run(gcsim.measurer(output)).run.checked()
        self.assertEqual(run.stdout, b"786432\n")
        result = gcsim.load(output)
        chains = 200 * (264 / 256 if "-XX:+UseZGC" in flags else 1)  # Z compresses no references
        self.assertAlmostEqual(result["counts"]["allocated_bytes"] / MIB, chains + 1, delta=1)
        self.assertGreater(result["time"]["gc_seconds"], 0)
        self.assertGreater(result["time"]["mutator_seconds"], 0)
        return result, log.read_text()

    def check_serial(self, *flags):
        result, log = self.measure("-XX:+UseSerialGC", *flags, logged="gc=trace,gc+heap=debug")
        expected = java.serial_counts(log)
        self.assertEqual(result["model"], "hotspot-serial")
        self.assertAlmostEqual(result["counts"]["peak_heap_bytes"],
                               expected.pop("peak_heap_bytes"), delta=MIB / 4)
        self.assertEqual({key: result["counts"][key] for key in expected}, expected)
        self.assertGreater(result["time"]["explicit_seconds"], 0)
        return log

    def test_serial_with_a_growing_heap(self):
        self.check_serial("-Xmn4m", "-Xms8m", "-Xmx64m")

    def test_serial_that_declines_young_collections(self):
        self.assertIn("not safe", self.check_serial("-Xmn8m", "-Xms24m", "-Xmx24m"))

    def test_serial_that_collects_while_it_boots(self):
        self.check_serial("-Xmn1m", "-Xmx64m", "-Xshare:off", "--add-modules=ALL-SYSTEM")

    def measure_at(self, setting, *flags):
        output = self.scratch / "run.json"
        program = java.program("Habits", "rotate", flags=flags)
        program.run(gcsim.measurer(output, "--set", setting)).run.checked()
        return gcsim.load(output)

    def test_pinned_settings_win(self):
        result = self.measure_at("collector=serial,Xmx=64m,Xmn=10m,SurvivorRatio=3",
                                 "-XX:+UseG1GC", "-Xms128m", "-Xmn30m")
        self.assertEqual(result["model"], "hotspot-serial")
        self.assertEqual([result["settings"][name] for name in ("Xms", "Xmx", "Xmn")],
                         [64 * MIB, 64 * MIB, 10 * MIB])
        self.assertEqual(result["counts"]["peak_heap_bytes"], 54 * MIB)
        collections = result["counts"]["minor_collections"] + result["counts"]["major_collections"]
        self.assertAlmostEqual(collections, 200 / 6, delta=4)

    def test_pinned_settings_leave_a_named_collector(self):
        self.assertEqual(self.measure_at("Xmx=64m", "-XX:+UseG1GC")["model"], "hotspot-g1")

    def test_young_size_can_be_left_to_the_ratio_again(self):
        result = self.measure_at("collector=serial,Xmn=0,NewRatio=3", "-Xms64m", "-Xmx64m",
                                 "-Xmn30m")
        self.assertEqual(result["memory"]["minor_heap_bytes"], 16 * MIB)

    def collections(self, flag, model):
        """The major collections that were measured, and a counter of the log's pauses."""
        result, log = self.measure("-Xmx40m", flag)

        def pauses(kind):
            return len(re.findall(rf"\) Pause (?:{kind}).*ms", log))

        self.assertEqual((result["model"], result["counts"]["minor_collections"]),
                         (model, pauses("Young")))
        return result["counts"]["major_collections"], pauses

    def test_parallel(self):
        major, pauses = self.collections("-XX:+UseParallelGC", "hotspot-parallel")
        self.assertEqual(major, pauses("Full"))

    # A concurrent cycle may go on after the program has exited, and only the log sees that.

    def test_g1(self):
        major, pauses = self.collections("-XX:+UseG1GC", "hotspot-g1")
        self.assertAlmostEqual(major, pauses("Full") + pauses("Remark|Cleanup") // 2, delta=1)

    def test_promotion_of_g1_leaves_out_humongous_objects(self):
        log, output = self.scratch / "gc.log", self.scratch / "run.json"
        for version in java.jdks():
            flags = ("-XX:+UseG1GC", "-Xmn16m", "-Xms1g", "-Xmx1g",
                     f"-Xlog:gc+plab=debug:file={log}")
            java.on_jdk(version, java.program("Batches"), *flags).run(
                gcsim.measurer(output)).run.checked()
            # What the old regions gain: the workers' buffers, and objects that bypass them.
            logged = re.findall(r"Old (?:PLAB allocation:|other .* direct) allocated: (\d+)B",
                                log.read_text())
            self.assertAlmostEqual(gcsim.load(output)["counts"]["promoted_bytes"]
                                   / sum(map(int, logged)), 1, delta=0.01)

    def test_z(self):
        major, pauses = self.collections("-XX:+UseZGC", "hotspot-z")
        self.assertAlmostEqual(major, pauses("Mark Start"), delta=1)

    def test_shenandoah(self):
        major, pauses = self.collections("-XX:+UseShenandoahGC", "hotspot-shenandoah")
        self.assertGreaterEqual(major, pauses("Init Mark") - 1)
        self.assertLessEqual(major, pauses("Init Mark|Degenerated|Full"))


class CollectorThreads(case.Case):
    def threads(self, version, *flags):
        """Each one's name and CPU seconds, shortly before the end of a measured run."""
        program = java.on_jdk(version, java.program("ThreadTimes"), "-Xmx128m",
                              "-XX:-UseDynamicNumberOfCompilerThreads", *flags)
        run = program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
        return [(name, int(time) / 1e9)
                for time, name in re.findall(r"(\d+) (.*)", run.stdout.decode())]

    def test_every_thread_that_serial_lacks_is_counted(self):
        source = (paths.ROOT / "runtimes/hotspot/guest/measure/gc_threads.cpp").read_text()
        known = tuple(re.findall(r'"(.*?)"', re.findall(r"name_prefixes{([^}]*)", source)[0]))
        for version in java.jdks():
            common = {name for name, _ in self.threads(version, "-XX:+UseSerialGC")}
            self.assertEqual([name for name in common if name.startswith(known)], [])
            collectors = [["-XX:+UseParallelGC"], ["-XX:+UseG1GC", "-XX:+UseStringDeduplication"],
                          ["-XX:+UseZGC"], ["-XX:+UseShenandoahGC"]]
            if version == 21:
                collectors.append(["-XX:+UseZGC", "-XX:+ZGenerational"])
            if version == 25:
                collectors.append(["-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=generational"])
            for flags in collectors:
                with self.subTest(version=version, flags=flags):
                    own = [it for it in self.threads(version, *flags) if it[0] not in common]
                    self.assertEqual([name for name, _ in own if not name.startswith(known)], [])
                    measured = gcsim.load(self.scratch / "run.json")["time"]["gc_seconds"]
                    self.assertGreaterEqual(measured, sum(time for _, time in own))
