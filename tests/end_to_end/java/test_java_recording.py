"""Recording a JVM: the program behaves as ever, and its trace says what it did."""

import dataclasses
import shlex
import unittest

from support import case, gcsim, java, paths, process
from support.workload import Workload

MIB = 1 << 20


def habit(name: str, *flags: str) -> Workload:
    return java.program("Habits", name, flags=flags)


def requests(info):
    """All events but those for the JDK's own soft references and direct buffers."""
    return {kind: n for kind, n in info["events"].items() if kind not in ("soft", "off_heap")}


class JavaCase(case.Case):
    def info(self, workload):
        self.record(workload)
        return gcsim.info(self.trace)

    def assert_mebibytes(self, size, least):
        """The JVM itself allocates and keeps a little."""
        self.assertTrue(least <= size / MIB < least + 4, f"{size / MIB} MiB, not {least}")


class Contents(JavaCase):
    def check_drop(self, kept, *flags):
        info = self.info(habit("drop", "-Xbatch", *flags))
        self.assertEqual((info["runtime"], info["complete"], info["warnings"]),
                         ("hotspot-17", True, []))
        self.assert_mebibytes(info["allocated_bytes"], 112 + kept)
        self.assert_mebibytes(info["peak_live_bytes"], kept)
        self.assert_mebibytes(info["final_live_bytes"], 0)

    def test_null_store_from_compiled_code_is_seen(self):
        self.check_drop(16)

    def test_uncompressed_pointers(self):
        self.check_drop(17, "-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers")

    def test_arrays_larger_than_eden_come_in_short_epochs(self):
        info = self.info(habit("largeArrays"))
        self.assert_mebibytes(info["allocated_bytes"], 206)
        self.assert_mebibytes(info["final_live_bytes"], 22)
        self.assertLess(info["peak_live_bytes"], 32 * MIB)
        self.assertGreater(info["epochs"], 50)
        self.assertEqual(info["direct_bytes"], 0)

    def test_references_finalisers_and_explicit_collections(self):
        events = self.info(habit("awaitCollector"))["events"]
        self.assertEqual((events["full_major"], events["finaliser"]), (2, 100))
        text = self.scratch / "trace.txt"
        gcsim.run("export", self.trace, "-o", text).checked()
        self.assertGreater(text.read_text().count("kind=reference"), 100)

    def test_disabled_explicit_collection_is_no_event(self):
        info = self.info(habit("directBuffers", "-XX:+DisableExplicitGC"))
        self.assertNotIn("full_major", info["events"])

    def test_metaspace_collection(self):
        info = self.info(habit("surroundings", "-XX:+UseSerialGC", "-Xshare:off",
                               "-XX:MetaspaceSize=4m"))
        self.assertEqual((info["complete"], requests(info)), (True, {"major": 1}))

    def test_collection_that_agents_are_not_told_of(self):
        info = self.info(habit("histogram"))
        self.assertEqual((info["warnings"], requests(info)), ([], {"full_major": 1}))

    def test_settings_are_the_users_own(self):
        workload = habit("rotate", "-XX:+UseSerialGC", "-Xms32m", "-Xmx99m", "-Xmn8m",
                         "-XX:MaxTenuringThreshold=3")
        env = {"JAVA_TOOL_OPTIONS": "-XX:SurvivorRatio=4"}
        settings = self.info(dataclasses.replace(workload, env=env))["settings"]
        expected = {"Xms": 32 * MIB, "Xmx": 100 * MIB, "Xmn": 8 * MIB, "SurvivorRatio": 4,
                    "MaxTenuringThreshold": 3, "MinHeapFreeRatio": 40, "MaxHeapFreeRatio": 70,
                    "NewRatio": 2, "TargetSurvivorRatio": 50, "AlwaysPreTouch": 0, "jdk": 17}
        self.assertEqual({name: settings[name] for name in expected}, expected)

    def test_warns_of_racing_threads(self):
        info = self.info(habit("racingThreads"))
        self.assert_mebibytes(info["allocated_bytes"], 400)
        self.assertRegex("".join(info["warnings"]), "^many threads")

    def test_a_weak_table_is_emptied_as_it_goes(self):
        self.assertLess(self.info(habit("weakTable", "-Xmn4m"))["peak_live_bytes"], 12 * MIB)


