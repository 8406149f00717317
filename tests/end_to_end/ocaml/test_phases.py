"""Marked phases and slices of allocation, with the installed library."""

import shutil
import tempfile
import unittest
from pathlib import Path

from support import case, gcsim, paths, process, programs
from support.workload import Workload

COUNTS = ("allocated_bytes", "promoted_bytes", "minor_collections", "major_collections",
          "compactions")


def setUpModule():
    global PREFIX
    PREFIX = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="gcsim-")))
    process.run(["cmake", "--install", paths.BUILD, "--prefix", PREFIX]).checked()


def by_name(result):
    return {phase["name"]: phase for phase in result["phases"]}


class PhaseCase(case.Case):
    def measure(self, program, *options):
        self.measured = self.scratch / "run.json"
        program.run(gcsim.measurer(self.measured, *options)).run.checked()
        return gcsim.load(self.measured)

    def assert_adds_up(self, result):
        for key in COUNTS:
            self.assertEqual(sum(it["counts"][key] for it in result["phases"]),
                             result["counts"][key], key)
        for key in ("gc_seconds", "mutator_seconds"):
            self.assertAlmostEqual(sum(it["time"][key] for it in result["phases"]),
                                   result["time"][key], places=3)


class Marks(PhaseCase):
    def check(self, toolchain):
        project = self.scratch / "project"
        shutil.copytree(PREFIX / "share/gcsim/ocaml", project / "gcsim")
        shutil.copy(programs.source("two_phases"), project)
        (project / "dune-project").write_text("(lang dune 2.0)\n")
        (project / "dune").write_text(
            "(executable (name two_phases) (libraries gcsim) (link_flags -ccopt -Wl,-E))\n")
        process.run(["dune", "build", "./two_phases.exe"], project, toolchain.env).checked()
        executable = str(project / "_build/default/two_phases.exe")
        self.check_counts(toolchain, Workload("two_phases", (executable, "settle")), {})
        # The collections that are under way when a phase ends may fall on either side of the mark.
        straddling = {"promoted_bytes": 3 * 8 * 128 * 1024, "major_collections": 1}
        self.check_counts(toolchain, Workload("two_phases", (executable,)), straddling)
        for command in (("replay", self.trace), ("compare", self.trace, self.measured)):
            self.assertRegex(gcsim.run(*command, "--no-cache").stdout.decode(),
                             r"\n  discard +[\d.]+ m?s ")

    def check_counts(self, toolchain, program, slack):
        self.assertEqual(self.record(program).checked().stdout, b"caught\n" * 3)
        measured = self.measure(program, "--set", "s=128k,o=100")
        point, = gcsim.document("compare", self.trace, self.measured, "--no-cache")["points"]
        self.assertEqual(measured["model"], toolchain.runtime)
        for result in (measured, point["predicted"]):
            self.assertEqual(list(by_name(result)), ["(outside)", "build", "fail", "discard"])
            self.assert_adds_up(result)
            allocated = {name: it["counts"]["allocated_bytes"]
                         for name, it in by_name(result).items()}
            self.assertAlmostEqual(allocated["discard"] / (3 * 5e6 * 48), 1, delta=0.001)
            self.assertAlmostEqual(allocated["(outside)"] / (5e6 * 48), 1, delta=0.01)

        for name in ("build", "discard"):
            predicted, real = (by_name(it)[name]["counts"] for it in (point["predicted"], measured))
            for key in (*COUNTS, "peak_heap_bytes"):
                # OCaml 5's peak depends on where in a cycle each phase happens to end.
                share = 0.10 if key == "peak_heap_bytes" and toolchain.is_ocaml5 else 0.05
                with self.subTest(phase=name, key=key):
                    self.assertAlmostEqual(predicted[key], real[key],
                                           delta=max(share * real[key], slack.get(key, 0)))
        self.assertEqual([it["name"] for it in point["phases"]], list(by_name(measured)))

    def test_ocaml_4(self):
        self.check(programs.system())

    def test_ocaml_5(self):
        self.check(programs.conda("5.3") or self.skipTest("OCaml 5.3 is not installed"))

    def test_c_header_alone(self):
        (self.scratch / "mark.c").write_text(
            "#include <gcsim/phase.h>\n"
            'long mark(long it) { gcsim_phase_end(); gcsim_phase_begin("a\\nb"); return it; }\n')
        (self.scratch / "main.ml").write_text('external mark : unit -> unit = "mark";; mark ()')
        process.run(["ocamlopt.opt", "-ccopt", f"-I{PREFIX}/include -Wall -Werror", "mark.c",
                     "main.ml"], self.scratch).checked()
        program = Workload("marks", (str(self.scratch / "a.out"),))
        program.run().run.checked()
        self.assertEqual(list(by_name(self.measure(program))), ["(outside)", "a\nb"])
        self.assertIn(r"  a\x0ab ", program.run(gcsim.measurer(self.measured)).run.stderr)


class Slices(PhaseCase):
    def test_are_equal_add_up_and_change_no_total(self):
        program = programs.system().program("long_queue")
        self.record(program).checked()
        measured = self.measure(program, "--slices", "4")
        predicted = gcsim.document("replay", self.trace, "--slices", "4")
        for result in (measured, predicted):
            self.assertEqual(list(by_name(result)), [f"slice {i} of 4" for i in range(1, 5)])
            self.assert_adds_up(result)
            for part in result["phases"]:
                share = part["counts"]["allocated_bytes"] / result["counts"]["allocated_bytes"]
                self.assertAlmostEqual(share, 0.25, delta=0.002)
        self.assertEqual(predicted | {"phases": []}, gcsim.replay(self.trace, cache=True))
        point, = gcsim.document("compare", self.trace, self.measured)["points"]
        self.assertEqual(point["predicted"]["phases"], predicted["phases"])

    def test_too_many(self):
        self.assert_error(2, "--slices must be at most 100",
                          "measure", "--slices", "101", "--", "ls")
