"""Predicted against real time, for programs that one kind of cost rules."""

from end_to_end.test_prediction_cases import OCAML_4, OCAML_5, PredictionCase, needs_ocaml_5
from support import gcsim, plain_runs


class Times(PredictionCase):
    def test_one_chain_through_a_large_minor_heap(self):
        program = OCAML_4.program("token_stream")
        self.record(program).checked()
        self.measure(program, "--runs", "5")
        settings = ("s=256k", "s=7M")
        now, then = (gcsim.document("replay", self.trace, "--baseline", self.scratch / "run.json",
                                    "--set", it)["time"]["total_seconds"] for it in settings)
        real = plain_runs.interleave({it: program.with_env(OCAMLRUNPARAM=it) for it in settings},
                                     9, plain_runs.TURN_SECONDS).change("s=7M", "s=256k")
        self.assertAlmostEqual(then / now - 1, real, delta=0.10)

    @needs_ocaml_5
    def test_a_deep_stack_from_the_trace_alone(self):
        program = OCAML_5.program("deep_map")
        self.record(program).checked()
        self.assert_near(gcsim.replay(self.trace, cache=True)["time"]["total_seconds"],
                         program.run().run.checked().cpu_seconds, 0.25)
