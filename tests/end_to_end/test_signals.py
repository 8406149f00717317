"""Signals for gcsim reach the program once, and a sandbox does not mind gcsim's code."""

import dataclasses
import fcntl
import os
import signal
import subprocess
import sys
import termios
import time

from support import case, gcsim, java, process, programs, seccomp

PROGRAM = programs.system().program("signals")


class Signals(case.Case):
    def started(self, **options):
        for prefix in (gcsim.recorder(self.trace), gcsim.measurer(self.trace)):
            given = {name: make() for name, make in options.items()}
            with subprocess.Popen([*prefix, *PROGRAM.command], stdout=subprocess.PIPE, text=True,
                                  stderr=subprocess.DEVNULL, start_new_session=True,
                                  **given) as child:
                self.assertEqual(child.stdout.readline(), "ready\n")
                yield child
                self.assertEqual((child.stdout.read(), child.wait()), ("", 3))
            self.trace.unlink()

    def check(self, send):
        for child in self.started():
            for name in ("usr1", "usr2", "int", "usr1", "term"):
                send(child.pid, getattr(signal, "SIG" + name.upper()))
                self.assertEqual(child.stdout.readline(), name + "\n")
                time.sleep(0.05)  # for a second copy to show

    def test_sent_to_gcsim(self):
        self.check(os.kill)

    def test_sent_to_the_process_group(self):
        self.check(os.killpg)

    def test_a_terminal_s_interrupt_and_hang_up(self):
        terminals = []

        def terminal():
            terminals.append(os.openpty())
            self.addCleanup(os.close, terminals[-1][1])
            return terminals[-1][1]

        def take_control():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        for child in self.started(stdin=terminal, preexec_fn=lambda: take_control):
            os.write(terminals[-1][0], b"\x03")
            self.assertEqual(child.stdout.readline(), "int\n")
            time.sleep(0.05)
            os.close(terminals[-1][0])
            self.assertEqual(child.stdout.readline(), "hup\n")


class InterruptedTuning(case.Case):
    def interrupt(self, program, run):
        """Ctrl-C comes while that run of the command waits. Returns the JSON, and all the text."""
        script = f'echo >> runs; [ $(wc -l < runs) = {run} ] && : > waits && sleep 60; exec "$0"'
        output = self.scratch / "tune.json"
        command = [*gcsim.tuner(output, "--max-memory", "40MiB"), "sh", "-c", script, program]
        with subprocess.Popen(command, cwd=self.scratch, stdin=subprocess.DEVNULL, text=True,
                              env=os.environ | {"OCAMLRUNPARAM": "s=32M"}, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, start_new_session=True) as child:
            while child.poll() is None and not (self.scratch / "waits").exists():
                time.sleep(0.005)
            os.killpg(child.pid, signal.SIGINT)
            text = child.stdout.read()
        self.assertEqual(child.returncode, -signal.SIGINT, text)
        self.assertEqual((self.scratch / "runs").read_text(), "\n" * run)
        return gcsim.load(output), text

    def test_the_recording_gives_a_line_that_is_called_untried(self):
        answer, text = self.interrupt(programs.system().program("batch").command[0], 2)
        self.assertIn("has not been tried in a real run", text)
        self.assertLess(answer["best"]["settings"]["s"], answer["current"]["settings"]["s"])

    def test_a_search_by_plain_runs_shows_what_it_measured(self):
        answer, text = self.interrupt(programs.system().compile("batch", "-ccopt", "-static"), 4)
        self.assertIn("ended the search early", text)
        self.assertGreater(answer["current"]["memory"]["peak_resident_bytes"], 40 << 20)


class Sandbox(case.Case):
    filtered = (sys.executable, seccomp.__file__)

    def test_the_filter_kills(self):
        script = f"import ctypes; ctypes.CDLL(None).syscall({seccomp.FORBIDDEN['mincore']})"
        self.assertEqual(process.run([*self.filtered, sys.executable, "-c", script]).status,
                         -signal.SIGSYS)

    def test_programs_are_recorded_and_measured_under_it(self):
        toolchains = filter(None, (programs.system(), programs.conda("5.3")))
        for program in (*(it.program("untouched_buffers") for it in toolchains),
                        java.program("Habits", "rotate")):
            with self.subTest(program=program.command[0]):
                program = dataclasses.replace(program, command=(*self.filtered, *program.command))
                self.record(program).checked()
                self.assertTrue(gcsim.info(self.trace)["complete"])
                program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
