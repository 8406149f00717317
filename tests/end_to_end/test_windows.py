"""--after, --for and --load.

A program that must outlast its window runs until gcsim has written the file.
"""

import functools
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import case, gcsim, java, process, programs, servers

TOOLCHAINS = [it for it in (programs.system(), programs.conda("4.14"), programs.conda("5.3"),
                            programs.debian("5.4"), programs.debian("5.5")) if it]
WINDOW = ("--after", "0.4s", "--for", "0.5s")


class WindowCase(case.Case):
    def setUp(self):
        super().setUp()
        self.output, self.pid = self.scratch / "run.json", self.scratch / "pid"
        self.naming_itself = ("sh", "-c", 'echo $$ >"$0.part"; mv "$0.part" "$0"; exec "$@"',
                              self.pid)

    def through_window(self, watcher, file, program, *options):
        """`program` makes the workload from the name of a file that tells it to finish."""
        finish = self.scratch / "finish"
        for it in file, finish:
            it.unlink(missing_ok=True)
        with ThreadPoolExecutor() as pool:
            running = pool.submit(program(str(finish)).run, watcher(file, *options))
            while not (file.exists() or running.done()):
                time.sleep(0.01)
            finish.touch()
        return running.result().run.checked()

    def wait_until(self, child, condition):
        while not condition():
            self.assertIsNone(child.poll())
            time.sleep(0.01)

    def wait_for_work(self, child, seconds):
        """Until the program behind `naming_itself` has had that much CPU time."""
        self.wait_until(child, self.pid.exists)
        stat = Path("/proc", self.pid.read_text().strip(), "stat")
        self.pid.unlink()
        ticks = seconds * os.sysconf("SC_CLK_TCK")
        self.wait_until(child, lambda: sum(map(int, stat.read_text().split()[13:15])) >= ticks)


class Ocaml(WindowCase):
    def test_the_program_runs_on_and_its_window_replays(self):
        for toolchain in TOOLCHAINS:
            with self.subTest(runtime=toolchain.runtime):
                program = functools.partial(toolchain.program, "steady", "until")
                run = self.through_window(gcsim.recorder, self.trace, program, *WINDOW)
                self.assertNotIn("warning", run.stderr)
                self.assertAlmostEqual(int(run.stdout) / 262_144, 1, delta=0.05)
                self.through_window(gcsim.measurer, self.output, program, "--set", "s=64k,o=200",
                                    *WINDOW)
                point, = gcsim.document("compare", self.trace, self.output, "--no-cache")["points"]
                predicted, real = point["predicted"]["counts"], point["measured"]["counts"]
                self.assertEqual(predicted["lost_references"], 0)
                self.assertAlmostEqual(real["allocated_bytes"], predicted["allocated_bytes"],
                                       delta=8)
        self.assert_error(1, "stretch of time", "diff", self.trace, self.trace)

    def test_the_file_is_ready_while_the_program_runs_or_idles(self):
        server = programs.system().program("server")
        for prefix in gcsim.recorder(self.trace, *WINDOW), gcsim.measurer(self.trace, *WINDOW):
            for stops_allocating in False, True:
                with subprocess.Popen([*prefix, *self.naming_itself, *server.command],
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=subprocess.DEVNULL) as child:
                    self.wait_for_work(child, 0.7)  # by when the window has opened
                    child.stdin.write(b"\n" * stops_allocating)
                    child.stdin.flush()
                    self.wait_until(child, self.trace.exists)
                    self.assertEqual((child.communicate(b"\n\n")[0], child.returncode),
                                     (b"done\n", 0))
                self.trace.unlink()

    def test_a_heap_that_still_grows_is_named(self):
        # In a window that opens early, growth is most of the heap at any speed.
        for keeps, after, grows in ("1000000000", "0.1s", True), ("1000", "0.4s", False):
            def program(file):
                return programs.system().program("hoard", file, keeps)

            for watcher, file in (gcsim.recorder, self.trace), (gcsim.measurer, self.output):
                self.through_window(watcher, file, program, "--after", after, "--for", "0.8s")
            for result in gcsim.replay(self.trace), gcsim.load(self.output):
                self.assertEqual(result["window"]["heap_still_grows"], grows)
                self.assertEqual("still growing" in " ".join(result["warnings"]), grows)

    def test_a_short_load_runs_again_until_the_window_opens(self):
        log = self.scratch / "load.log"
        server = servers.BY_NAME["cohttp"](port := servers.free_port())
        # The first run ends before the window opens and the second after, at any speed.
        load = (f"echo >>{log}; if [ $(wc -l <{log}) = 1 ]; then sleep 0.1; "
                f"else wrk -t1 -c2 -d2s http://127.0.0.1:{port}/ >/dev/null; fi")
        server.run(gcsim.measurer(self.output, "--after", "1.3", "--load", load)).run.checked()
        self.assertEqual(log.read_text(), "\n" * 2)

    def test_mistakes(self):
        program = programs.system().program("steady", "0.1").command
        for command in "record", "measure":
            start = (command, "-o", self.trace)
            for status, cause, *options in ((1, "ended before", "--after", "1h"),
                                            (2, "not a time", "--for", "soon"),
                                            (2, "is empty", "--load", "")):
                run = gcsim.run(*start, *options, "--", *program)
                self.assertEqual(run.status, status)
                self.assertIn(cause, run.stderr)
            run = gcsim.run(*start, "--after", "1h", "--", *program[:1], "no number")
            self.assertIn("failed with status 2 before", run.stderr)
            run = gcsim.run(*start, "--load", "no-such-command", "--", "sleep", "60")
            self.assertEqual(run.status, 1)
            self.assertIn("--load failed with status 127", run.stderr)
        self.assertEqual(self.traces(), [])


