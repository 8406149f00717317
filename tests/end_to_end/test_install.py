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

    def test_another_project_finds_the_library(self):
        build = self.scratch / "client"
        process.run(["cmake", "-S", paths.ROOT / "docs/examples/client", "-B", build, "-G", "Ninja",
                     f"-DCMAKE_PREFIX_PATH={self.prefix}"]).checked()
        process.run(["cmake", "--build", build]).checked()
        gcsim.synth("table", self.trace, "--allocate", "8MiB")
        run = process.run([build / "client", self.trace, self.scratch / "copy.bin"]).checked()
        expected = gcsim.replay(self.trace, "s=64k")["counts"]["minor_collections"]
        self.assertRegex(run.stdout.decode(), rf"^{expected} minor collections\nbest s: \d+\n$")
        program = programs.system().program("ends_badly", "500000", "0")
        run = program.run([build / "tuner"], {"OCAMLRUNPARAM": "s=8M"}).run.checked()
        self.assertRegex(run.stdout.decode(), r"^OCAMLRUNPARAM=s=\d+k")

    def client(self):
        """Runs `function` of the library on a trace, and prints the warnings or the error."""
        client, library = self.scratch / "warnings", self.prefix / "lib"
        process.run(["c++", "-std=c++20", paths.PROGRAMS / "clients/warnings.cpp", "-o", client,
                     f"-I{self.prefix}/include", f"-L{library}", "-lgcsim",
                     f"-Wl,-rpath,{library}"]).checked()
        return lambda function: process.run([client, function, self.trace]).stdout.decode()

    def test_the_library_knows_what_the_command_does(self):
        client = self.client()
        text = self.scratch / "trace.txt"
        gcsim.run("export", paths.FIXTURES / "trace-v1-java.bin", "-o", text).checked()
        text.write_text("setting collector 3\n" + text.read_text())  # ZGC
        gcsim.run("import", text, "-o", self.trace).checked()
        self.assertRegex(client("replay"), "^error: .*has no model")
        self.assertIn("nothing is compared with its current cost", client("sweep"))

        saved = self.scratch / "trace.bin.gcsim"
        first = set(saved.iterdir())
        client("sweep")
        self.assertEqual(set(saved.iterdir()), first)
        with (self.prefix / "lib/libgcsim.so").open("ab") as upgraded:
            upgraded.write(b"\0")
        client("sweep")
        self.assertEqual(set(saved.iterdir()) & first, set())

    def completions(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gcsim;'
                  'echo "${COMPREPLY[@]}"')
        source = self.prefix / "share/bash-completion/completions/gcsim"
        run = process.run(["bash", "-c", script, source, "gcsim", *words]).checked()
        return run.stdout.decode().split()

    def test_completion(self):
        self.assertEqual(self.completions("rep"), ["replay"])
        self.assertEqual(self.completions("sweep", "--max-m"), ["--max-memory"])
        self.assertEqual(self.completions("replay", "--model", "hot"),
                         ["hotspot-serial", "hotspot-parallel", "hotspot-g1"])
        self.assertEqual(self.completions("record", "--", "java", "--"), [])

    def test_every_subcommand_has_an_example_and_is_in_the_man_page(self):
        page = (self.prefix / "share/man/man1/gcsim.1").read_text()
        names = [word for word in self.completions("") if not word.startswith("-")]
        self.assertIn("demangle", names)
        for name in names:
            self.assertIn(f".SS gcsim {name}\n", page)
            self.assertRegex(gcsim.run(name, "--help").checked().stdout.decode(),
                             f"Example:\n.*gcsim {name}")
