"""An installed gcsim works from wherever its prefix is moved to."""

from support import case, gcsim, paths, process, programs


class Install(case.Case):
    def setUp(self):
        super().setUp()
        staged, self.prefix = self.scratch / "staged", self.scratch / "moved"
        process.run(["cmake", "--install", paths.BUILD, "--prefix", staged]).checked()
        staged.rename(self.prefix)
        self.gcsim = self.prefix / "bin" / "gcsim"

    def test_records_and_replays(self):
        program = programs.system().program("lazy_values")
        program.run([self.gcsim, "record", "-o", self.trace, "--"]).run.checked()
        self.assertTrue(gcsim.info(self.trace)["complete"])
        self.assertEqual(process.run([self.gcsim, "replay", self.trace]).checked().stdout,
                         gcsim.run("replay", self.trace).checked().stdout)

    def test_preloads_its_own_recorder_and_not_the_build_tree(self):
        run = process.run([self.gcsim, "record", "-o", self.trace, "--", "cat", "/proc/self/maps"])
        self.assertIn(str(self.prefix.resolve()), run.stdout.decode())
        self.assertNotIn(str(paths.BUILD), run.stdout.decode())
