"""`gcsim read` on synthetic files, and what it reads as a measurement."""

import json
import random
import textwrap

from support import gcsim, paths, process, programs, synthetic
from support.reading import MODIFY, PASTED, ReadCase

OCAML = programs.system()


def wrapped(text, width):
    return "".join(textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False) + "\n"
                   for line in text.splitlines())


class Profiles(ReadCase):
    def test_gprof_says_when_the_gc_is_not_the_problem(self):
        reading = self.read(synthetic.GPROF)
        self.assert_figures(reading["time"], gc_share=0.13, gc_seconds=1.3, mutator_seconds=8.7)
        self.assert_figures(reading["profile"]["runtime_shares"], **{MODIFY: 0.07})
        self.assertRegex(reading["verdict"], "not the problem.*polymorphic comparison takes 60")
        text = gcsim.run("read", self.file(synthetic.GPROF)).checked().stdout.decode()
        self.assertRegex(text, r"marking +8.0%(.|\n)*Pervasives.\( \^ \) +20.0%")

    def test_perf_is_read_by_self_time(self):
        self.assert_figures(self.read(synthetic.PERF)["time"], gc_share=0.4, total_seconds=2)

    def test_all_below_a_gc_frame_is_gc_except_finalisers(self):
        reading = self.read(synthetic.FOLDED)
        self.assert_figures(reading["time"], gc_share=0.3)
        self.assertEqual(reading["profile"]["function_shares"],
                         {"Solver.main": 0.5, "Solver.release": 0.2})

    def test_what_the_barrier_marks_is_not_gc(self):
        reading = self.read(synthetic.FOLDED + "solver;caml_modify;caml_darken 100\n")
        self.assert_figures(reading["time"], gc_share=0.15)
        self.assert_figures(reading["profile"]["runtime_shares"], **{MODIFY: 0.5})

    def test_doubtful_stacks_are_left_out_with_a_warning(self):
        reading = self.read(synthetic.FOLDED + "total 100\n")
        self.assertEqual(reading["details"]["samples"], 100)
        self.assert_warns(reading, "one word and a count")

    def test_bare_addresses_and_cut_tables_give_lower_bounds(self):
        for text in (synthetic.PERF.replace("do_some_marking", "0x00000000006d9711"),
                     synthetic.GPROF.rsplit("\n", 2)[0]):
            reading = self.read(text)
            self.assertTrue(reading["lower_bound"])
            self.assertNotIn("mutator_seconds", reading["time"])
            self.assert_warns(reading, "lower bound")


class Statistics(ReadCase):
    def test_blocks_are_not_added_up_and_times_stay_absent(self):
        reading = self.read(2 * synthetic.STATISTICS)
        self.assert_figures(reading["counts"], minor_collections=7, allocated_bytes=8800)
        self.assertFalse(reading.get("time"))
        self.assert_warns(reading, "2 blocks")

    def test_olly(self):
        for text in (synthetic.OLLY_TEXT, synthetic.OLLY_JSON):
            self.assert_figures(self.read(text)["time"], gc_share=0.25, mutator_seconds=3)
        self.assert_figures(self.read(synthetic.OLLY_TEXT)["pauses"], p99_seconds=0.0025)
        self.assert_figures(self.read(synthetic.OLLY_JSON)["counts"], allocated_bytes=8800)

    def test_ollys_impossible_times_are_left_out(self):
        reading = self.read(synthetic.OLLY_JSON.replace("25.0", "10000.0"))
        self.assertFalse(reading.get("time"))
        self.assert_warns(reading, "lost events")

    def test_unusable_counters_are_missing_and_explained(self):
        reading = self.read(synthetic.JIKES)
        self.assert_figures(reading["time"], paused_share=0.24975)
        notes = {name: counter.pop("note", "") for name, counter in reading["counters"].items()}
        self.assertEqual(reading["counters"], {
            "time": {"mutator": 750.25, "gc": 249.75},
            "L1": {}, "TLB": {"gc": 40}, "LLC": {"mutator": 123, "gc": 45}})
        for name, cause in (("L1", "never ran"), ("TLB", "backwards"), ("LLC", "multiplexed")):
            self.assertIn(cause, notes[name])


