"""OCaml 5.3: the programs of tests/programs, and traces that cross between versions."""

import dataclasses
import unittest
from pathlib import Path

from support import behaviours, case, gcsim, programs, truth

OCAML = programs.conda("5.3")


def setUpModule():
    if OCAML is None:
        raise unittest.SkipTest("OCaml 5.3 is not installed")


class OCaml53(behaviours.Ocaml5Behaviours):
    toolchain = OCAML


class Measuring(case.Case):
    def measure(self, program, *options):
        output = self.scratch / "run.json"
        measured = program.run(gcsim.measurer(output, *options))
        self.assertEqual(measured.differences(program.run()), [], measured.run.stderr)
        return gcsim.load(output)

    def test_counts_are_the_runtime_s_own(self):
        program = OCAML.program("long_queue")
        result = self.measure(program, "--set", "s=64k,o=80")
        real = truth.measure(program, "s=64k,o=80")
        self.assertEqual(result["model"], "ocaml-5.3")
        for key in ("minor_collections", "major_collections", "promoted_bytes", "peak_heap_bytes"):
            self.assertEqual(result["counts"][key], real[key], key)

    def test_explicit_collections_and_compaction_are_timed(self):
        result = self.measure(OCAML.program("explicit_collections"))
        self.assertEqual(result["counts"]["compactions"], 3)
        for kind in ("minor", "slice", "explicit", "compaction"):
            self.assertGreater(result["time"][f"{kind}_seconds"], 0, kind)

    def test_setting_of_another_version_is_an_error(self):
        run = OCAML.program("echo", "0").run(gcsim.measurer(self.trace, "--set", "a=1")).run
        self.assertEqual(run.status, 1)
        self.assertIn("a=1 did not take effect: ocaml-5.3 has no such setting", run.stderr)

    def test_a_version_to_come_is_measured_and_not_recorded(self):
        program = OCAML.program("weak_terms")
        later = self.scratch / "later"
        image = Path(program.command[0]).read_bytes()
        later.write_bytes(image.replace(b"5.3.0\0", b"5.9.0\0"))
        later.chmod(0o755)
        program = dataclasses.replace(program, command=(str(later),))
        self.assertEqual(self.measure(program)["model"], "ocaml-5")
        recorded = program.run(gcsim.recorder(self.trace)).run
        self.assertEqual((recorded.status, recorded.stdout), (1, program.run().run.stdout))
        self.assertIn("later OCaml than 5.5", recorded.stderr)
        self.assertEqual(self.traces(), [])


class Moving(case.Case):
    def test_match_finds_a_setting_within_the_old_memory(self):
        self.record(programs.system().program("long_queue")).checked()
        answer = gcsim.document("sweep", self.trace, "--model", "ocaml-5.3",
                                "--match", "ocaml-4.13",
                                "--vary", "s=32k..256k", "--vary", "o=20..160")
        old = gcsim.replay(self.trace)["memory"]["peak_resident_bytes"]
        self.assertEqual((answer["current"]["model"], answer["best"]["model"]),
                         ("ocaml-4.13", "ocaml-5.3"))
        self.assertEqual(answer["limits"]["memory_bytes"], old)
        self.assertLessEqual(answer["best"]["memory"]["peak_resident_bytes"], old)

    def test_either_version_s_trace_gives_the_same_promotion(self):
        promoted = []
        for toolchain in (programs.system(), OCAML):
            self.record(toolchain.program("long_queue")).checked()
            promoted += [gcsim.document("replay", self.trace, "--no-cache", "--model", model)
                         ["counts"]["promoted_bytes"] for model in ("ocaml-4.13", "ocaml-5.3")]
        self.assertLess(max(promoted) / min(promoted), 1.05)

    def test_unvalidated_model_says_so(self):
        gcsim.synth("queue", self.trace, "--allocate", "8MiB")
        result = gcsim.document("replay", self.trace, "--model", "ocaml-5.1")
        self.assertIn("not validated", " ".join(result["warnings"]))
