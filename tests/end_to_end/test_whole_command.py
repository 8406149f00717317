"""An answer is about the command and all that it starts."""

import re
import shlex
import sys

from support import case, gcsim, java, process, programs, servers

OCAML = programs.system()
FORKS = OCAML.program("fork_shapes", "busy").command
BATCH = OCAML.program("batch").command[0]
MIB = 1 << 20
# Uses a second of CPU time, on any machine.
BURN = shlex.join([sys.executable, "-c", "import time\nwhile time.process_time() < 1: pass"])


def python(script):
    return shlex.join([sys.executable, "-c", script])


class Measured(case.Case):
    def measured(self, script, *options):
        output = self.scratch / "run.json"
        run = process.run([*gcsim.measurer(output, *options), "sh", "-c", script]).checked()
        return gcsim.load(output), run

    def test_one_process_is_the_whole_tree(self):
        output = self.scratch / "run.json"
        run = process.run([*gcsim.measurer(output), BATCH, "hold", "30"]).checked()
        result = gcsim.load(output)
        self.assertEqual((result["tree"]["processes"], result["cpu_share"]), (1, 1))
        self.assertEqual(result["tree"]["peak_resident_bytes"],
                         result["memory"]["peak_resident_bytes"])
        self.assertGreaterEqual(result["tree"]["cpu_seconds"], result["time"]["total_seconds"])
        self.assertIn("about batch, with 100% of the command's CPU time", run.stderr)

    def test_work_counts_wherever_it_runs(self):
        ignoring = python("import os, signal, time\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
                          f"os.system({BURN!r})")
        for script in (f"{BATCH}; {BURN}", f"{BATCH}; exec {BURN}", f"{BATCH}; setsid -f {BURN}",
                       f"{BATCH}; {ignoring}"):
            with self.subTest(script=script):
                result, _ = self.measured(script)
                others = result["others"]["cpu_seconds"]
                self.assertIn("python", max(others, key=others.get))
                self.assertGreater(result["tree"]["cpu_seconds"] - result["time"]["total_seconds"],
                                   0.85)
                self.assertLess(sum(others.values()), 1.8)

    def test_pages_that_forks_share_count_once(self):
        holder = python("import os, time\nshared = b'x' * (200 << 20)\n"
                        "for _ in range(3):\n if os.fork() == 0:\n"
                        "  own = b'y' * (50 << 20); time.sleep(3); os._exit(0)\n"
                        "for _ in range(3): os.wait()")
        result, _ = self.measured(f"{BATCH}; {holder}")
        self.assertAlmostEqual(result["tree"]["peak_resident_bytes"] / MIB, 365, delta=15)
        self.assertEqual(result["memory"]["peak_resident_bytes"] + result["memory"]["extra_bytes"],
                         result["tree"]["peak_resident_bytes"])

    def test_a_limit_is_for_each_named_process(self):
        work = shlex.join(OCAML.program("ends_badly", "20000000", "0").command)
        script = f"{work} && dd if=/dev/zero bs=100M count=1 | sleep 1"
        for options, status in ((), 3), (("--process", "ends_badly"), 0):
            run = gcsim.run("tune", "--runs", "5", "--max-memory", "90MiB", *options, "--", "sh",
                            "-c", script)
            self.assertEqual(run.status, status, run.stderr)


class Unrecorded(case.Case):
    def test_no_verdict_on_the_parent_alone(self):
        process.run([*gcsim.recorder(self.trace, "--process", "fork_shapes"), *FORKS]).checked()
        cause = r"most of the work was not recorded.*fork_shapes, with \d+%.*forks of fork_shapes"
        for command in "sweep", "sites":
            self.assert_error(1, cause, command, self.trace)
        self.assertIn("advice", gcsim.document("sweep", self.trace, "--partial", "--vary", "o=80"))

    def test_work_that_follows_the_recorded_process_is_named(self):
        command = ("sh", "-c", f"{OCAML.program('echo').command[0]} 0; {BURN}")
        process.run([*gcsim.recorder(self.trace), *command]).checked()
        self.assert_error(1, "not recorded.*went to python.*--process", "sweep", self.trace)
        output = self.scratch / "run.json"
        process.run([*gcsim.measurer(output), *command]).checked()
        self.assert_error(1, "went to python", "diff", output, output)

    def test_every_answer_names_its_process(self):
        process.run([*gcsim.recorder(self.trace), BATCH]).checked()
        for command in (("replay", self.trace), ("sweep", self.trace, "--vary", "o=80,200"),
                        ("sites", self.trace), ("diff", self.trace, self.trace),
                        ("tune", "--runs", "5", "--", BATCH)):
            self.assertIn(b"about batch, with 100% of the command's CPU time",
                          gcsim.run(*command).checked().stdout, command)


class SeveralJvms(case.Case):
    def test_the_line_reaches_each_of_them(self):
        jvm = java.program("TinyYoung",
                           flags=("-XX:+UseSerialGC", "-Xmn8m", "-XX:+PrintFlagsFinal"))
        script = f"{shlex.join(jvm.command)}; {shlex.join(jvm.command)}"
        recorder = gcsim.recorder(self.trace, "--process", "java")
        process.run([*recorder, "sh", "-c", script]).checked()
        advice = gcsim.document("sweep", *(self.scratch / it for it in self.traces()), "--no-cache",
                                "--vary", "Xmn=64m")["advice"]
        run = process.run(["sh", "-c", f'{advice["environment"]} sh -c "$0"', script]).checked()
        self.assertEqual(re.findall(rb" MaxNewSize += (\d+)", run.stdout), [b"67108864"] * 2)


class StartUp(case.Case):
    def setUp(self):
        super().setUp()
        port = servers.free_port()
        self.server = OCAML.program("socket_server", str(port), "startup").command
        self.window = ("--after", "1s", "--for", "500ms", "--load",
                       shlex.join(servers.wrk(port, 20)))

    def test_a_limit_holds_before_the_window_too(self):
        run = gcsim.run("tune", "--runs", "5", "--max-memory", "40MiB", *self.window, "--json",
                        "-o", self.scratch / "tune.json", "--", *self.server)
        self.assertEqual(run.status, 3, run.stderr)
        current = gcsim.load(self.scratch / "tune.json")["measured"][0]
        self.assertLess(current["memory"]["peak_resident_bytes"], 40 * MIB)
        self.assertGreater(current["tree"]["peak_resident_bytes"], 150 * MIB)

    def test_a_sweep_does_not_guess_at_it(self):
        process.run([*gcsim.recorder(self.trace, *self.window), *self.server]).checked()
        sweep = ("sweep", self.trace, "--vary", "o=80,1000", "--max-memory")
        self.assertEqual(gcsim.run(*sweep, "40MiB").status, 3)
        self.assertNotIn("environment", gcsim.document(*sweep, "300MiB")["advice"])