class Logs(ReadCase):
    def test_both_formats(self):
        for text, pauses, heap in ((synthetic.UNIFIED, 3, 128 << 20),
                                   (synthetic.LEGACY, 2, 4 << 20)):
            reading = self.read(text)
            self.assert_figures(reading["time"], gc_seconds=0.5, minor_seconds=0.1,
                                paused_share=0.25)
            self.assertNotIn("gc_share", reading["time"])
            self.assert_figures(reading["counts"], minor_collections=1, major_collections=1,
                                peak_heap_bytes=heap)
            self.assertEqual(reading["pauses"]["count"], pauses)

    def test_output_may_run_into_a_line(self):
        self.assertEqual(self.read(synthetic.UNIFIED.replace("[2.000s]", "Working...[2.000s]")),
                         self.read(synthetic.UNIFIED))

    def test_g1s_peak_is_the_whole_heaps(self):
        text = ("1.000: [Full GC (System.gc())  49M->44M(64M), 0.1000000 secs]\n"
                "   [Eden: 5.0M(5.0M)->0.0B(6.0M) Survivors: 7.0M->1.0M "
                "Heap: 49.0M(64.0M)->44.0M(80.0M)], [Metaspace: 30K->30K(1056768K)]\n")
        for width in (40, 60, 72, 200):
            self.assert_figures(self.read(wrapped(text, width))["counts"], peak_heap_bytes=80 << 20)

    def test_zgcs_cycles_alone_are_not_a_run_without_pauses(self):
        for cycle in ("Garbage Collection (Warmup)", "Minor Collection (Allocation Rate)"):
            self.assert_refused("[0.1s][info][gc] Using The Z Garbage Collector\n"
                                f"[0.4s][info][gc] GC(0) {cycle} 60M(94%)->24M(38%)\n", "-Xlog:gc")

    def test_joined_runs_have_no_share(self):
        reading = self.read(2 * synthetic.UNIFIED)
        self.assertNotIn("paused_share", reading["time"])
        self.assert_warns(reading, "several runs")

    def test_random_logs_add_up_however_they_were_pasted(self):
        rng = random.Random(6)
        for _ in range(40):
            decorate = rng.choice(["[{:.3f}s][info][gc] ", "[{:.3f}s][4711][gc   ] ", ""]).format
            pauses = [(rng.choice(["Young", "Full", "Remark"]), rng.randrange(1, 900_000))
                      for _ in range(rng.randrange(1, 60))]
            text = "".join(f"{decorate(i + 1)}GC({i}) Pause {kind} 9M->2M(64M) {us / 1e3:.3f}ms\n"
                           for i, (kind, us) in enumerate(pauses))
            for change in rng.sample(list(PASTED.values()), 3):
                text = change(text)
            reading = self.read(text)
            seconds = [us / 1e6 for _, us in pauses]
            self.assert_figures(reading["pauses"], count=len(pauses), max_seconds=max(seconds))
            self.assert_figures(reading["time"], gc_seconds=sum(seconds))


