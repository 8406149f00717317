"""A command that cannot be recorded still runs, and the user is told why there is no trace."""

from support import case, gcsim, process, programs

OCAML = programs.system()


class Unrecordable(case.Case):
    def check(self, command, cause, status=1, options=()):
        run = process.run([*gcsim.recorder(self.trace, *options), *command], stdin=b"ran\n")
        self.assertEqual((run.status, run.stdout), (status, b"ran\n"), run.stderr)
        self.assertIn(cause, run.stderr)
        self.assertEqual(self.traces(), [])

    def test_bytecode(self):
        self.check([OCAML.compile("echo", compiler="ocamlc"), "0"], "bytecode")

    def test_static_executable(self):
        self.check([OCAML.compile("echo", "-ccopt", "-static"), "0"], "statically linked")

    def test_stripped_executable_without_exports(self):
        hidden = OCAML.compile("echo", "-cclib", "-Wl,--no-export-dynamic,-s")
        self.check([hidden, "0"], "exports no")

    def test_oxcaml(self):
        """A stock runtime stands in, with a symbol that only OxCaml's has."""
        for toolchain in (OCAML, programs.ocaml5()):
            mark = ("-ccopt", "-Wl,--defsym=caml_local_realloc=caml_modify")
            command = toolchain.program("echo", "0", flags=mark).command
            self.check(command, "OxCaml")
            run = process.run([*gcsim.measurer(self.scratch / "run.json"), *command])
            self.assertEqual(run.status, 1)
            self.assertIn("OxCaml", run.stderr)

    def test_other_language(self):
        self.check(["cat"], "no OCaml")

    def test_failing_command_keeps_its_status(self):
        self.check(["sh", "-c", "cat; exit 5"], "no OCaml", status=5)

    def test_name_that_matches_nothing(self):
        self.check(OCAML.program("echo", "0").command, "no OCaml", options=("--process", "other"))
