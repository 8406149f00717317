"""--after, --for and --load."""

import signal
import subprocess
import time

from support import case, gcsim, java, process, programs, servers, truth
from support.accuracy import Limit, Pair

TOOLCHAINS = [it for it in (programs.system(), programs.conda("4.14"), programs.conda("5.3"),
                            programs.debian("5.4"), programs.debian("5.5")) if it]
WINDOW = ("--after", "0.4s", "--for", "0.5s")


def per_byte(result, key):
    return result["counts"][key] / result["counts"]["allocated_bytes"]


class Ocaml(case.Case):
    def test_a_window_predicts_the_steady_state_and_the_program_runs_on(self):
        output = self.scratch / "run.json"
        for toolchain in TOOLCHAINS:
            with self.subTest(runtime=toolchain.runtime):
                program = toolchain.program("steady", "1.2")
                run = program.run(gcsim.recorder(self.trace, *WINDOW)).run.checked()
                self.assertNotIn("warning", run.stderr)
                self.assertAlmostEqual(int(run.stdout) / 262_144, 1, delta=0.05)
                program.run(gcsim.measurer(output, "--set", "s=64k,o=200", *WINDOW)).run.checked()
                point, = gcsim.document("compare", self.trace, output, "--no-cache")["points"]
                predicted, real = point["predicted"]["counts"], point["measured"]["counts"]
                self.assertEqual(predicted["lost_references"], 0)
                self.assertAlmostEqual(real["allocated_bytes"], predicted["allocated_bytes"],
                                       delta=8)
                for key in "minor_collections", "promoted_bytes":
                    self.assertAlmostEqual(predicted[key] / real[key], 1, delta=0.02, msg=key)
                # The prediction is of a long run, and the real heap goes on growing for seconds.
                long_run = truth.measure(toolchain.program("steady", "3"), "s=64k,o=200")
                peak = Pair("peak_heap_bytes", predicted["peak_heap_bytes"],
                            long_run["peak_heap_bytes"])
                self.assertTrue(Limit(0.15, or_one_step=True).allows(peak), peak)

    def test_the_fast_engine_and_sites_leave_the_warm_up_out(self):
        for toolchain in TOOLCHAINS[0], TOOLCHAINS[-1]:
            toolchain.program("steady", "1").run(gcsim.recorder(self.trace, *WINDOW)).run.checked()
            points = gcsim.document("sweep", self.trace, "--no-cache", "--vary", "o=60..300:12",
                                    "--vary", "s=64k,1M")["points"]
            fast = next(it for it in points if it["engine"] == "fast")
            exact = gcsim.replay(self.trace, "s={s},o={o}".format(**fast["settings"]))
            for key, limit in (("allocated_bytes", 0), ("promoted_bytes", 0.03),
                               ("peak_heap_bytes", 0.2)):
                self.assertAlmostEqual(fast["counts"][key] / exact["counts"][key], 1, delta=limit)
            sites = gcsim.document("sites", self.trace, "--no-cache", "--simulate", "0")
            self.assertAlmostEqual(sum(it["promoted_bytes"] for it in sites["sites"])
                                   / sites["whole"]["counts"]["promoted_bytes"], 1, delta=0.1)
        self.assert_error(1, "stretch of time", "diff", self.trace, self.trace)

    def test_the_file_is_ready_while_the_program_runs_or_idles(self):
        server = programs.system().program("server")
        for prefix in gcsim.recorder(self.trace, *WINDOW), gcsim.measurer(self.trace, *WINDOW):
            for stops_allocating in False, True:
                with subprocess.Popen([*prefix, *server.command], stdin=subprocess.PIPE,
                                      stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
                    time.sleep(0.8)
                    child.stdin.write(b"\n" * stops_allocating)
                    child.stdin.flush()
                    while not self.trace.exists():
                        self.assertIsNone(child.poll())
                        time.sleep(0.05)
                    self.assertEqual((child.communicate(b"\n\n")[0], child.returncode),
                                     (b"done\n", 0))
                self.trace.unlink()

    def test_a_heap_that_still_grows_is_named(self):
        output = self.scratch / "run.json"
        for keeps, grows in ("1000000000", True), ("1000", False):
            program = programs.system().program("hoard", "1.1", keeps)
            program.run(gcsim.recorder(self.trace, *WINDOW)).run.checked()
            program.run(gcsim.measurer(output, *WINDOW)).run.checked()
            for result in gcsim.replay(self.trace), gcsim.load(output):
                self.assertEqual(result["window"]["heap_still_grows"], grows)
                self.assertEqual("still growing" in " ".join(result["warnings"]), grows)

    def test_a_short_load_runs_again_until_the_window_opens(self):
        log = self.scratch / "load.log"
        server = servers.BY_NAME["cohttp"](port := servers.free_port())
        load = f"wrk -t1 -c2 -d1s http://127.0.0.1:{port}/ >> {log}"
        server.run(gcsim.measurer(self.scratch / "run.json", "--after", "1.3", "--load",
                                  load)).run.checked()
        self.assertEqual(len(servers.requests(log.read_text())), 2)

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


class Java(case.Case):
    def test_the_heap_is_borrowed_and_given_back(self):
        output, window = self.scratch / "run.json", ("--after", "0.8s", "--for", "1s")
        for version in java.jdks():
            with self.subTest(jdk=version):
                program = java.on_jdk(version, java.program("Steady", "2.4"), "-XX:+UseSerialGC",
                                      "-Xmn8m", "-Xms64m", "-Xmx256m")
                run = program.run(gcsim.recorder(self.trace, *window)).run.checked()
                self.assertNotIn("warning", run.stderr)
                plain = program.run(gcsim.measurer(output, *window)).run.checked()
                self.assertAlmostEqual(int(run.stdout) / int(plain.stdout), 1, delta=0.1)
                predicted, real = gcsim.replay(self.trace), gcsim.load(output)
                self.assertEqual(predicted["counts"]["lost_references"], 0)
                for key in "minor_collections", "promoted_bytes":
                    self.assertAlmostEqual(per_byte(predicted, key) / per_byte(real, key), 1,
                                           delta=0.15, msg=key)
                info = gcsim.info(self.trace)
                self.assertAlmostEqual(info["final_live_bytes"] / info["peak_live_bytes"], 1,
                                       delta=0.25)

    def test_a_limit_holds_for_heap_that_the_window_does_not_touch(self):
        program = java.program("Steady", "1.6", flags=("-XX:+UseSerialGC", "-Xmn8m", "-Xms1g"))
        program.run(gcsim.recorder(self.trace, "--after", "0.8s", "--for", "0.5s")).run.checked()
        memory = gcsim.replay(self.trace)["memory"]
        self.assertLess(memory["peak_resident_bytes"], 700 << 20)
        self.assertGreater(memory["peak_resident_bytes_high"], 1 << 30)
        larger = gcsim.document("replay", self.trace, "--set", "Xmn=3g,Xms=4g,Xmx=4g")
        self.assertEqual(larger["work"]["units"]["first_touch"], 0)
        answer = gcsim.document("sweep", self.trace, "--vary", "Xms=64m,1g",
                                "--max-memory", "900MiB")
        self.assertEqual(answer["best"]["settings"]["Xms"], 64 << 20)

    def test_a_full_collection_that_is_due_after_the_window_counts(self):
        program = java.program("Steady", "1.6", flags=("-XX:+UseSerialGC", "-Xmn2m", "-Xms2g"))
        program.run(gcsim.recorder(self.trace, "--after", "0.8s", "--for", "0.5s")).run.checked()
        roomy, tight = (gcsim.document("replay", self.trace, "--no-cache", "--set", it)
                        for it in ("Xms=2g", "Xms=24m,Xmx=24m"))
        self.assertEqual(roomy["counts"]["major_collections"], 0)
        self.assertGreater(tight["counts"]["major_collections"], 1)
        full_pause = tight["pauses"]["max_seconds"]
        self.assertLess(roomy["pauses"]["max_seconds"], full_pause / 3)
        self.assertGreater(roomy["pauses"]["max_seconds_high"], full_pause)
        self.assertAlmostEqual(roomy["time"]["major_seconds"] / full_pause
                               / (roomy["counts"]["promoted_bytes"] / (2 << 30)), 1, delta=0.4)


class Tuning(case.Case):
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
        with subprocess.Popen([*gcsim.tuner(self.scratch / "tune.json"), *program.command],
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
            time.sleep(1)
            child.terminate()
            self.assertEqual(child.wait(), -signal.SIGTERM)
        answer = gcsim.load(self.scratch / "tune.json")
        self.assertEqual((answer["current"]["ended_by"], answer["current"]["signal"]),
                         ("signal", 15))
        self.assertNotIn("no timing", " ".join(answer["warnings"]))
        self.assertNotIn("verification", answer)
