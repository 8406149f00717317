"""--in-turns: the settings of a round are alive together, and only one runs at a time."""

import contextlib
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

from support import case, gcsim, java, paths, process, programs

OCAML = programs.system()
BATCH = OCAML.program("batch").command[0]
GRID = ("--vary", "s=32k,256k,1M")


class Turns(case.Case):
    def test_counts_are_those_of_ordinary_runs_and_the_wall_clock_is_left_out(self):
        points = []
        for options in (), ("--in-turns",):
            process.run([*gcsim.measurer(self.trace, *GRID, *options), BATCH]).checked()
            points.append(gcsim.load(self.trace)["points"])
        for ordinary, in_turns in zip(*points, strict=True):
            self.assertEqual(in_turns["counts"], ordinary["counts"])
            self.assertIn("mmu_10ms", ordinary["pauses"])
            self.assertNotIn("mmu_10ms", in_turns["pauses"])
            self.assertNotIn("paused_share", in_turns["time"])

    def test_each_run_has_all_of_the_input(self):
        measure = shlex.join(map(str, [*gcsim.measurer(self.trace, *GRID, "--in-turns"), BATCH]))
        for script in f"seq 200000 | {measure} stdin", f"seq 200000 >in; {measure} stdin <in":
            run = process.run(["sh", "-c", script], self.scratch).checked()
            self.assertEqual(run.stdout, b"200000 lines\n" * 3)

    def test_tune_and_verify_run_each_line_beside_the_current_settings(self):
        program = OCAML.program("batch").with_env(OCAMLRUNPARAM="s=8M")
        answer = self.scratch / "answer.json"
        run = program.run(gcsim.tuner(answer, "--in-turns", "--runs", "6", "--minimize", "memory"))
        self.assertRegex(run.run.checked().stderr, "run 3 of 6: the current settings.*\n.*run 4")
        self.assertNotIn("run 7", run.run.stderr)
        self.assertIn("environment", gcsim.load(answer)["advice"])
        self.record(program)
        sweep = [paths.GCSIM, "sweep", self.trace, "--vary", "s=1M", "--minimize", "memory", "-o",
                 answer, "--in-turns", "--runs", "2", "--verify", "--"]
        program.run(sweep).run.checked()
        self.assertEqual(gcsim.load(answer)["verification"]["best"]["runs"], 2)

    def test_what_reads_the_wall_clock_is_refused(self):
        self.assert_error(2, "window", "measure", "--in-turns", *GRID, "--for", "1s", "--", BATCH)
        jvm = java.program("TinyYoung").command
        run = gcsim.run("measure", "--in-turns", "--vary", "Xmn=8m,16m", "--", *jvm)
        self.assertEqual(run.status, 1)
        self.assertIn("by the wall clock", run.stderr)

    def states(self):
        """Of the programs that this test started, as /proc spells them."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"until\0{self.scratch}\0".encode() in (folder / "cmdline").read_bytes():
                    name, state = (folder / "stat").read_text().rsplit(")", 1)
                    found += [state.split()[0]] * name.endswith("steady")
        return found

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.states())
            time.sleep(0.002)

    def test_nothing_stays_stopped_however_gcsim_ends(self):
        # It runs until a file exists, and a script stands between it and gcsim.
        script = shlex.join(OCAML.program("steady", "until").command) + ' "$0"; true'
        self.scratch /= "never"
        for send, number in ((os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT),
                             (os.kill, signal.SIGKILL), (os.killpg, signal.SIGKILL)):
            command = [paths.GCSIM, "measure", "--in-turns", *GRID, "--", "sh", "-c", script,
                       self.scratch]
            with self.subTest(signal=number), subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                    start_new_session=True) as child:
                try:
                    self.wait_until(lambda: sorted(self.states()) == ["R", "T", "T"])
                finally:
                    send(child.pid, number)
                self.assertNotEqual(child.wait(), 0)
                self.wait_until(lambda: not self.states())
