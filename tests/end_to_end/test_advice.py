"""Lines from `sweep` and `tune`, pasted into real runs.

Where `tune` must give a line it minimises memory, which does not depend on the clock.
"""

import json
import random
import re

from support import case, gcsim, java, process, programs
from support.pasting import pasted
from support.workload import Workload

OCAML = programs.system()
GRID = ("--vary", "s=1M,16M", "--vary", "o=300")
RUNS = ("--runs", "7", "--any-output")  # own_settings prints its settings
SMALLEST = ("--minimize", "memory")
CRAMPED = OCAML.program("own_settings", "unless-set").with_env(OCAMLRUNPARAM="s=32k,o=40")
JDEPS = Workload("jdeps", (java.tool("jdeps"), "-J-XX:+UseG1GC", "-J-Xms1g", "-J-Xmn700m",
                           "-summary", "-m", "jdk.compiler"))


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
    def answer(self, program):
        return self.swept(program, *GRID)

    def edited(self, mode, advice):
        """The program, with the advised call in place of its own."""
        text = re.sub(r"Gc\.set \{[^}]*\}", advice["source"],
                      programs.source("own_settings").read_text())
        (self.scratch / "edited.ml").write_text(text)
        process.run(["ocamlopt.opt", "edited.ml", "-o", "edited"], self.scratch).checked()
        return pasted(Workload("edited", (str(self.scratch / "edited"), mode)), advice)

    def test_a_call_with_the_default_values_has_to_change(self):
        answer = self.answer(OCAML.program("own_settings", "defaults"))
        self.assertNotRegex(answer["advice"].get("environment", ""), r"\b[so]=")
        self.assert_as_predicted(self.edited("defaults", answer["advice"]), answer)

    def test_the_call_keeps_the_program_s_other_fields(self):
        answer = self.answer(OCAML.program("own_settings", "several"))
        for field in ("max_overhead", "major_heap_increment"):
            self.assertIn(field, answer["advice"]["source"])
        self.assert_as_predicted(self.edited("several", answer["advice"]), answer)

    def test_the_user_s_other_options_survive(self):
        program = OCAML.program("own_settings", "unless-set").with_env(
            OCAMLRUNPARAM="b,R,i=20,token=hunter2,s=64k")
        answer = self.answer(program)
        output = self.assert_as_predicted(pasted(program, answer["advice"]), answer)
        self.assertIn("backtraces=true randomised=true", output)
        self.assertNotIn("hunter2", json.dumps(answer))


class SteppingAside(AdviceCase):
    def test_the_program_s_own_values_are_in_the_line(self):
        program = OCAML.program("own_settings", "unless-set")
        answer = self.swept(program, "--vary", "o=300")
        self.assertEqual(answer["advice"]["environment"], "OCAMLRUNPARAM=s=8M,o=300")
        self.assertNotIn("source", answer["advice"])
        self.assert_as_predicted(pasted(program, answer["advice"]), answer)

    def test_verify_finds_that_a_script_overrules_the_line(self):
        command = OCAML.program("own_settings", "unless-set").command
        process.run([*gcsim.recorder(self.trace), *command], env={"OCAMLRUNPARAM": "b"}).checked()
        run = gcsim.run("sweep", self.trace, "--no-cache", *GRID, "--verify", "--",
                        "env", "OCAMLRUNPARAM=b", *command)
        self.assertEqual(run.status, 1)
        self.assertIn("did not take effect", run.stderr)


class Jvm(AdviceCase):
    def test_random_flags_start_the_jvm_in_silence(self):
        program = java.program("TinyYoung", flags=(
            "-XX:+UseG1GC", "-XX:+UseStringDeduplication", "-Xms32m", "-Xmx200m"))
        program.run(gcsim.recorder(self.trace)).run.checked()
        choices = random.Random(14)
        for _ in range(4):
            ratio = choices.choice(["MinHeapFreeRatio=80", "MaxHeapFreeRatio=20"])
            answer = gcsim.document("sweep", self.trace, "--no-cache", "--set", ratio,
                                    "--vary", f"Xmn={choices.choice([32, 64, 96])}m,300m")
            output = self.assert_as_predicted(pasted(program, answer["advice"]), answer)
            self.assertEqual(output, "120000\n")

    def test_a_tool_gets_its_flags_after_j_and_current_is_its_own_collector(self):
        answer = self.tuned(JDEPS, *SMALLEST)
        self.assertEqual(answer["current"]["model"], "hotspot-g1")
        self.assertRegex(answer["advice"]["flags"], r"^(-J-\S+ ?)+$")
        real, output = self.measured(pasted(JDEPS, answer["advice"]))
        self.assertEqual(real["settings"], answer["best"]["settings"])
        self.assertEqual(output.encode(), JDEPS.run().run.stdout)


class Tuning(AdviceCase):
    def test_the_answer_comes_first_the_runs_are_announced_and_the_line_holds(self):
        program = OCAML.program("own_settings", "unless-set")  # in a minor heap of 64 MiB
        run = program.run(gcsim.tuner(self.scratch / "answer.json", *RUNS, *SMALLEST)).run.checked()
        answer = gcsim.load(self.scratch / "answer.json")
        self.assertEqual(run.stdout.decode().splitlines()[2].strip(),
                         answer["advice"]["environment"])
        self.assertRegex(run.stderr, r"(?s)^gcsim: the command will run up to 7 times.* s left")
        self.assertEqual(run.stderr.count("backtraces="), 1)
        self.assertLessEqual(sum(it["runs"] for it in answer["measured"]), 6)
        self.assertEqual(answer["verification"]["best"]["settings"], answer["best"]["settings"])
        self.assertNotIn("source", answer["advice"])
        self.assert_as_predicted(pasted(program, answer["advice"]), answer)

    def test_a_limit_that_nothing_meets_is_named(self):
        run = CRAMPED.run(gcsim.tuner(self.trace, *RUNS, "--max-memory", "1MiB")).run
        self.assertEqual(run.status, 3)
        self.assertRegex(run.stdout.decode(),
                         "(?s)The nearest is s=.*Peak memory stands in the way")

    def test_a_command_that_fails_is_refused_and_leaves_no_files(self):
        run = OCAML.program("echo", "5").run(gcsim.tuner(self.trace),
                                             {"TMPDIR": str(self.scratch)}).run
        self.assertEqual((run.status, list(self.scratch.iterdir())), (1, []))
        self.assertIn("failed with status 5", run.stderr)
