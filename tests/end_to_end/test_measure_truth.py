"""`gcsim measure` against what the kernel and the program itself say happened."""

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
    runs = 1
    jvm_flags: tuple[str, ...] = ("-XX:TieredStopAtLevel=1",)  # C2 may take 10 or 20 MiB more

    def check(self, workload, truth=lambda kernel: kernel["VmHWM"]):
        def measured():
            workload.run(gcsim.measurer(self.output)).run.checked()
            return gcsim.load(self.output)["memory"]["peak_resident_bytes"]

        kernel = min((kernel_figures(workload) for _ in range(self.runs)), key=truth)
        least = min(measured() for _ in range(self.runs))
        self.assertAlmostEqual(least / truth(kernel), 1, delta=0.03)
        return kernel

    def test_shared_memory_counts(self):
        program = OCAML.program("shared_memory", f"/dev/shm/{self.scratch.name}", "40")
        self.assertGreaterEqual(self.check(program)["RssShmem"], 40 << 20)

    def test_jvm_with_private_memory(self):
        flags = ("-XX:+UseSerialGC", "-Xmx512m", *self.jvm_flags)
        self.check(java.program("Holder", "4000000", flags=flags))

    def test_heap_that_is_mapped_three_times_counts_once(self):
        def once(kernel):
            return kernel["RssAnon"] + kernel["RssFile"] + kernel["Pss_Shmem"]

        flags = ("-XX:+UseZGC", "-Xms600m", "-Xmx600m", "-XX:+AlwaysPreTouch", *self.jvm_flags)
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
