"""Properties of replay that hold for any trace."""

from support import case, gcsim, paths, process, programs

PATTERNS = ("garbage", "list", "queue", "table", "tree")


class Replay(case.Case):
    def synth(self, pattern, name="trace.bin", seed=1, allocate="16MiB"):
        return gcsim.synth(pattern, self.scratch / name, "--allocate", allocate,
                           "--live", "1MiB", "--seed", str(seed))

    def assert_text_round_trip(self):
        text, copy = self.scratch / "trace.txt", self.scratch / "copy.bin"
        gcsim.run("export", self.trace, "-o", text).checked()
        gcsim.run("import", text, "-o", copy).checked()
        before, after = (gcsim.replay(trace, "s=32k") for trace in (self.trace, copy))
        self.assertGreater(before["counts"]["minor_collections"], 0)
        self.assertEqual(after, before)

    def test_same_trace_and_settings_give_the_same_result(self):
        self.record(programs.system().program("weak_tables"))
        for cache in (False, True):
            with self.subTest(cache=cache):
                first, second = (gcsim.replay(self.trace, "s=32k", cache) for _ in range(2))
                self.assertEqual(first, second)

    def test_cache_model_leaves_the_counts_alone(self):
        self.synth("table")
        self.assertEqual(gcsim.replay(self.trace, "s=32k", cache=True)["counts"],
                         gcsim.replay(self.trace, "s=32k", cache=False)["counts"])

    def test_seed_decides_a_synthetic_trace(self):
        first, again, other = (gcsim.replay(self.synth("table", seed=seed), "s=32k")["counts"]
                               for seed in (1, 1, 2))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_synthetic_traces_survive_export_and_import(self):
        for pattern in PATTERNS:
            with self.subTest(pattern=pattern):
                self.synth(pattern, allocate="4MiB")
                self.assert_text_round_trip()

    def test_recorded_traces_survive_export_and_import(self):
        for name in ("large_arrays", "channels", "ephemerons", "finalisers", "gc_set"):
            with self.subTest(program=name):
                self.record(programs.system().program(name))
                self.assert_text_round_trip()

    def test_memory_does_not_follow_the_length_of_the_trace(self):
        def peak_kib(allocate):
            # A direct child would inherit this interpreter's peak; GNU time's own is tiny.
            command = ["time", "-f", "%M", paths.GCSIM, "replay",
                       self.synth("table", allocate=allocate), "--no-cache", "--set", "s=32k"]
            return int(process.run(command).checked().stderr.split()[-1])

        self.assertLess(peak_kib("640MiB"), 1.25 * peak_kib("64MiB"))

    def test_models_lists_the_default_model(self):
        model = gcsim.replay(self.synth("garbage"))["model"]
        self.assertIn(model, gcsim.run("models").checked().stdout.decode())
