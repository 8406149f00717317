"""gcsim ends all that it started for a trial, and nothing else, however it ends itself."""

import contextlib
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

from support import case, paths, programs, servers

SERVER = programs.system().program("socket_server").command[0]
BATCH = programs.system().program("batch").command[0]
SERVERS = {
    "workers": "exec {} workers",
    "start script": "{} plain; true",
    "daemon": "setsid -f {} workers",
}
LOADS = {
    "plain": "{}",
    "timeout": "timeout 60 {}",
    "setsid": "setsid -f {}",
}
ENDS = {
    "SIGTERM": lambda it: os.kill(it, signal.SIGTERM),
    "SIGKILL": lambda it: os.kill(it, signal.SIGKILL),
    "Ctrl-C": lambda it: os.killpg(it, signal.SIGINT),
    "SIGKILL for the group": lambda it: os.killpg(it, signal.SIGKILL),
}
PATIENCE_SECONDS = 60


class Leftovers(case.Case):
    def setUp(self):
        super().setUp()
        self.port = servers.free_port()
        self.log = self.scratch / "log"
        self.addCleanup(self.end_all)

    def started(self, tag="GCSIM_TEST"):
        """The processes that descend from this test, by their environment."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"{tag}={self.scratch}\0".encode() in (folder / "environ").read_bytes():
                    found[int(folder.name)] = (folder / "comm").read_text().strip()
        return found

    def end_all(self):
        for it in self.started() | self.started("BYSTANDER"):
            with contextlib.suppress(ProcessLookupError):
                os.kill(it, signal.SIGKILL)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, (self.started(), self.log.read_text()))
            time.sleep(0.005)

    @contextlib.contextmanager
    def gcsim(self, *arguments):
        """The bystander is the same program, and a child that gcsim inherits from its shell."""
        self.end_all()
        script = (f"BYSTANDER=$0 setsid {SERVER} {servers.free_port()} plain & "
                  'GCSIM_TEST=$0 exec "$@"')
        with self.log.open("w") as log, subprocess.Popen(
                ["sh", "-c", script, self.scratch, paths.GCSIM, *arguments], cwd=self.scratch,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True) as child:
            try:
                yield child
                self.wait_until(lambda: child.poll() is not None)
            finally:
                child.kill()
        self.wait_until(lambda: list(self.started("BYSTANDER").values()) == ["socket_server"])

    def assert_none_left(self):
        self.wait_until(lambda: not self.started())
        self.assertEqual(len(self.started("BYSTANDER")), 1)

    def server(self, kind):
        return "--", "sh", "-c", SERVERS[kind].format(f"{SERVER} {self.port}")

    def load(self, kind):
        return "--load", LOADS[kind].format(shlex.join(servers.wrk(self.port, 100)))

    def test_each_run_ends_its_server_and_its_load(self):
        for server, load in zip(SERVERS, LOADS):
            with self.subTest(server=server, load=load):
                with self.gcsim("measure", "--runs", "2", "--for", "600ms", *self.load(load),
                                *self.server(server)) as child:
                    while child.poll() is None:
                        self.assertLessEqual(list(self.started().values()).count("wrk"), 1)
                        time.sleep(0.02)
                self.assertEqual(child.returncode, 0, self.log.read_text())
                self.assertEqual(set(self.started().values()) - {"signal relay"}, set())
                self.assert_none_left()

    def test_gcsim_is_ended_under_load(self):
        for server in SERVERS:
            for (end, send), load in zip(ENDS.items(), [*LOADS, "timeout"]):
                with self.subTest(server=server, load=load, end=end):
                    with self.gcsim("record", "--for", "1h", *self.load(load),
                                    *self.server(server)) as child:
                        self.wait_until(lambda: "wrk" in self.started().values())
                        send(child.pid)
                    self.assertNotEqual(child.returncode, 0)
                    self.assert_none_left()

    def test_tune_is_ended_in_each_stage(self):
        stages = {"--before": "prepared", "recording": "run 1", "measuring": "run 2",
                  "simulation": "by simulation", "a candidate": "run 3"}
        for stage, sign in stages.items():
            before = "setsid -f sleep 100; echo prepared" + "; sleep 100" * (stage == "--before")
            for end in "SIGTERM", "SIGKILL":
                with self.subTest(stage=stage, end=end):
                    with self.gcsim("tune", "--before", before, "--", "sh", "-c",
                                    f"setsid -f sleep 100; {BATCH}") as child:
                        self.wait_until(lambda: sign in self.log.read_text())
                        if stage != "simulation":
                            self.wait_until(lambda: "sleep" in self.started().values())
                        ENDS[end](child.pid)
                    self.assert_none_left()

    def test_sigterm_reaches_the_server_behind_a_script(self):
        for server in "start script", "daemon":
            with self.subTest(server=server):
                with self.gcsim("measure", *self.server(server)) as child:
                    self.wait_until(lambda: "socket_server" in self.started().values())
                    child.terminate()
                self.assertEqual(child.returncode, -signal.SIGTERM)
                self.assert_none_left()

    def test_a_single_run_keeps_the_daemon_that_it_starts(self):
        with self.gcsim("record", "--", "sh", "-c", f"setsid -f sleep 100; {BATCH}") as child:
            pass
        self.assertEqual(child.returncode, 0)
        self.wait_until(lambda: list(self.started().values()) == ["sleep"])
