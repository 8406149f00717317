"""ZGC and Shenandoah have no model, and compete by real runs for a goal about pauses."""

from support import case, gcsim, java


class Rivals(case.Case):
    def tuned(self, version, *goal):
        program = java.on_jdk(version, java.program("Batches"), "-XX:+UseSerialGC")
        program.run(gcsim.tuner(self.scratch / "tune.json", "--trace", str(self.trace),
                                "--runs", "6", *goal))
        return {it["model"]: it for it in gcsim.load(self.scratch / "tune.json")["measured"]}

    def test_they_are_run_with_a_soft_limit_on_their_heaps(self):
        measured = self.tuned(17, "--minimize", "delay")
        for name in ("hotspot-z", "hotspot-shenandoah"):
            settings = measured[name]["settings"]
            self.assertEqual(settings["Xmx"], measured["hotspot-serial"]["settings"]["Xmx"])
            self.assertTrue(0 < settings["SoftMaxHeapSize"] < settings["Xmx"], settings)
        gcsim.document("replay", self.trace, "--no-cache", "--baseline", self.scratch / "tune.json")

    def test_their_heaps_fit_a_limit_on_memory(self):
        measured = self.tuned(max(java.jdks()), "--max-paused", "1", "--max-memory", "250MiB")
        self.assertLess(measured["hotspot-z"]["settings"]["Xmx"], 200 << 20)

    def test_they_are_not_run_for_other_goals(self):
        self.assertNotIn("hotspot-z", self.tuned(17))