class Damage(ReadCase):
    def test_pasted_files_give_the_same_result(self):
        for name, text in synthetic.BY_FORMAT.items():
            with self.subTest(name):
                self.assertEqual(self.read(text)["format"], name)
                self.assert_survives_pasting(text)

    def test_wrapped_files_give_the_same_figures_or_a_message(self):
        for name, text in synthetic.BY_FORMAT.items():
            expected = self.read(text)
            for width in range(12, 90, 3):
                with self.subTest(name, width=width):
                    run = gcsim.run("read", self.file(wrapped(text, width)), "--json")
                    self.assertIn(run.status, (0, 1))
                    if run.status == 0:
                        reading = json.loads(run.stdout)
                        if reading["warnings"] == expected["warnings"]:
                            self.assertLessEqual(reading["time"].items(), expected["time"].items())

    def test_tables_and_stacks_may_be_wrapped_as_mail_does(self):
        for text in (synthetic.GPROF, synthetic.PERF, synthetic.FOLDED, synthetic.JIKES):
            self.assertEqual(self.read(wrapped(text, 72)), self.read(text))

    def test_unreadable_percentiles_are_reported(self):
        self.assert_warns(self.read(textwrap.indent(synthetic.OLLY_TEXT, "web_1: ")), "prefix")

    def test_damaged_headers(self):
        for text in (synthetic.GPROF.replace("cumulative", "cumul"),
                     synthetic.PERF.replace("Children      Self", "Chil"),
                     synthetic.JIKES.replace("time.mu\ttime.gc", "time.mutime.gc"),
                     synthetic.JIKES.split("\n", 1)[1]):
            self.assert_refused(text, "header is (missing or )?damaged")

    def test_what_cannot_be_read(self):
        self.assert_refused("", "found no")
        self.assert_refused(synthetic.GPROF.encode("utf-16"), "UTF-16")
        self.assert_refused(synthetic.STATISTICS.replace("1000", "1,000"), "line 2: minor_words")
        self.assert_refused(synthetic.FOLDED.replace("\n", " "), "stacks have been joined")
        self.assert_refused("Content-Transfer-Encoding: quoted-printable\n\n" + synthetic.PERF,
                            "save it as plain text")
        self.assert_error(1, "absent.*No such file", "read", self.scratch / "absent")
        self.assert_error(2, "expected one of", "read", self.file(""), "--format", "xml")

    def test_one_of_several_formats_can_be_chosen(self):
        text = synthetic.STATISTICS + synthetic.GPROF
        self.assert_warns(self.read(text), "--format ocaml-statistics")
        self.assertEqual(self.read(text, "--format", "ocaml-statistics"),
                         self.read(synthetic.STATISTICS))

    def test_standard_input(self):
        run = process.run([paths.GCSIM, "read", "-", "--json"], stdin=synthetic.PERF.encode())
        self.assertEqual(json.loads(run.stdout), self.read(synthetic.PERF))


class AsMeasurements(ReadCase):
    def test_compare_takes_the_runtimes_exit_statistics(self):
        program = OCAML.program("sparse_survivors")
        self.record(program)
        printed = process.run(program.command, env={"OCAMLRUNPARAM": "v=0x400"}).checked().stderr
        point, = gcsim.document("compare", self.trace, self.file(printed))["points"]
        self.assertLess(abs(point["errors"]["promoted_bytes"]["error"]), 0.05)

    def test_the_json_that_read_prints_serves_as_the_file_does(self):
        gcsim.synth("queue", self.trace, "--allocate", "8MiB")
        profile, saved = self.file(synthetic.GPROF), self.scratch / "run.json"
        saved.write_bytes(gcsim.run("read", profile, "--json").checked().stdout)
        for command in (("compare", self.trace), ("replay", self.trace, "--baseline")):
            self.assertEqual(gcsim.run(*command, saved).checked().stdout,
                             gcsim.run(*command, profile).checked().stdout)

    def test_compare_holds_no_elapsed_time_against_cpu_time(self):
        log = paths.FIXTURES / "logs/g1-marking-cycles.log"
        older = gcsim.document("read", log)
        older["time"]["gc_share"] = older["time"]["paused_share"]
        for file in (log, self.file(json.dumps(older))):
            point, = gcsim.document("compare", paths.FIXTURES / "trace-v1-java.bin", file)["points"]
            errors = point["errors"]
            self.assertEqual(errors["major_collections"]["measured"], 2)
            self.assertAlmostEqual(errors["paused_share"]["measured"], 0.04 / 3.14)
            self.assertFalse(errors.keys() & {"gc_share", "gc_seconds", "peak_heap_bytes"})

    def test_a_baseline_needs_times_of_a_modelled_runtime(self):
        replay = ("replay", gcsim.synth("queue", self.trace, "--allocate", "8MiB"), "--baseline")
        predicted = gcsim.document(*replay, self.file(synthetic.GPROF))
        self.assertAlmostEqual(predicted["time"]["gc_share"], 0.13, delta=0.01)
        self.assert_error(1, "a baseline needs", *replay, self.file(synthetic.STATISTICS))
        self.assert_error(1, "hotspot-z.*no model", *replay,
                          self.file(synthetic.UNIFIED.replace(
                              "Using G1", "Using The Z Garbage Collector")))
