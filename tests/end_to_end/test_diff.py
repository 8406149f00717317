"""`gcsim diff` as a gate."""

import json

from support import case, gcsim, java, paths, process, programs
from support.workload import Workload

LOG = programs.source("log_analyser").read_text().replace("500_000", "200_000")
# Two lines above all the others, and a call that keeps a little more.
WORSE = "let notes = ref []\nlet[@inline never] note i = notes := Array.make 2 i :: !notes\n"
WORSE += LOG.replace("remember e; total e", "if i mod 3 > 0 then note i; remember e; total e")


class Traces(case.Case):
    def recorded(self, name, program):
        program.run(gcsim.recorder(self.scratch / name)).run.checked()
        return self.scratch / name

    def built(self, name, text):
        (self.scratch / "log.ml").write_text(text)
        process.run(["ocamlopt.opt", "-g", "log.ml", "-o", "log"], self.scratch).checked()
        return self.recorded(name, Workload("log", (str(self.scratch / "log"),)))

    def gate(self, before, after):
        run = gcsim.run("diff", before, after, "--fail-above", "2", "--json")
        return run.status, json.loads(run.stdout)

    def test_lines_that_only_move_change_nothing(self):
        status, answer = self.gate(self.built("a", LOG), self.built("b", "\n" * 3 + LOG))
        self.assertEqual((status, answer["change"], answer["sites"]), (0, 0, []))

    def test_a_tenth_more_work_fails_and_its_site_is_first(self):
        before, after = self.built("a", LOG), self.built("b", WORSE)
        status, answer = self.gate(before, after)
        self.assertEqual(status, 3)
        self.assertAlmostEqual(answer["change"], 0.1, delta=0.05)
        self.assertEqual([answer["sites"][0][it] for it in ("function", "line")], ["Log.note", 2])
        self.assertEqual(self.gate(after, before)[0], 0)

    def test_java_on_its_default_collector(self):
        same, again, worse = (self.recorded(name, java.program("Audit", every))
                              for name, every in (("a", "0"), ("b", "0"), ("c", "20")))
        self.assertEqual(self.gate(same, again)[0], 0)
        status, answer = self.gate(same, worse)
        self.assertEqual((status, answer["sites"][0]["function"]), (3, "Audit.parse"))

    def test_a_trace_of_version_1_has_totals(self):
        old = paths.FIXTURES / "trace-v1.bin"
        status, answer = self.gate(old, old)
        self.assertEqual((status, answer["change"]), (0, 0))
        self.assertIn("no allocation sites", answer["warnings"][0])

    def test_a_run_that_was_cut_short_does_not_pass(self):
        whole = self.built("a", LOG)
        programs.system().program("self_kill").run(gcsim.recorder(self.trace))
        self.assert_error(1, "stops before its program did", "diff", whole, self.trace)


class Measurements(case.Case):
    def measurement(self, name, seconds, spread):
        """A stored measurement with synthetic times."""
        result = gcsim.load(paths.FIXTURES / "measurement-v1.json")
        result["time"]["gc_seconds"] = seconds
        result.update(runs=9, spread={"time.gc_seconds": spread})
        (self.scratch / name).write_text(json.dumps(result))
        return self.scratch / name

    def test_only_a_change_beyond_the_noise_fails(self):
        for spread, status in ((0.005, 3), (0.1, 0)):
            files = self.measurement("a", 1.0, spread), self.measurement("b", 1.1, spread)
            self.assertEqual(gcsim.run("diff", *files, "--fail-above", "2").status, status)
            self.assertEqual(gcsim.run("diff", *files).status, 0)

    def test_a_trace_and_a_measurement_do_not_mix(self):
        self.assert_error(1, "not a gcsim trace", "diff", paths.FIXTURES / "trace-v1.bin",
                          self.measurement("a", 1.0, 0))
