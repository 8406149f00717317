"""Runs that are no ground for advice, or for a verdict on a change."""

from support import case, gcsim, java, programs

OCAML = programs.system()
SMALL_GRID = ("--vary", "s=32k,1M", "--minimize", "memory")


class Failures(case.Case):
    def files_of(self, rounds, end):
        program = OCAML.program("ends_badly", str(rounds), end)
        trace, measurement = self.scratch / f"{end}.bin", self.scratch / f"{end}.json"
        program.run(gcsim.recorder(trace))
        program.run(gcsim.measurer(measurement))
        return trace, measurement

    def test_a_run_that_fails_early_is_no_gain(self):
        for whole, failed in zip(self.files_of(2_000_000, "0"), self.files_of(100_000, "2")):
            self.assert_error(1, f"{failed}: .*failed with status 2", "diff", whole, failed,
                              "--fail-above", "2")
            self.assertEqual(gcsim.run("diff", failed, failed, "--fail-above", "2").status, 0)

    def test_a_failure_gets_advice_only_if_it_is_the_usual_end(self):
        trace, measurement = self.files_of(500_000, "2")
        self.assertEqual(gcsim.load(measurement)["exit_status"], 2)
        self.assert_error(1, "failed with status 2.*--partial", "sweep", trace, *SMALL_GRID)
        for more in (["--partial"], ["--baseline", measurement]):
            self.assertIn("advice", gcsim.document("sweep", trace, *SMALL_GRID, *more))

    def test_a_crash_gets_no_advice(self):
        trace, _ = self.files_of(500_000, "crash")
        self.assert_error(1, "signal 6.*--partial", "sweep", trace, *SMALL_GRID)

    def test_a_run_that_ended_otherwise_is_no_baseline(self):
        trace, measurement = self.files_of(2_000_000, "0")
        for end, cause in (("crash", "signal 6"), ("2", "failed with status 2")):
            _, other = self.files_of(1_000_000, end)
            self.assert_error(1, f"{other}: .*{cause}", "sweep", trace, "--baseline", other)
            self.assert_error(1, f"{other}: .*{cause}", "diff", measurement, other)

    def test_an_uncaught_exception_is_always_seen(self):
        """The JVM's main thread ends before the process has a status."""
        program = java.program("Audit", "no number")
        output = self.scratch / "run.json"
        for _ in range(8):
            program.run(gcsim.measurer(output))
            self.assertEqual(gcsim.load(output).get("exit_status"), 1)
            recorded = program.run(gcsim.recorder(self.trace)).run
            self.assertIn("failed with status 1", recorded.stderr)


class Verification(case.Case):
    def test_a_line_that_measures_slower_is_withdrawn(self):
        program = OCAML.program("ends_badly", "2000000", "0")
        self.record(program).checked()
        sweep = ("sweep", self.trace, "--vary", "s=1M")
        self.assertIn("environment", gcsim.document(*sweep)["advice"])
        # With any line, this does 51 times the work.
        script = 'exec "$0" ${OCAMLRUNPARAM:+10}2000000 0'
        advice = gcsim.document(*sweep, "--verify", "--json", "--", "sh", "-c", script,
                                program.command[0])["advice"]
        self.assertTrue(advice["keep_current"])
        self.assertNotIn("environment", advice)


class Leaks(case.Case):
    def test_no_setting_is_said_to_keep_a_limit(self):
        program = OCAML.program("ends_badly", "0", "leak", flags=("-g",))
        window = ("--after", "200ms", "--for", "1s")
        program.run([*gcsim.recorder(self.trace, *window), "timeout", "2"])
        self.assert_error(1, "live data grew", "sweep", self.trace, "--max-memory", "1GiB")
        self.assertIn("advice", gcsim.document("sweep", self.trace, "--vary", "o=80,200"))
        site = gcsim.document("sites", self.trace, "--no-cache")["sites"][0]
        self.assertEqual((site["line"], site["grows"]), (9, True))
        run = gcsim.run("tune", "--max-memory", "1GiB", *window, "--", *program.command)
        self.assertEqual((run.status, run.stdout), (1, b""))
        self.assertIn("live data grew", run.stderr)


class OutsideTheTrace(case.Case):
    def test_dependent_memory_needs_a_real_run(self):
        for toolchain in filter(None, (OCAML, programs.conda("5.3"))):
            program = toolchain.program("dependent_memory")
            self.assertIn("caml_alloc_dependent_memory", self.record(program).checked().stderr)
            sweep = ("sweep", self.trace, *SMALL_GRID, "--fresh")
            self.assertNotIn("environment", gcsim.document(*sweep)["advice"])
            self.assertIn(b"no line to paste", gcsim.run(*sweep).checked().stdout)
            verified = gcsim.run(*sweep, "--verify", "--runs", "1", "--", *program.command)
            self.assertIn(b"OCAMLRUNPARAM=", verified.checked().stdout)
