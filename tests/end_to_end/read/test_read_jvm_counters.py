"""`gcsim read` on real logs with many diagnostic flags at once, against the JVM's own counters."""

import re
import shutil

from support import paths, process
from support.reading import ReadCase

JDK_8 = paths.BUILD / "jdk-8" / "bin" / "java"
LEGACY_FLAGS = ["-XX:PrintFLSStatistics=1", "-XX:PrintCMSStatistics=1", *(
    f"-XX:+{flag}" for flag in """
    PrintGCDetails PrintGCTimeStamps PrintGCDateStamps PrintGCID PrintAdaptiveSizePolicy
    PrintTenuringDistribution PrintReferenceGC PrintHeapAtGC PrintGCApplicationStoppedTime
    PrintClassHistogramBeforeFullGC PrintPromotionFailure PrintTLAB PrintPLAB
    PrintGCTaskTimeStamps CMSScavengeBeforeRemark""".split())]
UNIFIED_FLAGS = (["-Xlog:gc*=debug,gc+age*=trace,gc+ergo*=trace,gc+phases*=trace,safepoint"
                  ":file=gc.log:time,uptimemillis,pid,tid,level,tags:filecount=0"],
                 ["-Xlog:gc,gc+phases:file=gc.log:uptime:filecount=0"])


def late_pauses(log, collector):
    """Of cycles that began after the program's last collection. Its counters may lack them."""
    rest = log.rpartition(b"(System.gc())")[2]
    if collector == "Shenandoah":  # names the cause as a cycle begins, and Z as it ends
        rest = rest.partition(b"Trigger")[2]
    return len(re.findall(rb"Pause [^\n]*\dms\n", rest))


class Counters(ReadCase):
    def setUp(self):
        super().setUp()
        if not shutil.which("javac"):
            self.skipTest("javac is not installed")
        process.run(["javac", "--release", "8", "-d", ".", paths.PROGRAMS / "java/Pressure.java"],
                    self.scratch).checked()

    def check(self, java, collector, flags):
        heap = "48m" if collector == "Z" else "32m"
        run = process.run([java, f"-XX:+Use{collector}GC", f"-Xms{heap}", f"-Xmx{heap}", *flags,
                           "Pressure", "22000"], self.scratch)
        if re.search("Unrecognized VM option 'Use|not supported", run.stderr):
            self.skipTest(f"{java} has no {collector}")
        counters = re.findall(r"(?m)^(.+): (\d+) in (\d+) ms$", run.checked().stderr)
        log = (self.scratch / "gc.log").read_bytes()
        reading = self.read(log)

        def counted(names):
            return sum(int(count) for name, count, _ in counters if re.search(names, name))

        self.assertIn("verdict", reading, reading["warnings"])
        self.assertIn("paused_share", reading["time"], reading["warnings"])
        if collector in ("Z", "Shenandoah"):
            self.assertIn(reading["pauses"]["count"] - counted("Pauses"),
                          range(late_pauses(log, collector) + 1))
            return
        self.assertEqual(reading["counts"]["minor_collections"],
                         counted("Copy|Scavenge|ParNew|Young"))
        if collector == "ConcMarkSweep":  # its other counter includes concurrent cycles
            return
        # No counter has G1's marking cycles.
        cycles = len(re.findall(rb"(?:Pause C|GC c)leanup[^\n]*->", log))
        self.assertEqual(reading["counts"]["major_collections"], counted("MarkSweep|Old") + cycles)
        self.check_time(reading["time"]["gc_seconds"], sum(int(ms) for _, _, ms in counters) / 1e3)

    def check_time(self, logged, counted):
        """Their ratio depends on the machine's load, so the statistical checks have it."""
        self.assertGreater(logged, 0)

    def test_jdk_8(self):
        if not JDK_8.exists():
            self.skipTest("scripts/setup-jdk has not run")
        for collector in ("Serial", "Parallel", "ConcMarkSweep", "G1"):
            with self.subTest(collector):
                self.check(JDK_8, collector, ["-Xloggc:gc.log", *LEGACY_FLAGS])

    def test_unified_logs(self):
        for java in ("java", *sorted(set(paths.BUILD.glob("jdk-*/bin/java")) - {JDK_8})):
            for collector in ("Serial", "Parallel", "G1", "Z", "Shenandoah"):
                for flags in UNIFIED_FLAGS:
                    with self.subTest(collector, java=java, flags=flags):
                        self.check(java, collector, flags)
