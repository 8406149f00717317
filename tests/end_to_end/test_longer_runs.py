"""A line holds on other inputs than the one that it was tuned on, and no work is lost."""

from support import case, gcsim, paths, process, programs
from support.pasting import pasted

TOOLCHAINS = [it for it in (programs.system(), programs.conda("5.3")) if it]
MIB = 1 << 20


def peak_bytes(program):
    return int(program.run(["time", "-f", "%M"]).run.checked().stderr) << 10


class LongerRuns(case.Case):
    def tuned(self, program, *options):
        answer = self.scratch / "answer.json"
        run = program.run(gcsim.tuner(answer, "--runs", "6", *options)).run.checked()
        return gcsim.load(answer), run.stdout.decode()

    def test_a_line_for_two_documents_keeps_its_limit_on_forty(self):
        for toolchain in TOOLCHAINS:
            answer, _ = self.tuned(toolchain.program("documents", "2"), "--max-memory", "163MiB")
            longer = pasted(toolchain.program("documents", "40"), answer["advice"])
            self.assertLessEqual(peak_bytes(longer), 163 * MIB, answer["advice"])

    def test_steady_memory_covers_a_long_run_at_each_setting(self):
        for toolchain in TOOLCHAINS:
            self.record(toolchain.program("documents", "2")).checked()
            for setting in "o=80", "s=4M,o=300", "s=8M,o=120":
                steady = gcsim.replay(self.trace, setting)["memory"]["steady_resident_bytes"]
                real = peak_bytes(toolchain.program("documents", "40").with_env(
                    OCAMLRUNPARAM=setting))
                self.assertTrue(0.95 < steady / real < 2.5, (setting, steady, real))

    def test_a_sweep_shows_what_this_input_alone_would_allow(self):
        self.record(TOOLCHAINS[0].program("documents", "2")).checked()
        sweep = ("sweep", self.trace, "--vary", "o=120,1000", "--max-memory", "163MiB")
        answer = gcsim.document(*sweep)
        self.assertTrue(answer["advice"]["keep_current"])
        self.assertEqual(answer["same_input"]["environment"], "OCAMLRUNPARAM=o=1000")
        self.assertRegex(gcsim.run(*sweep).checked().stdout.decode(),
                         "For this input alone, OCAMLRUNPARAM=o=1000.*in a longer run")
        self.assertEqual(gcsim.document(*sweep, "--same-input")["advice"]["environment"],
                         "OCAMLRUNPARAM=o=1000")

    def test_one_line_serves_every_input(self):
        answer, _ = self.tuned(TOOLCHAINS[0].program("documents", "{}"), "--input", "1", "--input",
                               "3", "--minimize", "memory")
        allocated = []
        for count in "1", "3":
            TOOLCHAINS[0].program("documents", count).run(gcsim.measurer(self.trace)).run.checked()
            allocated.append(gcsim.load(self.trace)["counts"]["allocated_bytes"])
        for result in answer["current"], answer["measured"][0], answer["measured"][-1]:
            self.assertAlmostEqual(result["counts"]["allocated_bytes"] / sum(allocated), 1,
                                   delta=0.01)
        self.assert_error(2, "has none", "tune", "--input", "1", "--", "true")

    def test_a_tuning_s_files_serve_a_sweep_of_the_same_settings(self):
        answer, text = self.tuned(TOOLCHAINS[0].program("documents", "2"), "--trace",
                                  str(self.trace))
        self.assertIn("within twice today's", text)
        swept = gcsim.document("sweep", self.trace, "--baseline", self.scratch / "answer.json")
        self.assertNotIn("no_baseline", swept["warning_codes"])
        pairs = [{(it["settings"]["s"], it["settings"]["o"]) for it in document["points"]}
                 for document in (answer, swept)]
        self.assertEqual(*pairs)

    def test_a_limit_that_nothing_keeps_gets_the_nearest_line(self):
        run = process.run([paths.GCSIM, "tune", "--max-memory", "20MiB", "--",
                           *TOOLCHAINS[0].program("documents", "2").command])
        self.assertEqual(run.status, 3)
        self.assertRegex(run.stdout.decode(),
                         r"(?s)not advised.*OCAMLRUNPARAM=.*As measured.*[dD]ocuments")
