"""`gcsim measure` against what the kernel and the program itself say happened."""

import json
import re
import sys

from support import case, gcsim, java, process, programs

OCAML = programs.system()
IGNORING_CHILDREN = (sys.executable, "-c", "import os, signal, sys;"
                     "signal.signal(signal.SIGCHLD, signal.SIG_IGN);"
                     "os.execv(sys.argv[1], sys.argv[1:])")


def kernel_figures(workload):
    printed = workload.run().run.checked().stdout.decode()
    return {name: int(size) << 10 for name, size in re.findall(r"(\w+):\s+(\d+) kB", printed)}


class TruthCase(case.Case):
    def setUp(self):
        super().setUp()
        self.output = self.scratch / "run.json"


class ResidentMemory(TruthCase):
    def check(self, workload, truth=lambda kernel: kernel["VmHWM"]):
        """Now and then a JVM's compiler takes 10 or 20 MiB more, so the least of 3 runs counts."""
        def measured():
            workload.run(gcsim.measurer(self.output)).run.checked()
            return gcsim.load(self.output)["memory"]["peak_resident_bytes"]

        kernel = min((kernel_figures(workload) for _ in range(3)), key=truth)
        self.assertAlmostEqual(min(measured() for _ in range(3)) / truth(kernel), 1, delta=0.03)
        return kernel

    def test_shared_memory_counts(self):
        program = OCAML.program("shared_memory", f"/dev/shm/{self.scratch.name}", "40")
        self.assertGreaterEqual(self.check(program)["RssShmem"], 40 << 20)

    def test_jvm_with_private_memory(self):
        self.check(java.program("Holder", "4000000", flags=("-XX:+UseSerialGC", "-Xmx512m")))

    def test_heap_that_is_mapped_three_times_counts_once(self):
        def once(kernel):
            return kernel["RssAnon"] + kernel["RssFile"] + kernel["Pss_Shmem"]

        flags = ("-XX:+UseZGC", "-Xms600m", "-Xmx600m", "-XX:+AlwaysPreTouch")
        kernel = self.check(java.program("Holder", "4000000", flags=flags), once)
        self.assertGreater(kernel["VmHWM"], 1.1 * once(kernel))


class IgnoredChildSignal(TruthCase):
    def test_exit_status_is_passed_on(self):
        for prefix in (gcsim.measurer(self.output), gcsim.recorder(self.trace)):
            run = OCAML.program("echo", "7").run([*IGNORING_CHILDREN, *prefix]).run
            self.assertEqual(run.status, 7, run.stderr)

    def test_command_still_inherits_it(self):
        command = ["/bin/grep", "SigIgn", "/proc/self/status"]
        plain = process.run([*IGNORING_CHILDREN, *command]).checked()
        measured = process.run([*IGNORING_CHILDREN, *gcsim.measurer(self.output), *command])
        self.assertEqual(measured.stdout, plain.stdout)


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


class SettingsWithoutEffect(TruthCase):
    def check(self, workload, cause, *options, env=None):
        run = workload.run(gcsim.measurer(self.output, *options), env=env).run
        self.assertEqual(run.status, 1, run.stderr)
        self.assertRegex(run.stderr, cause)
        self.assertFalse(self.output.exists())

    def test_java_options_that_win(self):
        program = java.program("Holder", "10")
        for variable, values in (("-Xmn16m", "Xmn=32m,128m"), ("-Xmx64m", "Xmx=128m,256m"),
                                 ("-XX:SurvivorRatio=3", "SurvivorRatio=2,8")):
            with self.subTest(variable):
                self.check(program, "did not take effect.*_JAVA_OPTIONS", "--vary", values,
                           env={"_JAVA_OPTIONS": variable})

    def test_java_options_that_name_another_setting_do_no_harm(self):
        java.program("Holder", "10").run(
            gcsim.measurer(self.output, "--set", "collector=serial,Xmn=32m"),
            env={"_JAVA_OPTIONS": "-Xmx256m"}).run.checked()
        self.assertEqual(gcsim.load(self.output)["memory"]["minor_heap_bytes"], 32 << 20)

    def test_jvm_that_overrules_or_ignores_a_setting(self):
        for flags, setting, cause in (
                ("-Xmx64m", "Xmn=128m", "Xmn=128M did not take effect"),
                ("-XX:+UseZGC", "Xmn=32m", "no generations"),
                ("-XX:+UseG1GC -XX:G1HeapRegionSize=4m", "Xmn=1m", "less than one of G1's regions"),
                ("-XX:+UseParallelGC -XX:InitialSurvivorRatio=8", "SurvivorRatio=2", "wins over"),
                ("-Xmn16m", "NewRatio=4", "fix the young generation")):
            with self.subTest(flags):
                program = java.program("Holder", "10", flags=tuple(flags.split()))
                self.check(program, cause, "--set", setting)

    def test_setting_of_another_runtime(self):
        self.check(java.program("Holder", "10"), "no such setting", "--set", "o=80")
        self.check(OCAML.program("echo", "0"), "no such setting", "--set", "Xmn=8m")
