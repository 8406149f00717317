"""`gcsim read` on what the installed perf, gprof and java print."""

import re
import shutil
from collections import Counter

from support import gcsim, paths, process, programs
from support.reading import ReadCase

OCAML = programs.system()


def folded(script):
    """The stacks that `perf script -F ip,sym` prints, leaf first, as a flame graph takes them."""
    stacks = Counter(";".join(["program", *reversed(re.findall(r"(?m)^\s*\w+ (.+)$", sample))])
                     for sample in script.strip().split("\n\n"))
    return "".join(f"{stack} {count}\n" for stack, count in stacks.items())


class RealTools(ReadCase):
    def tool(self, *command):
        return process.run(command, self.scratch).checked().stdout

    def need(self, *command):
        if not shutil.which(command[0]):
            self.skipTest(f"{command[0]} is not installed")
        if (run := process.run(command, self.scratch)).status != 0:
            self.skipTest(f"{command[0]} cannot run here: {run.stderr}")

    def test_perf(self):
        record = ("perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-g", "--")
        self.need(*record, "true")
        self.tool(*record, *OCAML.program("long_queue").command)
        flat, *others = (self.read(self.tool("perf", "report", "--stdio", *options)) for options in
                         (["--no-children", "-g", "none"], [], ["--no-demangle", "--sort", "sym"]))
        self.assertGreater(flat["profile"]["gc_shares"]["minor collection"], 0)
        for reading in others:
            self.assertAlmostEqual(reading["time"]["gc_share"], flat["time"]["gc_share"], places=2)
        stacks = self.read(folded(self.tool("perf", "script", "-F", "ip,sym").decode()))
        in_gc = stacks["details"]["samples_in_gc_functions"] / stacks["details"]["samples"]
        self.assertAlmostEqual(in_gc, flat["time"]["gc_share"], delta=0.01)

    def test_gprof(self):
        self.need("gprof", "--version")
        program = OCAML.program("long_queue", flags=("-ccopt", "-pg"))
        self.tool(*program.command)
        brief, full = (self.read(self.tool("gprof", *options, program.command[0]))
                       for options in (["-p", "-b"], ["-p"]))
        self.assertEqual(brief, full)
        self.assertGreater(brief["time"]["gc_share"], 0)
        gcsim.synth("queue", self.trace, "--allocate", "8MiB")
        predicted = gcsim.document("replay", self.trace, "--baseline", self.file(
            self.tool("gprof", program.command[0])))
        self.assertAlmostEqual(predicted["time"]["gc_share"], full["time"]["gc_share"], delta=0.01)

    def test_java(self):
        self.need("javac", "-d", ".", paths.PROGRAMS / "java/Churn.java")
        for collector, log in (("Serial", "gc"), ("Parallel", "gc*::time,pid"), ("G1", "gc*")):
            with self.subTest(collector):
                text = self.tool("java", f"-XX:+Use{collector}GC", "-Xms64m", "-Xmx64m",
                                 f"-Xlog:{log}", "Churn")
                reading = self.read(text)
                young, full = (int(re.findall(rb"(?:%b) ran (\d+)" % names, text)[0])
                               for names in (b"Copy|Scavenge|Young Generation",
                                             b"MarkSweep|Compact|Old Generation"))
                cycles = len(re.findall(rb"Pause Cleanup .*ms\n", text))
                self.assertEqual(reading["model"], f"hotspot-{collector.lower()}")
                self.assert_figures(reading["counts"], minor_collections=young,
                                    major_collections=full + cycles)
                self.assertEqual(reading["warnings"], [])
                self.assert_survives_pasting(text.decode())

    def test_java_with_a_concurrent_collector(self):
        self.need("javac", "-d", ".", paths.PROGRAMS / "java/Churn.java")
        for collector in ("Z", "Shenandoah"):
            with self.subTest(collector):
                java = ("java", f"-XX:+Use{collector}GC", "-Xmx256m")
                self.need(*java, "-version")
                text = self.tool(*java, "-Xlog:gc*", "Churn").decode()
                ms = [float(it) for it in re.findall(r"GC\(\d+\).* Pause .* ([\d.]+)ms\n", text)]
                reading = self.read(text)
                self.assertEqual(reading["model"], f"hotspot-{collector.lower()}")
                self.assert_figures(reading["pauses"], count=len(ms), max_seconds=max(ms) / 1e3)
                self.assert_figures(reading["details"], paused_seconds=sum(ms) / 1e3)
                self.assertNotIn("minor_collections", reading.get("counts", {}))
