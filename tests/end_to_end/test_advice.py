"""Lines from `sweep` and `tune`, pasted into real runs."""

import json
import random
import re

from support import case, gcsim, java, process, programs, truth
from support.pasting import pasted
from support.workload import Workload

OCAML = programs.system()
GRID = ("--vary", "s=1M,16M", "--vary", "o=300")
RUNS = ("--runs", "7", "--any-output")  # own_settings prints its settings


class AdviceCase(case.Case):
    def swept(self, program, *options):
        program.run(gcsim.recorder(self.trace)).run.checked()
        return gcsim.document("sweep", self.trace, "--no-cache", *options)

    def tuned(self, program, *options):
        program.run(gcsim.tuner(self.scratch / "answer.json", *RUNS, *options)).run.checked()
        return gcsim.load(self.scratch / "answer.json")

    def measured(self, program):
        outcome = program.run(gcsim.measurer(self.scratch / "run.json"))
        return gcsim.load(self.scratch / "run.json"), outcome.run.checked().stdout.decode()

    def assert_as_predicted(self, program, answer):
        """Returns what the program printed."""
        real, output = self.measured(program)
        self.assertEqual(real["settings"], answer["best"]["settings"])
        predicted = answer["best"]["counts"]["minor_collections"]
        self.assertAlmostEqual(real["counts"]["minor_collections"], predicted,
                               delta=2 + predicted / 20)
        return output


class OwnSettings(AdviceCase):
    def edited(self, mode, advice):
        """The program, with the advised call in place of its own."""
        text = re.sub(r"Gc\.set \{[^}]*\}", advice["source"],
                      programs.source("own_settings").read_text())
        (self.scratch / "edited.ml").write_text(text)
        process.run(["ocamlopt.opt", "edited.ml", "-o", "edited"], self.scratch).checked()
        return pasted(Workload("edited", (str(self.scratch / "edited"), mode)), advice)

    def answers(self, program):
        yield self.swept(program, *GRID)
        yield self.tuned(program)

    def test_a_call_with_the_default_values_has_to_change(self):
        for answer in self.answers(OCAML.program("own_settings", "defaults")):
            self.assertNotRegex(answer["advice"].get("environment", ""), r"\b[so]=")
            self.assert_as_predicted(self.edited("defaults", answer["advice"]), answer)

    def test_the_call_keeps_the_program_s_other_fields(self):
        for answer in self.answers(OCAML.program("own_settings", "several")):
            for field in ("max_overhead", "major_heap_increment"):
                self.assertIn(field, answer["advice"]["source"])
            self.assert_as_predicted(self.edited("several", answer["advice"]), answer)

    def test_a_program_that_steps_aside_gets_its_own_values_in_the_line(self):
        program = OCAML.program("own_settings", "unless-set")
        answer = self.swept(program, "--vary", "o=300")
        self.assertEqual(answer["advice"]["environment"], "OCAMLRUNPARAM=s=8M,o=300")
        for answer in (answer, self.tuned(program, "--minimize", "memory", "--max-gc-share", "50")):
            self.assertNotIn("source", answer["advice"])
            self.assert_as_predicted(pasted(program, answer["advice"]), answer)

    def test_the_user_s_other_options_survive(self):
        program = OCAML.program("own_settings", "unless-set").with_env(
            OCAMLRUNPARAM="b,R,i=20,token=hunter2,s=64k")
        for answer in self.answers(program):
            output = self.assert_as_predicted(pasted(program, answer["advice"]), answer)
            self.assertIn("backtraces=true randomised=true", output)
            self.assertNotIn("hunter2", json.dumps(answer))

    def test_verify_finds_that_a_script_overrules_the_line(self):
        command = OCAML.program("own_settings", "unless-set").command
        self.swept(Workload("own", command, env={"OCAMLRUNPARAM": "b"}))
        run = gcsim.run("sweep", self.trace, *GRID, "--verify", "--",
                        "env", "OCAMLRUNPARAM=b", *command)
        self.assertEqual(run.status, 1)
        self.assertIn("did not take effect", run.stderr)


