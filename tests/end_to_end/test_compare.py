"""`gcsim compare` and `--baseline`, on real measurements and on edited copies of them."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from support import case, gcsim, paths, programs

OCAML = programs.system()


def setUpModule():
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="gcsim-")))
    recorded, single, grid = (folder / name for name in ("trace.bin", "run.json", "grid.json"))
    for prefix in (gcsim.recorder(recorded), gcsim.measurer(single, "--set", "s=64k"),
                   gcsim.measurer(grid, "--vary", "s=32k..128k", "--runs", "2")):
        OCAML.program("sparse_survivors").run(prefix).run.checked()
    CompareCase.recorded, CompareCase.single, CompareCase.grid = recorded, single, grid


class CompareCase(case.Case):
    def compare(self, *arguments):
        return gcsim.run("compare", self.recorded, *arguments)

    def document(self, *arguments):
        return gcsim.document("compare", self.recorded, *arguments)

    def edited(self, **sections):
        """A copy of the single run. A dictionary updates its section; the rest replace theirs."""
        result = gcsim.load(self.single)
        for name, value in sections.items():
            result[name] = result.get(name, {}) | value if isinstance(value, dict) else value
        path = self.scratch / "edited.json"
        path.write_text(json.dumps(result))
        return path

    def count(self, key):
        return gcsim.load(self.single)["counts"][key]


class Output(CompareCase):
    def test_table_has_each_setting_and_a_summary(self):
        text = self.compare(self.grid).checked().stdout.decode()
        for size in ("32k", "64k", "128k"):
            self.assertRegex(text, f"s={size},o=120 +predicted +measured +error +noise")
        minors = gcsim.load(self.grid)["points"][0]["counts"]["minor_collections"]
        self.assertRegex(text, rf"Minor collections +[\d,]+ +{minors:,} +[+-][\d.]+% +±0.0%")
        self.assertRegex(text, r"GC share +[\d.]+% +[\d.]+% +[+-][\d.]+ points +±[\d.]+ points")
        self.assertRegex(text, "Error over 3 settings +median +90th percentile")

    def test_json_sets_a_replay_beside_each_measurement(self):
        points = self.document(self.grid, self.single)["points"]
        self.assertEqual([point["measured"] for point in points],
                         [*gcsim.load(self.grid)["points"], gcsim.load(self.single)])
        for point, size in zip(points, ("32k", "64k", "128k", "64k")):
            replayed = gcsim.replay(self.recorded, f"s={size}", cache=True)
            del replayed["memory"]["steady_resident_bytes"]  # no run measures it
            self.assertEqual(point["predicted"], replayed)

    def test_errors_are_relative_except_for_shares(self):
        comparison = self.document(self.grid)
        for point in comparison["points"]:
            predicted, measured = point["predicted"]["time"], point["measured"]["time"]
            share, total = point["errors"]["gc_share"], point["errors"]["total_seconds"]
            self.assertAlmostEqual(share["error"], predicted["gc_share"] - measured["gc_share"])
            self.assertAlmostEqual(total["error"],
                                   predicted["total_seconds"] / measured["total_seconds"] - 1)
            self.assertEqual(total["noise"], point["measured"]["spread"]["time.total_seconds"])
        sizes = sorted(abs(point["errors"]["gc_share"]["error"]) for point in comparison["points"])
        self.assertAlmostEqual(comparison["summary"]["gc_share"]["median"], sizes[1])

    def test_program_changes_its_settings_again_in_the_replay(self):
        program, measurement = OCAML.program("gc_set"), self.scratch / "run.json"
        self.record(program)
        for setting in ("", "s=64k"):
            with self.subTest(setting=setting):
                options = ("--set", setting) if setting else ()
                program.run(gcsim.measurer(measurement, *options)).run.checked()
                point, = gcsim.document("compare", self.trace, measurement)["points"]
                self.assertEqual(point["predicted"]["counts"],
                                 gcsim.replay(self.trace, setting)["counts"])

    def test_file_that_another_tool_rewrote_means_the_same(self):
        floats = json.loads(self.single.read_text(), parse_int=float)
        file = self.scratch / "rewritten.json"
        file.write_text(json.dumps(floats, indent="\t", sort_keys=True), "utf-8-sig",
                        newline="\r\n")
        self.assertEqual(self.document(file), self.document(self.single))

    def test_stored_files_of_version_1_work_together(self):
        trace, run, profile = (paths.FIXTURES / name for name in (
            "trace-v1.bin", "measurement-v1.json", "profile-v1.json"))
        comparison = gcsim.document("compare", trace, run, "--baseline", run, "--profile", profile)
        self.assertEqual(comparison["points"][0]["errors"]["compactions"],
                         {"predicted": 4, "measured": 4, "error": 0, "noise": 0})
        self.assertNotIn("another", " ".join(comparison["warnings"]))


class Mismatches(CompareCase):
    def assert_warns(self, file, cause):
        self.assertRegex(self.compare(file).checked().stderr, f"warning: a measurement .*{cause}")
        replay = gcsim.document("replay", self.recorded, "--baseline", file)
        self.assertRegex("\n".join(replay["warnings"]), f"the baseline .*{cause}")

    def test_same_program_from_another_folder(self):
        moved = self.edited(command=["elsewhere/sparse_survivors"])
        self.assertNotIn("another", self.compare(moved, self.grid).checked().stderr)

    def assert_is_no_baseline(self, file, cause):
        self.assertRegex(self.compare(file).checked().stderr, f"warning: a measurement .*{cause}")
        for command in ("replay", "sweep"):
            self.assert_error(1, f"{file}: it is of another program or input", command,
                              self.recorded, "--baseline", file)

    def test_another_program(self):
        other = self.scratch / "other.json"
        OCAML.program("large_arrays").run(gcsim.measurer(other)).run.checked()
        self.assert_is_no_baseline(other, "another program: large_arrays.*sparse_survivors")

    def test_a_program_that_was_renamed(self):
        self.assert_warns(self.edited(command=["other"]), "another program: other")

    def test_another_input(self):
        def allocating(factor):
            return self.edited(counts={"allocated_bytes": factor * self.count("allocated_bytes")})

        self.assert_is_no_baseline(allocating(2), "another input.* 2.00 times")
        self.assert_is_no_baseline(allocating(0.8), "another input.* 0.80 times")
        self.assert_warns(allocating(1.1), "another input.* 1.10 times")


class Tolerance(CompareCase):
    def test_real_counts_are_within_it(self):
        run = self.compare(self.grid, "--tolerance", "minor_collections=10,promoted_bytes=10%")
        self.assertEqual(run.status, 0, run.stderr)

    def test_miss_exits_with_3_after_the_whole_report(self):
        wrong = self.edited(counts={"promoted_bytes": 2 * self.count("promoted_bytes")})
        run = self.compare(wrong, "--tolerance", "promoted_bytes=40", "--json")
        self.assertEqual(run.status, 3)
        self.assertRegex(run.stderr, "outside the tolerance: at s=64k,o=120, promoted_bytes")
        self.assertEqual(json.loads(run.stdout), self.document(wrong))
        self.assertEqual(self.compare(wrong, "--tolerance", "promoted_bytes=60").status, 0)

    def test_mistakes(self):
        for text, cause in {"lots": "lots", "-1": "-1", "colour=1": "colour",
                            "2,5": "decimal point"}.items():
            with self.subTest(tolerance=text):
                self.assert_error(2, cause, "compare", self.recorded, self.single,
                                  f"--tolerance={text}")

    def test_nothing_to_check_is_no_pass(self):
        run = self.compare(self.single, "--tolerance", "barrier_seconds=5")
        self.assertEqual(run.status, 1)
        self.assertIn("cannot check barrier_seconds", run.stderr)


class Baseline(CompareCase):
    def replay(self, baseline, setting):
        return gcsim.document("replay", self.recorded, "--baseline", baseline, "--set", setting)

    def test_prediction_meets_the_baseline_at_its_own_setting(self):
        time = {"mutator_seconds": 70, "gc_seconds": 30, "minor_seconds": 20, "major_seconds": 10}
        baseline = self.edited(time=time, memory={"peak_resident_bytes": 1 << 30})
        result = self.replay(baseline, "s=64k")
        self.assertAlmostEqual(result["time"]["mutator_seconds"], 70, delta=0.01)
        self.assertAlmostEqual(result["time"]["gc_seconds"], 30, delta=3)
        self.assertEqual(result["memory"]["peak_resident_bytes"], 1 << 30)

    def test_changes_no_count_and_narrows_the_range(self):
        # On a busy machine, so brief a program's own time may vanish in the recorder's.
        text = self.scratch / "trace.txt"
        gcsim.run("export", self.recorded, "-o", text).checked()
        untimed = re.sub(r"(?m)^mutator_seconds .*\n", "", text.read_text())
        text.write_text(untimed + "mutator_seconds 0.01\n")
        gcsim.run("import", text, "-o", self.trace).checked()
        scaled = gcsim.document("replay", self.trace, "--baseline", self.single, "--set", "s=32k")
        rough = gcsim.replay(self.trace, "s=32k", cache=True)
        self.assertEqual(scaled["counts"], rough["counts"])
        narrow, wide = (it["time"]["total_seconds_high"] / it["time"]["total_seconds_low"]
                        for it in (scaled, rough))
        self.assertLess(narrow, wide)
        self.assertIn("rougher", " ".join(rough["warnings"]))
        self.assertNotIn("rougher", " ".join(scaled["warnings"]))

    def test_times_at_its_setting_are_not_judged(self):
        points = self.document(self.grid, "--baseline", self.single)["points"]
        self.assertEqual([(it["baseline"], "gc_share" in it["errors"]) for it in points],
                         [(False, True), (True, False), (False, True)])
        self.assertIn("minor_collections", points[1]["errors"])
        self.assertIn(b"s=64k,o=120 (the baseline)",
                      self.compare(self.grid, "--baseline", self.single).stdout)

    def test_of_several_settings_gives_each_its_measured_memory(self):
        for measured in gcsim.load(self.grid)["points"]:
            result = self.replay(self.grid, "s={s},o={o}".format(**measured["settings"]))
            self.assertAlmostEqual(*(it["memory"]["peak_resident_bytes"]
                                     for it in (result, measured)), delta=4096)

    def test_must_be_timed(self):
        self.assert_error(1, "edited.json: a baseline needs time.gc_seconds",
                          "replay", self.recorded, "--baseline", self.edited(time=None))


class PausedShare(CompareCase):
    def test_without_a_baseline_the_program_is_taken_never_to_wait(self):
        time = gcsim.replay(self.recorded)["time"]
        self.assertAlmostEqual(time["paused_share"], time["gc_share"])

    def test_a_baseline_shows_how_long_it_waits(self):
        baseline = self.edited(time={"paused_share": 0.001})
        result = gcsim.document("replay", self.recorded, "--set", "s=64k", "--baseline", baseline)
        self.assertAlmostEqual(result["time"]["paused_share"], 0.001, delta=0.0001)


class BadFiles(CompareCase):
    def assert_refused(self, file, cause):
        for arguments in (("compare", self.recorded, file),
                          ("replay", self.recorded, "--baseline", file)):
            self.assert_error(1, f"{file.name}: .*{cause}", *arguments)

    def test_missing_file_and_folder(self):
        self.assert_refused(self.scratch / "absent.json", "No such file")
        self.assert_refused(self.scratch, "directory")

    def test_other_contents(self):
        whole, file = self.single.read_bytes(), self.scratch / "bad.json"
        for contents, cause in (
                (b"", "empty"),
                (whole[:len(whole) // 2], "parse error"),
                (self.recorded.read_bytes(), "it is a trace, not a measurement"),
                (b"[]", "expected a JSON object"),
                (b'{"points": []}', "no points"),
                (b"[" * 100_000, "nested"),
                ((paths.FIXTURES / "profile-v1.json").read_bytes(), "it is a machine profile"),
                (gcsim.run("replay", self.recorded, "--json").stdout, "a prediction")):
            with self.subTest(cause=cause):
                file.write_bytes(contents)
                self.assert_refused(file, cause)

    def test_impossible_values(self):
        for change, cause in (({"schema": 2}, "schema 2"),
                              ({"schema": 1.5}, "schema 1.5"),
                              ({"model": "cobol"}, "cobol"),
                              ({"settings": {"colour": 1}}, "colour"),
                              ({"settings": {"s": "64k"}}, "setting s"),
                              ({"time": {"gc_share": 25}}, "time.gc_share")):
            with self.subTest(change=change):
                self.assert_refused(self.edited(**change), cause)
