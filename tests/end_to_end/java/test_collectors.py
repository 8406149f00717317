"""The three collectors on each JDK: what is recorded, and counts against real runs."""

import random
import re
import unittest

from support import case, gcsim, java, process

MIB = 1 << 20
LATER = [version for version in java.jdks() if version > 17]


class CollectorCase(case.Case):
    def measured(self, program, setting):
        program.run(gcsim.measurer(self.scratch / "run.json", "--set", setting)).run.checked()
        return gcsim.load(self.scratch / "run.json")

    def assert_counts(self, program, setting, share):
        self.measured(program, setting)
        point, = gcsim.document("compare", self.trace, self.scratch / "run.json",
                                "--no-cache")["points"]
        for key, slack, part in (("minor_collections", 1, share), ("major_collections", 2, 0.3)):
            predicted, real = (point[it]["counts"][key] for it in ("predicted", "measured"))
            with self.subTest(key, java=program.command[0], setting=setting):
                self.assertAlmostEqual(predicted, real, delta=max(slack, part * real))


class Counts(CollectorCase):
    def test_on_each_jdk(self):
        """The sizes are fixed, so that the machine's speed does not decide them."""
        for version in java.jdks():
            program = java.on_jdk(version, java.program("Batches"))
            self.record(program).checked()
            self.assertEqual(gcsim.info(self.trace)["warnings"], [])
            self.assert_counts(program, "collector=serial,Xmn=8m,Xms=16m,Xmx=128m", 0.03)
            self.assert_counts(program, "collector=parallel,Xmn=12m,Xms=48m,Xmx=48m,"
                                        "UseAdaptiveSizePolicy=false", 0.1)
            self.assert_counts(program, "collector=g1,Xmn=16m,Xms=96m,Xmx=96m", 0.1)

    def test_only_the_program_s_own_full_collections_are_events(self):
        for version in java.jdks():
            for habit, count in (("rotate", 0), ("awaitCollector", 2)):
                self.record(java.on_jdk(version, java.program("Habits", habit), "-Xms8m")).checked()
                self.assertEqual(gcsim.info(self.trace)["events"].get("full_major", 0), count)

    def test_serial_s_other_flags(self):
        for flag in ("NewSize=256m", "MaxNewSize=16m", "PretenureSizeThreshold=100k"):
            heap = "-Xmx48m" if flag.startswith("Pre") else "-Xmx1g"
            program = java.program("Batches", flags=("-XX:+UseSerialGC", f"-XX:{flag}", heap))
            self.record(program).checked()
            self.assert_counts(program, "collector=serial", 0.05)

    @unittest.skipUnless(25 in LATER, "needs JDK 25")
    def test_compact_headers(self):
        program = java.on_jdk(25, java.program("Batches"), "-XX:+UseCompactObjectHeaders")
        self.record(program).checked()
        self.assert_counts(program, "collector=serial,Xmn=8m,Xms=16m,Xmx=128m", 0.03)
        self.record(java.on_jdk(25, java.program("Habits", "identities"), "-Xms8m",
                                "-XX:+UseCompactObjectHeaders")).checked()
        self.assertEqual(gcsim.info(self.trace)["warnings"], [])

    @unittest.skipUnless(LATER, "needs a JDK after 17")
    def test_what_parked_virtual_threads_hold_stays_alive(self):
        for version in LATER:
            self.record(java.on_jdk(version, java.program("Parked"))).checked()
            info = gcsim.info(self.trace)
            self.assertTrue(info["complete"], info["warnings"])
            self.assertAlmostEqual(info["peak_live_bytes"] / MIB, 19, delta=3)
            self.assertLess(info["final_live_bytes"], 5 * MIB)

    @unittest.skipUnless(21 in LATER, "needs JDK 21")
    def test_full_collections_that_several_threads_ask_for_gcsim_are_no_events(self):
        self.record(java.on_jdk(21, java.program("VirtualRequests", "local"), "-XX:+UseG1GC",
                                "-Xms256m", "-Xmx256m")).checked()
        self.assertNotIn("full_major", gcsim.info(self.trace)["events"])


class StartUp(case.Case):
    def test_sizes_are_the_jvm_s_for_random_flags(self):
        gcsim.synth("garbage", self.trace, "--allocate", "64KiB")
        choices = random.Random(16)
        for _ in range(30):
            version = choices.choice([*java.jdks()])
            collector = choices.choice(["Serial", "Parallel"])
            most = choices.choice([64, 300, 1024])
            flags = {"MaxHeapSize": most * MIB,
                     "InitialHeapSize": choices.choice([16, 50, most]) * MIB}
            for name, values in (("NewSize", [5, 40, 256]), ("MaxNewSize", [9, 45, 256])):
                if choices.random() < 0.5:
                    flags[name] = choices.choice(values) * MIB
            if choices.random() < 0.5:
                flags["NewRatio"] = choices.choice([1, 3, 8])
            with self.subTest(version=version, collector=collector, flags=flags):
                printed = process.run([java.jdks()[version], f"-XX:+Use{collector}GC",
                                       *(f"-XX:{name}={value}" for name, value in flags.items()),
                                       "-XX:+PrintFlagsFinal", "-version"]).checked().stdout
                young = int(re.findall(rb" NewSize += (\d+)", printed)[0])
                predicted = gcsim.document(
                    "replay", self.trace, "--model", f"hotspot-{collector.lower()}", "--no-cache",
                    "--set", ",".join(f"{name}={value}" for name, value in flags.items()),
                    "--set", f"jdk={version}")
                self.assertEqual(predicted["memory"]["minor_heap_bytes"], young)
                self.assertEqual(predicted["counts"]["peak_heap_bytes"],
                                 flags["InitialHeapSize"] - young)


class UsersRun(CollectorCase):
    def swept(self, *flags):
        self.record(java.program("Batches", flags=flags)).checked()
        return gcsim.document("sweep", self.trace, "--no-cache", "--vary", "Xmn=16m,32m")

    def test_current_is_the_collector_that_the_jvm_would_pick(self):
        for flags in ((), ("-XX:ActiveProcessorCount=1",), ("-XX:+UseParallelGC",),
                      ("-XX:MaxRAMPercentage=3",)):
            current = self.swept(*flags)["current"]
            real = self.measured(java.program("Batches", flags=flags), "AlwaysPreTouch=false")
            self.assertEqual((current["model"], current["settings"]),
                             (real["model"], real["settings"]))

    def test_current_is_absent_where_there_is_no_model(self):
        answer = self.swept("-XX:+UseZGC")
        self.assertNotIn("current", answer)
        self.assertNotIn("gain", answer["advice"])
        self.assertIn("-XX:-UseZGC -XX:+UseSerialGC", answer["advice"]["flags"])
        self.assert_error(1, "hotspot-z, which has no model", "replay", self.trace)

    def test_a_sweep_for_memory_keeps_a_margin_from_running_out(self):
        self.record(java.program("Batches", flags=("-Xmx256m",))).checked()
        answer = gcsim.document("sweep", self.trace, "--no-cache", "--minimize", "memory")
        self.assertEqual({it["model"] for it in answer["points"]},
                         {"hotspot-serial", "hotspot-parallel", "hotspot-g1"})
        live = gcsim.info(self.trace)["peak_live_bytes"]
        self.assertTrue(1.2 * live < answer["best"]["settings"]["Xmx"] < 3 * live)
        java.program("Batches", flags=("-Xmx256m", *answer["advice"]["flags"].split())
                     ).run().run.checked()
