"""Programs with several domains."""

import dataclasses
import unittest

from support import case, gcsim, parallel, programs

TOOLCHAINS = [it for it in (programs.conda("5.3"), programs.debian("5.4"), programs.debian("5.5"))
              if it]


def setUpModule():
    if not TOOLCHAINS:
        raise unittest.SkipTest("no OCaml 5 is installed")


class Domains(case.Case):
    def measure(self, program):
        program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
        return gcsim.load(self.scratch / "run.json")

    def test_they_add_up_to_the_total(self):
        for toolchain in TOOLCHAINS:
            program = toolchain.program("domains")
            self.assertNotIn("warning", self.record(program).checked().stderr)
            for result in (self.measure(program), gcsim.replay(self.trace)):
                with self.subTest(runtime=toolchain.runtime, kind=result["kind"]):
                    self.assertEqual([it["name"] for it in result["domains"]], ["0", "1", "2"])
                    for key in ("gc_seconds", "total_seconds"):
                        parts = [it["time"][key] for it in result["domains"]]
                        self.assertGreater(min(parts), 0)
                        self.assertAlmostEqual(sum(parts), result["time"][key])
                    self.assertAlmostEqual(result["counts"]["allocated_bytes"] / (4e6 * 48), 1,
                                           delta=0.02)
                    self.assertEqual(result["counts"].get("lost_references", 0), 0)

    def test_recordings_in_a_row_are_whole(self):
        for program in parallel.programs(full_size=False):
            for _ in range(5):
                self.assertNotIn("warning", self.record(program).checked().stderr)
                self.assertEqual(gcsim.replay(self.trace)["counts"]["lost_references"], 0)

    def test_a_window_opens_and_closes_among_them(self):
        for toolchain in TOOLCHAINS:
            program = toolchain.program("shards", "300000")
            run = self.record(program, "--after", "0.1s", "--for", "0.2s").checked()
            self.assertNotIn("warning", run.stderr)
            info = gcsim.info(self.trace)
            self.assertEqual((info["domains"], "window" in info), (3, True))
            self.assertEqual(gcsim.replay(self.trace)["counts"]["lost_references"], 0)

    def test_the_collector_s_other_parts_work_in_any_domain(self):
        for toolchain in TOOLCHAINS:
            program = toolchain.program("everything_at_once")
            self.assertNotIn("warning", self.record(program).checked().stderr)
            self.assertEqual(gcsim.info(self.trace)["domains"], 10)
            self.assertGreater(gcsim.replay(self.trace)["counts"]["compactions"], 0)

    def test_they_are_tuned(self):
        program = TOOLCHAINS[0].program("shards", "30000")
        program = dataclasses.replace(program, env={**program.env, "OCAMLRUNPARAM": "s=4k,o=20"})
        program.run(gcsim.tuner(self.scratch / "tune.json", "--runs", "5")).run.checked()
        answer = gcsim.load(self.scratch / "tune.json")
        self.assertEqual(len(answer["current"]["domains"]), 3)
        self.assertGreater(len(answer["measured"]), 1)
