"""`gcsim tune` on programs that cannot be recorded."""

from support import case, gcsim, process, programs, tree_runs

OCAML = programs.system()
MIB = 1 << 20
CRAMPED = {"OCAMLRUNPARAM": "b,s=8k,o=10"}
STATIC = (OCAML.compile("batch", "-ccopt", "-static"),)
BYTECODE = (OCAML.compile("batch", compiler="ocamlc"),)


class PlainTuning(case.Case):
    def tune(self, command, *options, env=CRAMPED):
        output = self.scratch / "tune.json"
        run = process.run([*gcsim.tuner(output, "--runs", "7", *options), *command], env=env)
        return gcsim.load(output), run.checked()

    def test_the_line_keeps_a_limit_and_the_user_s_options(self):
        for command in STATIC, BYTECODE, ("sh", "-c", '"$0"; true', *STATIC):
            with self.subTest(command=command):
                roomy = {"OCAMLRUNPARAM": "b,s=32M"}
                answer, run = self.tune(command, "--max-memory", "40MiB", env=roomy)
                self.assertIn(b"plain runs, with no simulator", run.stdout)
                self.assertIn("without_trace", answer)
                self.assertNotIn("gc_share", answer["best"]["time"])
                line = tree_runs.environment_of(answer["advice"])
                self.assertIn("b", line["OCAMLRUNPARAM"].split(","))
                self.assertLess(tree_runs.run(command, env=line, pause=0.002).peak_bytes, 40 * MIB)

    def test_a_dynamic_build_s_trace_is_a_prior(self):
        OCAML.program("batch").run(gcsim.recorder(self.trace), CRAMPED).run.checked()
        page = self.scratch / "tune.html"
        answer, run = self.tune(STATIC, "--prior", str(self.trace), "--html", str(page))
        self.assertNotIn("recording", run.stderr)
        self.assertEqual(answer["current"]["settings"]["o"], 10)
        self.assertIn("--prior", page.read_text())

    def test_what_plain_runs_cannot_tell_is_refused(self):
        for options, cause in ((("--max-pause", "5ms"), "neither pauses"),
                               (("--for", "1s"), "statically linked")):
            run = gcsim.run("tune", *options, "--", *STATIC)
            self.assertEqual((run.status, run.stdout), (1, b""))
            self.assertIn(cause, run.stderr)

    def test_another_language_gets_no_line(self):
        run = gcsim.run("tune", "--", "sh", "-c", "echo minor_words: x >&2")
        self.assertEqual((run.status, run.stdout), (1, b""))
        self.assertIn("no OCaml", run.stderr)
