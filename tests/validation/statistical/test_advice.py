"""Advice from `tune` that rests on the times of its real runs."""

from end_to_end import test_advice, test_builds, test_pages
from end_to_end.test_advice import CRAMPED, JDEPS, OCAML, SMALLEST, AdviceCase
from support import truth
from support.pasting import pasted


class OwnSettings(test_advice.OwnSettings):
    def answer(self, program):
        return self.tuned(program)


class Tuning(AdviceCase):
    def test_cramped_settings_get_a_line(self):
        answer = self.tuned(CRAMPED)
        self.assertIn("environment", answer["advice"])
        self.assertEqual(answer["verification"]["best"]["settings"], answer["best"]["settings"])

    def test_a_memory_limit_holds_in_a_plain_run(self):
        limit = int(1.5 * self.measured(CRAMPED)[0]["memory"]["peak_resident_bytes"])
        answer = self.tuned(CRAMPED, "--max-memory", str(limit))
        self.assertTrue(answer["verification"]["limits_held"])
        advised = pasted(CRAMPED, answer["advice"])
        run = advised.run(["time", "-f", "%M"]).run.checked()
        self.assertLessEqual(int(run.stderr) << 10, limit)
        setting = advised.env["OCAMLRUNPARAM"]
        self.assertLess(truth.measure(advised, setting)["major_collections"],
                        truth.measure(advised, "s=32k,o=40")["major_collections"])

    def test_a_program_that_hardly_collects_gets_no_line(self):
        advice = self.tuned(OCAML.program("echo", "0"))["advice"]
        self.assertEqual((advice["keep_current"], "environment" in advice), (True, False))

    def test_a_program_that_steps_aside_gets_a_line_within_a_gc_share(self):
        program = OCAML.program("own_settings", "unless-set")
        answer = self.tuned(program, *SMALLEST, "--max-gc-share", "50")
        self.assertNotIn("source", answer["advice"])
        self.assert_as_predicted(pasted(program, answer["advice"]), answer)

    def test_a_jvm_collects_as_often_as_predicted(self):
        """The advised collector may size itself by its pauses."""
        answer = self.tuned(JDEPS, *SMALLEST)
        self.assert_as_predicted(pasted(JDEPS, answer["advice"]), answer)


class Builds(test_builds.BuildCase):
    def test_one_line_makes_the_build_faster(self):
        self.check_line("s=16k,o=20")


class Pages(test_pages.PageCase):
    def test_tune_opens_with_the_fastest_line(self):
        self.check_tune("The fastest")