class Transparency(JavaCase):
    def test_program_sees_its_own_options_environment_and_heap_limit(self):
        run = self.record(habit("surroundings", "-XX:+UseSerialGC", "-Xmx100m", "-Xmn10m"))
        self.assertRegex(run.stderr, r"\Agcsim: wrote [^\n]*\n\Z")

    def test_other_collector_gives_way(self):
        flags = "-XX:+UseG1GC", "-XX:+UseStringDeduplication", "-XX:-UsePerfData"
        self.assertTrue(self.info(habit("rotate", *flags))["complete"])

    def test_direct_buffers_are_freed(self):
        info = self.info(habit("directBuffers", "-XX:MaxDirectMemorySize=16m"))
        self.assertGreater(info["events"]["full_major"], 0)

    def test_exit_while_another_thread_allocates(self):
        self.assertEqual(self.record(habit("exitFromThread")).status, 7)
        self.assertTrue(gcsim.info(self.trace)["complete"])

    def test_a_long_run_with_little_live_data_does_not_fill_the_heap(self):
        for name in ("rotate", "largeGarbage"):
            info = self.info(habit(name, "-XX:MaxRAM=192m"))
            self.assertEqual((info["complete"], info["warnings"]), (True, []))
            self.assert_mebibytes(info["allocated_bytes"], 200)

    def test_full_recording_heap_ends_the_trace_and_not_the_program(self):
        info = self.info(habit("hoard", "-XX:MaxRAM=192m", "-Xms8m", "-Xmx200m"))
        self.assertFalse(info["complete"])
        self.assertIn("the recording heap filled", info["warnings"][0])
        self.assertTrue(50 * MIB < info["allocated_bytes"] < 70 * MIB, info["allocated_bytes"])

    def test_hashes_and_locks_come_through_compactions(self):
        info = self.info(habit("identities", "-Xms8m"))
        self.assertEqual(info["warnings"], [])
        self.assertEqual(gcsim.replay(self.trace)["counts"]["lost_references"], 0)

    def test_runtime_and_the_beans_show_the_user_s_heap(self):
        for collector in ("Serial", "G1"):
            self.record(habit("heapFigures", f"-XX:+Use{collector}GC", "-Xms64m", "-Xmx128m"))

    def test_launcher_script_that_checks_the_version_first(self):
        command = habit("rotate").command
        script = f"{command[0]} -version 2>/dev/null && {shlex.join(command)}; echo $?"
        info = self.info(Workload("script", ("sh", "-c", script)))
        self.assertEqual(info["command"], ["java", *command[1:-4], "Habits"])

    def test_javac_is_recorded_and_replays(self):
        source = java.source("Habits")
        info = self.info(Workload("javac", (java.tool("javac"), "-d", ".", source.name),
                                  inputs=(source,), outputs=("Habits.class",)))
        self.assertEqual((info["complete"], info["warnings"]), (True, []))
        replayed = gcsim.replay(self.trace)["counts"]
        self.assertAlmostEqual(replayed["allocated_bytes"] / info["allocated_bytes"], 1, delta=0.05)


class Refusals(case.Case):
    def check(self, command, cause, stdout=b"", env=None):
        run = process.run([*gcsim.recorder(self.trace), *command], env=env)
        self.assertEqual((run.status, run.stdout), (1, stdout), run.stderr)
        self.assertRegex(run.stderr, cause)
        self.assertEqual(self.traces(), [])

    @unittest.skipUnless((paths.BUILD / "jdk-8").exists(), "needs JDK 8")
    def test_unknown_jdk(self):
        self.check([paths.BUILD / "jdk-8/bin/jar", "tf", "absent.jar"], "gcsim.*Use OpenJDK")
        keytool = shlex.quote(str(paths.BUILD / "jdk-8/bin/keytool"))
        self.check(["sh", "-c", f"{keytool} -help && echo finished"], "gcsim.*Use OpenJDK",
                   b"finished\n")

    def test_jvm_that_rejects_its_options(self):
        self.check(habit("drop", "-Xbogus").command, "the JVM did not start")

    def test_collector_that_cannot_be_overruled(self):
        self.check(habit("drop").command, "_JAVA_OPTIONS", env={"_JAVA_OPTIONS": "-XX:+UseG1GC"})