class Jvm(AdviceCase):
    def test_random_flags_start_the_jvm_in_silence(self):
        program = java.program("TinyYoung", flags=(
            "-XX:+UseG1GC", "-XX:+UseStringDeduplication", "-Xms32m", "-Xmx200m"))
        self.swept(program, "--vary", "Xmn=16m")
        choices = random.Random(14)
        for _ in range(4):
            ratio = choices.choice(["MinHeapFreeRatio=80", "MaxHeapFreeRatio=20"])
            answer = gcsim.document("sweep", self.trace, "--no-cache", "--set", ratio,
                                    "--vary", f"Xmn={choices.choice([32, 64, 96])}m,300m")
            output = self.assert_as_predicted(pasted(program, answer["advice"]), answer)
            self.assertEqual(output, "120000\n")

    def test_a_tool_gets_its_flags_after_j_and_current_is_its_own_collector(self):
        program = Workload("jdeps", (java.tool("jdeps"), "-J-XX:+UseG1GC", "-J-Xms1g", "-J-Xmn700m",
                                     "-summary", "-m", "jdk.compiler"))
        answer = self.tuned(program, "--minimize", "memory")
        self.assertEqual(answer["current"]["model"], "hotspot-g1")
        self.assertRegex(answer["advice"]["flags"], r"^(-J-\S+ ?)+$")
        output = self.assert_as_predicted(pasted(program, answer["advice"]), answer)
        self.assertEqual(output.encode(), program.run().run.stdout)


class Tuning(AdviceCase):
    program = OCAML.program("own_settings", "unless-set").with_env(OCAMLRUNPARAM="s=32k,o=40")

    def test_the_answer_comes_first_and_the_runs_are_announced(self):
        run = self.program.run(gcsim.tuner(self.scratch / "answer.json", *RUNS)).run.checked()
        answer = gcsim.load(self.scratch / "answer.json")
        self.assertEqual(run.stdout.decode().splitlines()[2].strip(),
                         answer["advice"]["environment"])
        self.assertRegex(run.stderr, r"(?s)^gcsim: the command will run up to 7 times.* s left")
        self.assertEqual(run.stderr.count("backtraces="), 1)
        self.assertLessEqual(sum(it["runs"] for it in answer["measured"]), 6)
        self.assertEqual(answer["verification"]["best"]["settings"], answer["best"]["settings"])

    def test_a_memory_limit_holds_in_a_plain_run(self):
        limit = int(1.5 * self.measured(self.program)[0]["memory"]["peak_resident_bytes"])
        answer = self.tuned(self.program, "--max-memory", str(limit))
        self.assertTrue(answer["verification"]["limits_held"])
        advised = pasted(self.program, answer["advice"])
        run = advised.run(["time", "-f", "%M"]).run.checked()
        self.assertLessEqual(int(run.stderr) << 10, limit)
        setting = advised.env["OCAMLRUNPARAM"]
        self.assertLess(truth.measure(advised, setting)["major_collections"],
                        truth.measure(advised, "s=32k,o=40")["major_collections"])

    def test_a_program_that_hardly_collects_gets_no_line(self):
        advice = self.tuned(OCAML.program("echo", "0"))["advice"]
        self.assertEqual((advice["keep_current"], "environment" in advice), (True, False))

    def test_a_limit_that_nothing_meets_is_named(self):
        run = self.program.run(gcsim.tuner(self.trace, *RUNS, "--max-memory", "1MiB")).run
        self.assertEqual(run.status, 3)
        self.assertRegex(run.stdout.decode(),
                         "(?s)The nearest is s=.*Peak memory stands in the way")

    def test_a_command_that_fails_is_refused_and_leaves_no_files(self):
        run = OCAML.program("echo", "5").run(gcsim.tuner(self.trace),
                                             {"TMPDIR": str(self.scratch)}).run
        self.assertEqual((run.status, list(self.scratch.iterdir())), (1, []))
        self.assertIn("failed with status 5", run.stderr)


class Builds(AdviceCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "dune-project").write_text("(lang dune 2.0)")
        (self.scratch / "dune").write_text(
            "(executable (name b) (ocamlopt_flags -w -a) (flags -w -a))")
        library = process.run(["ocamlopt.opt", "-where"]).stdout.decode().strip()
        with open(f"{library}/camlinternalFormat.ml") as large:
            text = large.read()
        (self.scratch / "a.ml").write_text(text)
        (self.scratch / "b.ml").write_text(text + "let _ = A.make_printf")

    def tune(self, *options):
        return process.run([*gcsim.tuner(self.trace, *RUNS, "--process", "ocamlopt.opt", *options),
                            "dune", "build", "--cache=disabled", "./b.exe"], self.scratch,
                           {"OCAMLRUNPARAM": "s=16k,o=20"})

    def test_one_line_serves_all_the_compiler_s_runs(self):
        self.tune("--before", "dune clean").checked()
        answer = gcsim.load(self.trace)
        self.assertIn("environment", answer["advice"])
        for which in ("current", "best"):
            predicted, real = (it[which]["counts"]["allocated_bytes"]
                               for it in (answer, answer["verification"]))
            self.assertAlmostEqual(predicted / real, 1, delta=0.01)

    def test_a_build_with_nothing_left_to_do_asks_for_a_step(self):
        run = self.tune()
        self.assertEqual(run.status, 1)
        self.assertIn("--before", run.stderr)
