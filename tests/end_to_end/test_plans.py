"""HotSpot's and MMTk's collectors from the command line, on a synthetic trace."""

from support import case, gcsim

MMTK = ["gencopy", "genms", "genimmix", "semispace", "marksweep"]


class Plans(case.Case):
    def setUp(self):
        super().setUp()
        gcsim.synth("table", self.trace, "--allocate", "12MiB", "--live", "2MiB")

    def replay(self, model, settings):
        return gcsim.document("replay", self.trace, "--model", model, "--set", settings)

    def test_out_of_memory_is_a_result(self):
        for model in [*MMTK, "hotspot-serial"]:
            with self.subTest(model):
                self.assertNotIn("out_of_memory", self.replay(model, "heap=16MiB"))
                starved = self.replay(model, "heap=2MiB")
                self.assertTrue(starved["out_of_memory"])
                self.assertLess(starved["counts"]["allocated_bytes"], 12 << 20)

    def test_sweeps_go_by_multiples_of_each_minimum_heap(self):
        page = self.scratch / "sweep.html"
        factors = [0.9, 1.2, 1.25, 1.45, 1.5, 1.55, 3, 6]
        sweep = gcsim.document("sweep", self.trace, "--model", ",".join(MMTK), "--html", page,
                               "--vary", "heap=0.9x,1.2x,1.25x,1.45x,1.5x,1.55x,3x..6x",
                               "--set", "barrier=card", "--no-cache")
        minimum = sweep["minimum_heap_bytes"]
        self.assertGreater(minimum["semispace"], 1.5 * minimum["marksweep"])
        for point, factor in zip(sweep["points"], factors * len(MMTK), strict=True):
            self.assertAlmostEqual(point["settings"]["heap"] / minimum[point["model"]], factor, 2)
            self.assertEqual("out_of_memory" in point, factor < 1)
        self.assertNotIn("out_of_memory", sweep["best"])
        self.assertRegex("\n".join(sweep["warnings"]), "invariants only")
        self.assertIn("Time against heap size", page.read_text())

    def test_the_minimum_holds_for_the_whole_trace(self):
        for pattern in ("list", "queue", "table", "tree"):
            gcsim.synth(pattern, self.trace, "--allocate", "24MiB", "--live", "2MiB")
            sweep = gcsim.document("sweep", self.trace, "--model", ",".join(MMTK), "--no-cache",
                                   "--vary", "heap=0.97x,1.03x")
            self.assertEqual(["out_of_memory" in it for it in sweep["points"]],
                             [True, False] * len(MMTK), pattern)

    def test_the_advice_for_serial_is_a_line_of_flags(self):
        sweep = gcsim.document("sweep", self.trace, "--model", "hotspot-serial",
                               "--set", "Xmx=32m,SurvivorRatio=4", "--vary", "Xmn=2m,8m")
        self.assertRegex(sweep["advice"]["flags"],
                         "^-XX:.UseSerialGC -Xmn[28]M -Xmx32M -Xms32M -XX:SurvivorRatio=4$")

    def test_a_thinned_trace_promotes_as_the_whole_one_does(self):
        for pattern in ("queue", "table"):
            gcsim.synth(pattern, self.trace, "--allocate", "64MiB", "--live", "2MiB")
            sweep = ["sweep", self.trace, "--model", "hotspot-serial", "--no-cache",
                     "--set", "Xmx=24m", "--vary", "Xmn=2m..8m:9"]
            fast, exact = (gcsim.document(*sweep, *more)["points"] for more in ([], ["--exact"]))
            self.assertIn("fast", [point["engine"] for point in fast])
            for estimate, truth in zip(fast, exact, strict=True):
                for key in ("promoted_bytes", "minor_collections"):
                    self.assertAlmostEqual(estimate["counts"][key] / truth["counts"][key], 1,
                                           delta=0.06, msg=f"{pattern} {key}")

    def test_the_statistics_block_reads_back(self):
        block = gcsim.run("replay", self.trace, "--model", "genimmix", "--set", "heap=8MiB",
                          "--format", "mmtk").checked().stdout
        result = self.replay("genimmix", "heap=8MiB")
        names, values = (line.split("\t") for line in block.decode().splitlines()[1:3])
        self.assertEqual(int(values[names.index("LLC-misses.gc")]),
                         result["cache"]["gc_llc_misses"])
        (self.scratch / "block.txt").write_bytes(block)
        reading = gcsim.document("read", self.scratch / "block.txt")
        self.assertAlmostEqual(reading["time"]["paused_share"], result["time"]["gc_share"], 2)

    def test_mistakes_get_a_suggestion(self):
        self.assert_error(2, "did you mean 'genimmix'", "replay", self.trace, "--model", "genimix")
        serial = ["replay", self.trace, "--model", "hotspot-serial", "--set"]
        self.assert_error(2, "did you mean 'Xmn'", *serial, "xmn=8m")
        self.assert_error(2, "did you mean 'SurvivorRatio'", *serial, "SurviorRatio=8")
        self.assert_error(2, "one of slot, object, card", "replay", self.trace, "--model", "genms",
                          "--set", "barrier=page")
