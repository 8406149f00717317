"""Runs are compared only if they did the same work, and printed the same."""

import shlex

from support import case, gcsim, paths, process, programs
from support.pasting import pasted

OCAML = programs.system()
BATCH = OCAML.program("batch").command[0]
GCSIM = shlex.quote(str(paths.GCSIM))
LINES = "seq -f 'a b c %g' 400000"


class SameWorkCase(case.Case):
    def shell(self, script):
        return process.run(["bash", "-c", script], self.scratch)


class Input(SameWorkCase):
    def test_every_run_gets_what_came_through_a_pipe(self):
        run = self.shell(f"{LINES} | {GCSIM} measure --runs 3 -- {BATCH} stdin").checked()
        self.assertEqual(run.stdout, b"400000 lines\n" * 3)
        run = self.shell(f"{LINES} | {GCSIM} tune --runs 5 --max-memory 40MiB -- {BATCH} stdin")
        self.assertEqual(run.status, 3, run.stderr)

    def test_every_run_reads_a_file_from_the_same_place(self):
        run = self.shell(f"seq 10 >in; (read first; {GCSIM} measure --runs 2 -- {BATCH} stdin) <in")
        self.assertEqual(run.checked().stdout, b"9 lines\n" * 2)

    def test_a_run_may_read_only_the_start_of_an_endless_pipe(self):
        script = f"head -c 100000 | {BATCH} stdin"
        run = self.shell(f"yes | {GCSIM} measure --runs 2 -- sh -c '{script}'")
        self.assertEqual(run.checked().stdout, b"50000 lines\n" * 2)

    def test_input_that_no_run_reads_is_left(self):
        run = self.shell(f"seq 3 | ({GCSIM} measure --runs 2 -- {BATCH}; cat)").checked()
        self.assertEqual(run.stdout, b"1\n2\n3\n")

    def test_a_pipe_among_the_arguments_is_refused(self):
        run = self.shell(f"{GCSIM} tune -- {BATCH} <(seq 3)")
        self.assertEqual(run.status, 2)
        self.assertIn("only the first run could read", run.stderr)


class Output(SameWorkCase):
    program = OCAML.program("closes_by_finaliser")
    limited = ("prlimit", "--nofile=1024")

    def test_the_line_leaves_the_output_as_it_is(self):
        answer = self.scratch / "answer.json"
        self.program.run([*self.limited, *gcsim.tuner(answer, "--runs", "7")]).run.checked()
        run = pasted(self.program, gcsim.load(answer)["advice"]).run(self.limited).run
        self.assertEqual(run.stdout, b"processed 10000 of 10000 files\n")
        self.program.run(gcsim.recorder(self.trace)).run.checked()
        process.run([*self.limited, paths.GCSIM, "sweep", self.trace, "--vary", "s=4M", "--set",
                     "o=1000", "-o", answer, "--verify", "--", *self.program.command]).checked()
        self.assertNotIn("environment", gcsim.load(answer)["advice"])
        self.assertIn("printed something else", gcsim.load(answer)["left_out"][0])

    def verified(self, script, *options):
        process.run([*gcsim.recorder(self.trace), BATCH]).checked()
        return gcsim.document("sweep", self.trace, "--vary", "o=400", "--runs", "1", *options,
                              "--verify", "--json", "--", "sh", "-c", f"{BATCH}; {script}")

    def test_verify_withdraws_a_line_that_changes_the_result(self):
        for script, cause in (("echo $OCAMLRUNPARAM", "printed something else"),
                              ('test -z "$OCAMLRUNPARAM"', "failed with status 1")):
            answer = self.verified(script)
            self.assertNotIn("environment", answer["advice"])
            self.assertIn(cause, answer["left_out"][0])
        self.assertIn("verification", self.verified("echo $OCAMLRUNPARAM", "--any-output"))

    def test_output_that_varies_by_itself_is_said_to_be_unchecked(self):
        answer = self.verified("echo $$")
        self.assertNotIn("left_out", answer)
        self.assertIn("output was not checked", " ".join(answer["warnings"]))


class Failure(SameWorkCase):
    def test_a_setting_is_not_blamed_for_a_command_that_now_fails_anyway(self):
        run = self.shell(f"{GCSIM} tune -- {BATCH} locked")
        self.assertEqual((run.status, run.stdout), (1, b""))
        self.assertIn("at its current settings, the command failed with status 2", run.stderr)


class Files(SameWorkCase):
    def test_an_output_does_not_replace_a_file_that_a_script_names(self):
        seed = self.scratch / "my seed.csv"
        seed.write_text("kept")
        for flag in "--before", "--load":
            for script in ("cp 'my seed.csv' data.csv", "cat <my\\ seed.csv", "cp *.csv data",
                           'true && cat "${HERE}/my seed.csv"'):
                run = process.run([paths.GCSIM, "tune", "--csv", seed, flag, script, "--", BATCH],
                                  self.scratch, {"HERE": str(self.scratch)})
                self.assertEqual((run.status, seed.read_text()), (2, "kept"), script)
                self.assertIn(f"a file of {flag}", run.stderr)
