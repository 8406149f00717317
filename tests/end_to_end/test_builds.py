"""`gcsim tune` on the compiler's runs within a build."""

from support import case, gcsim, process


class BuildCase(case.Case):
    def setUp(self):
        super().setUp()
        (self.scratch / "dune-project").write_text("(lang dune 2.0)")
        (self.scratch / "dune").write_text(
            "(executable (name b) (ocamlopt_flags -w -a) (flags -w -a))")
        library = process.run(["ocamlopt.opt", "-where"]).stdout.decode().strip()
        with open(f"{library}/camlinternalFormat.ml") as large:
            text = large.read()
        (self.scratch / "a.ml").write_text(text)
        (self.scratch / "b.ml").write_text(text + "let _ = A.make_printf")

    def tune(self, setting, *options):
        tuner = gcsim.tuner(self.trace, "--runs", "7", "--any-output", *options)
        return process.run([*tuner, "dune", "build", "--cache=disabled", "./b.exe"], self.scratch,
                           {"OCAMLRUNPARAM": setting})

    def check_line(self, setting, *options):
        self.tune(setting, "--before", "dune clean", *options).checked()
        answer = gcsim.load(self.trace)
        self.assertIn("environment", answer["advice"])
        for which in ("current", "best"):
            predicted, real = (it[which]["counts"]["allocated_bytes"]
                               for it in (answer, answer["verification"]))
            self.assertAlmostEqual(predicted / real, 1, delta=0.01)


class Builds(BuildCase):
    def test_it_finds_the_compilers(self):
        self.check_line("s=32M", "--minimize", "memory")
        self.assertEqual(gcsim.load(self.trace)["processes"][:2], ["ocamlopt.opt", "ocamlc.opt"])

    def test_one_line_serves_the_compilers_that_are_named(self):
        self.check_line("s=32M", "--process", "ocamlopt.opt", "--process", "ocamlc.opt",
                        "--minimize", "memory")
        self.assertEqual(gcsim.load(self.trace)["processes"], ["ocamlopt.opt", "ocamlc.opt"])

    def test_a_build_with_nothing_left_to_do_asks_for_a_step(self):
        run = self.tune("s=16k,o=20")
        self.assertEqual(run.status, 1)
        self.assertIn("--before", run.stderr)