def steady_jvm(version, flags):
    return lambda file: java.on_jdk(version, java.program("Steady", "60", file), "-XX:+UseSerialGC",
                                    *flags.split())


class Java(WindowCase):
    def test_the_heap_is_borrowed_and_given_back(self):
        window = ("--after", "0.8s", "--for", "1s")
        for version in java.jdks():
            with self.subTest(jdk=version):
                program = steady_jvm(version, "-Xmn8m -Xms64m -Xmx256m")
                run = self.through_window(gcsim.recorder, self.trace, program, *window)
                self.assertNotIn("warning", run.stderr)
                plain = self.through_window(gcsim.measurer, self.output, program, *window)
                self.assertAlmostEqual(int(run.stdout) / int(plain.stdout), 1, delta=0.1)
                self.assertEqual(gcsim.replay(self.trace)["counts"]["lost_references"], 0)

    def test_a_limit_holds_for_heap_that_the_window_does_not_touch(self):
        self.through_window(gcsim.recorder, self.trace, steady_jvm(17, "-Xmn8m -Xms1g"),
                            "--after", "0.8s", "--for", "0.5s")
        memory = gcsim.replay(self.trace)["memory"]
        self.assertLess(memory["peak_resident_bytes"], 700 << 20)
        self.assertGreater(memory["peak_resident_bytes_high"], 1 << 30)
        larger = gcsim.document("replay", self.trace, "--set", "Xmn=3g,Xms=4g,Xmx=4g")
        self.assertEqual(larger["work"]["units"]["first_touch"], 0)
        answer = gcsim.document("sweep", self.trace, "--vary", "Xms=64m,1g",
                                "--max-memory", "900MiB")
        self.assertEqual(answer["best"]["settings"]["Xms"], 64 << 20)


class Tuning(WindowCase):
    def test_a_server_under_load(self):
        port, log = servers.free_port(), self.scratch / "load.log"
        server = servers.BY_NAME["cohttp"](port).with_env(OCAMLRUNPARAM="s=4k,o=20")
        server.run(gcsim.tuner(self.scratch / "tune.json", "--runs", "5", *WINDOW, "--load",
                               servers.load(port, log))).run.checked()
        answer = gcsim.load(self.scratch / "tune.json")
        self.assertEqual(servers.failures(log.read_text()), [])
        self.assertGreaterEqual(len(servers.requests(log.read_text())), 3)
        self.assertEqual(len({it["counts"]["allocated_bytes"] for it in answer["measured"]}), 1)
        self.assertGreater(answer["current"]["window"]["gc_seconds_per_byte"], 0)
        self.assertIn("unable to connect", process.run(servers.wrk(port, 1)).stderr)

    def test_a_program_that_timeout_ends(self):
        program = programs.system().program("steady", "60")
        program.run([*gcsim.tuner(self.scratch / "tune.json", "--runs", "5"), "timeout",
                     "0.4"]).run.checked()
        answer = gcsim.load(self.scratch / "tune.json")
        self.assertEqual({it["ended_by"] for it in answer["measured"]}, {"unseen"})

    def test_a_signal_for_gcsim_leaves_advice_from_the_recording(self):
        program = programs.system().program("steady", "60")
        command = [*gcsim.tuner(self.scratch / "tune.json"), *self.naming_itself, *program.command]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as child:
            self.wait_for_work(child, 0.5)
            child.terminate()
            self.assertEqual(child.wait(), -signal.SIGTERM)
        answer = gcsim.load(self.scratch / "tune.json")
        self.assertEqual((answer["current"]["ended_by"], answer["current"]["signal"]),
                         ("signal", 15))
        self.assertNotIn("no timing", " ".join(answer["warnings"]))
        self.assertNotIn("verification", answer)
