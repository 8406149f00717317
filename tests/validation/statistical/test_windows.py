"""Predictions from a window, whose share of the program's work depends on the machine's speed."""

from end_to_end.test_windows import TOOLCHAINS, WINDOW
from support import case, gcsim, java, truth
from support.accuracy import Limit, Pair


def per_byte(result, key):
    return result["counts"][key] / result["counts"]["allocated_bytes"]


class Ocaml(case.Case):
    def test_a_window_predicts_the_steady_state(self):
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


class Java(case.Case):
    def test_a_window_predicts_the_steady_state(self):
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
