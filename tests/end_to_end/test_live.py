"""`gcsim measure --live` and `gcsim check`, with Prometheus's own tools."""

import contextlib
import http.client
import json
import os
import signal
import socket
import subprocess
import time

from support import case, gcsim, paths, process, programs

SERVER = programs.system().program("server")
os.environ["PATH"] += f":{paths.BUILD}/prometheus/usr/bin"


def eventually(read):
    """The first value that is true."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if value := read():
                return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


class LiveCase(case.Case):
    def setUp(self):
        super().setUp()
        self.lines, self.textfile = self.scratch / "gc.jsonl", self.scratch / "gc.prom"
        self.errors = self.scratch / "stderr"

    def start(self, *options):
        self.monitor = self.enterContext(subprocess.Popen(
            [paths.GCSIM, "measure", "--live", "--interval", "100ms", *options, "--",
             *SERVER.command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
            stderr=self.enterContext(self.errors.open("w"))))
        self.addCleanup(self.monitor.stdin.close)

    def finish(self):
        self.monitor.stdin.close()
        self.assertEqual(self.monitor.stdout.read(), b"done\n")
        return self.monitor.wait()

    def figures(self):
        return [json.loads(line) for line in self.lines.read_text().split("\n")[:-1]]


class Publishing(LiveCase):
    def test_figure_follows_the_program_and_ends_with_its_totals(self):
        output = self.scratch / "run.json"
        self.start("--jsonl", self.lines, "-o", output)
        eventually(lambda: any(it["overhead"] > 0.2 for it in self.figures()))
        self.monitor.stdin.write(b"\n")
        quiet = eventually(lambda: [it for it in self.figures()[-1:] if it["overhead"] == 0
                                    and it["recent"]["time"]["total_seconds"] > 0])[0]
        self.assertGreater(quiet["total"]["time"]["gc_share"], 0)
        self.assertEqual(self.finish(), 0)
        *earlier, last = self.figures()
        self.assertEqual(({it["running"] for it in earlier}, last["running"]), ({True}, False))
        self.assertEqual(last["total"]["counts"], gcsim.load(output)["counts"])
        self.assertIn(b"UNKNOWN - the program has ended", gcsim.run("check", self.lines).stdout)

    def test_terminal_line(self):
        self.start()
        eventually(lambda: "since the start" in self.errors.read_text())
        self.assertEqual(self.finish(), 0)

    def test_node_exporter_serves_the_textfile(self):
        self.start("--prometheus", self.textfile, "--name", b'a"b\\\n} 1\xff')
        text = eventually(self.textfile.read_bytes)
        process.run(["promtool", "check", "metrics"], stdin=text).checked()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        exporter = self.enterContext(subprocess.Popen(
            ["prometheus-node-exporter", f"--web.listen-address=127.0.0.1:{port}",
             "--collector.disable-defaults", "--collector.textfile",
             f"--collector.textfile.directory={self.scratch}"], stderr=subprocess.DEVNULL))
        self.addCleanup(exporter.terminate)

        def scrape():
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                connection.request("GET", "/metrics")
                return connection.getresponse().read().decode()

        served = eventually(scrape)
        self.assertIn("node_textfile_scrape_error 0", served)
        self.assertIn('gcsim_running{program="a\\"b\\\\\\n} 1\ufffd"} 1', served)
        check = gcsim.run("check", self.textfile, "-w", "100", "-c", "100", "--max-age", "60s")
        self.assertRegex(check.checked().stdout.decode(), r"^GC OK - overhead [\d.]+% \|")
        self.assertEqual(self.finish(), 0)

    def test_full_disk_is_reported_once(self):
        self.start("--jsonl", "/dev/full", "--prometheus", self.textfile)
        first = eventually(self.textfile.read_text)
        eventually(lambda: self.textfile.read_text() != first)
        self.assertEqual(self.finish(), 0)
        self.assertEqual(self.errors.read_text().count("No space left"), 1)

    def test_program_outlives_its_monitor(self):
        self.start("--jsonl", self.lines)
        eventually(self.figures)
        self.monitor.kill()
        self.assertEqual(self.finish(), -signal.SIGKILL)

    def test_program_does_not_wait_for_a_stopped_monitor(self):
        program = programs.system().program("many_collections")
        monitor = self.enterContext(subprocess.Popen(
            [paths.GCSIM, "measure", "--live", "--", *program.command], stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.assertEqual(monitor.stdout.readline(), b"ready\n")
        monitor.send_signal(signal.SIGSTOP)
        self.addCleanup(monitor.send_signal, signal.SIGCONT)
        monitor.stdin.close()
        self.assertEqual(monitor.stdout.readline(), b"done\n")

    def test_mistakes(self):
        for options, cause in ((("--jsonl", self.lines), "need --live"),
                               (("--live", "--runs", "2"), "one run"),
                               (("--live", "--prometheus", self.lines), r"end in \.prom"),
                               (("--live", "--interval", "1ms"), "100ms")):
            self.assert_error(2, cause, "measure", *options, "--", "true")


class Checking(LiveCase):
    """On synthetic figures."""

    def write(self, overhead, age=0):
        with self.lines.open("a") as file:
            print(json.dumps({"overhead": overhead, "interval_seconds": 60, "running": True,
                              "timestamp": time.time() - age}), file=file)

    def check(self, *options):
        run = gcsim.run("check", self.lines, *options)
        self.assertEqual((run.stdout.count(b"\n"), run.stderr), (1, ""))
        return run.status, run.stdout.decode().strip()

    def test_thresholds(self):
        for overhead, status, line in (
                (1e-9, 0, "GC OK - overhead 0.0% | gc_overhead=0.0%;20;40.5;0;100"),
                (0.2, 0, "GC OK - overhead 20.0% | gc_overhead=20.0%;20;40.5;0;100"),
                (0.333, 1, "GC WARNING - overhead 33.3% | gc_overhead=33.3%;20;40.5;0;100"),
                (0.9, 2, "GC CRITICAL - overhead 90.0% | gc_overhead=90.0%;20;40.5;0;100")):
            self.write(overhead)
            self.assertEqual(self.check("--critical", "40.5%"), (status, line))

    def test_ranges(self):
        overheads = (0, 10, 15, 20, 30)
        for given, shown, alerting in (
                ("0:20", "0:20", [30]), (":20", "0:20", [30]), ("10:", "10:", [0]),
                ("~:10", "~:10", [15, 20, 30]), ("10%:20.0%", "10:20", [0, 30]), ("~:", "~:", []),
                ("@10:20", "@10:20", [10, 15, 20]), ("@10", "@10", [0, 10]),
                ("@20:", "@20:", [20, 30]), ("-5:1.5e2", "-5:150", [])):
            for percent in overheads:
                with self.subTest(given, percent=percent):
                    self.write(percent / 100)
                    status, line = self.check("-w", given)
                    self.assertEqual(status, 1 if percent in alerting else 0)
                    self.assertTrue(line.endswith(f"%;{shown};40;0;100"), line)
                    self.assertEqual(self.check("-w", "50", "-c", given)[0], 2 * status)
        for wrong in ("20:10", "-5", "@", "~", "5:~", "1:2:3", "nan", "0:inf", "1,5"):
            self.assertEqual(self.check("-w", wrong)[0], 3, wrong)

    def test_unfinished_line_is_not_read(self):
        self.write(0.1)
        with self.lines.open("a") as file:
            file.write('{"overhead": 0.9')
        self.assertEqual(self.check()[0], 0)

    def test_anything_else_is_unknown(self):
        def unknown(cause, *options):
            status, line = self.check(*options)
            self.assertEqual(status, 3)
            self.assertRegex(line, f"^GC UNKNOWN - [^|]*{cause}[^|]*$")

        unknown("gc.jsonl: No such file")
        self.lines.write_text("other text\n")
        unknown("gc.jsonl: it is not what")
        self.write(0.1, age=600)
        unknown("stale")
        self.assertEqual(self.check("--max-age", "1000s")[0], 0)
        unknown("percentage", "--warning", "1|2")
        unknown("--help", "--colour")
        self.write(7)
        unknown("impossible")
