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
