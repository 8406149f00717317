"""`gcsim read` on profiles and OCaml's reports that are easy to misread."""

import html

from support import paths, synthetic
from support.reading import ReadCase

HEADER = "# Overhead  Command  Shared Object  Symbol\n"


def fixture(name):
    return (paths.FIXTURES / "reports" / f"{name}.txt").read_text()


def perf_rows(*rows):
    return "".join(f"  {percent:.2f}%  app  {where}  [.] {symbol}\n"
                   for percent, where, symbol in rows)


class ReportCase(ReadCase):
    def assert_share(self, text, share, lower_bound=False):
        reading = self.read(text)
        self.assert_figures(reading["time"], gc_share=share)
        self.assertEqual(reading["lower_bound"], lower_bound)
        if lower_bound:
            self.assertNotIn("not the problem", reading["verdict"])
        return reading


class Symbols(ReportCase):
    MARK = fixture("perf-ocaml5-mark")

    def test_marking_inlined_into_mark(self):
        self.assertEqual(self.assert_share(self.MARK, 0.61)["warnings"], [])
        self.assert_survives_pasting(self.MARK)

    def test_what_tools_add_to_a_name(self):
        for name in ("mark.part.0", "mark.isra.0", "mark.constprop.0.cold", "mark.lto_priv.0",
                     "mark.llvm.123", "mark (inlined)", "_mark", "mark+0x1f", "mark  major_gc.c:9"):
            with self.subTest(name):
                self.assert_share(self.MARK.replace("] mark", f"] {name}"), 0.61)

    def test_namesakes_in_other_libraries(self):
        ours = perf_rows((10, "app", "oldify_one"), (40, "app", "App.step_210"))
        for where, name in (("libgc.so.1", "mark"), ("lua", "mark"), ("app", "sweep"),
                            ("libgfx.so", "darken"), ("libbloom.so", "bf_search")):
            with self.subTest(name, where=where):
                self.assert_share(HEADER + perf_rows((50, where, name)) + ours, 0.1)

    def test_the_object_may_follow_the_symbol(self):
        self.assert_share("# Overhead  Symbol  Shared Object\n 50.00% [.] mark  libgc.so.1\n"
                          " 30.00% [.] mark  app\n 20.00% [.] oldify_one  app\n", 0.5)

    def test_ocaml_4_has_no_mark(self):
        self.assert_share(synthetic.GPROF.replace("compare_val", "mark"), 0.13)
        self.assert_share(synthetic.FOLDED + "solver;camlSolver__main_12;mark 100\n", 0.15)

    def test_mark_without_other_gc_functions_is_unknown(self):
        self.assert_share(HEADER + perf_rows((60, "app", "mark"), (40, "app", "App.step_210")),
                          0, lower_bound=True)

    def test_a_program_that_is_not_ocamls_has_no_share(self):
        reading = self.read(HEADER + perf_rows((60, "app", "mark"), (40, "app", "main")))
        self.assertNotIn("gc_share", reading.get("time", {}))

    def test_much_time_in_the_kernel(self):
        reading = self.assert_share(self.MARK.replace("[.] mark", "[k] mark"), 0.06)
        self.assert_warns(reading, "55.0% of the time is in the kernel")

    def test_stacks_tell_whose_mark_it_is(self):
        self.assert_share("app;camlApp.f_1;caml_call_gc;mark 10\napp;[unknown];mark 20\n"
                          "app;camlApp.f_1;caml_c_call;lua_collect;mark;mark 70\n", 0.3)


class Tables(ReportCase):
    TOP = fixture("perf-children-top")

    def test_children_bound_a_report_that_is_cut_off(self):
        self.assert_share(self.TOP, 0.4, lower_bound=True)
        self.assert_survives_pasting(self.TOP)

    def test_children_are_not_added_up_and_leave_finalisers_out(self):
        row = "+ 30.00%  0.00%  app.exe  app.exe  [.] {}\n".format
        self.assert_share(self.TOP + row("caml_empty_minor_heap"), 0.4, lower_bound=True)
        self.assert_share(self.TOP + row("caml_final_do_calls_exn"), 0.1, lower_bound=True)

    def test_self_among_the_columns_of_cpu_modes(self):
        self.assert_share("# Children  Self  sys  usr  Command  Symbol\n"
                          "100.00%  70.00%  0.00%  70.00%  app  [.] App.step_210\n"
                          "30.00%  30.00%  0.00%  30.00%  app  [.] oldify_one\n", 0.3)

    def test_rows_of_perf_c2c(self):
        text = fixture("perf-two-tables")
        for variant in (text, text.replace("$ perf c2c report", "")):
            self.assert_warns(self.assert_share(variant, 0.4, lower_bound=True), "first table")

    def test_a_second_table_of_the_same_columns(self):
        first = HEADER + perf_rows((30, "app", "App.step_210"), (20, "app", "oldify_one"))
        second = perf_rows((25, "app", "oldify_one"), (9, "app", "pool_sweep"))
        for between in ("", HEADER, "$ perf report -i other.data\n"):
            self.assert_share(first + between + second, 0.2, lower_bound=True)
        self.assert_share(Symbols.MARK + HEADER + second, 0.61)

    def test_a_second_table_after_gprofs(self):
        self.assert_refused(synthetic.GPROF + "\n 40.00  20.00  4.00  oldify_one\n", "another")

    def test_rows_that_are_not_understood_leave_no_verdict(self):
        start = HEADER + perf_rows((97, "app", "App.step_210"), (1, "app", "oldify_one"))
        for row in ("2.00 %  app  app  [.] mark", "2.00  app  app  [.] mark",
                    "2.00%  app  app  mark", "2.00%  app  app  [.]"):
            with self.subTest(row):
                self.assert_warns(self.assert_share(start + row, 0.01, lower_bound=True),
                                  "1 of its lines could not be read")
        self.assert_share(synthetic.GPROF.replace("  5.00 ", "  ?.00 "), 0.08, lower_bound=True)

    def test_stacks_that_are_not_understood(self):
        self.assert_share(synthetic.FOLDED + "mark 100\n", 0.15, lower_bound=True)
        self.assert_share(synthetic.FOLDED + "solver;hash<[u8; 4]> 100\n", 0.15)
        self.assert_refused(synthetic.FOLDED + "solver;caml_call_gc;mark_sl", "no count")
        self.assert_refused(synthetic.FOLDED.replace("0\n", "0 7\n"), "two counts")


class Olly(ReportCase):
    REPEATED = fixture("olly-repeated-label")

    def test_pauses_beyond_the_histogram(self):
        reading = self.assert_share(fixture("olly-outlier"), 0.5)
        self.assert_figures(reading["pauses"], p99_seconds=0.002, max_seconds=20)
        self.assertEqual(reading["details"]["pauses_beyond_histogram"], 1)
        self.assertEqual(reading["warnings"], [])

    def test_the_longest_pause_in_json_may_be_beyond_the_histogram(self):
        reading = self.read('{"mean_latency": 1, "max_latency": 20000, '
                            '"distr_latency": {"100.0000": 20}}')
        self.assert_figures(reading["pauses"], max_seconds=20)

    def test_a_label_printed_twice(self):
        reading = self.assert_share(self.REPEATED, 0.25)
        self.assert_figures(reading["counts"], minor_collections=400, major_collections=20,
                            allocated_bytes=8 * 101e6)
        self.assertEqual(reading["warnings"], [])
        self.assert_survives_pasting(self.REPEATED)
        self.assert_refused(self.REPEATED + "Minor Gen: 3 collections\n", "two values")

    def test_two_runs_are_still_two(self):
        reading = self.assert_share(self.REPEATED + fixture("olly-outlier"), 0.5)
        self.assert_warns(reading, "2 runs")
        self.assertNotIn("minor_collections", reading.get("counts", {}))

    def test_times_and_overhead_check_each_other(self):
        report = "CPU time (s): 0.02\nGC time (s): 0.00\nGC overhead (% of CPU time): 20.00%\n"
        self.assert_share(report, 0.2)
        self.assert_refused(report.replace("0.02", "2.00"), "damaged")

    def test_lost_events_and_unread_rows(self):
        for text in (synthetic.OLLY_TEXT, synthetic.OLLY_JSON):
            self.assert_warns(self.read("Lost 12 events, stats not reliable\n" + text), "lost")
        reading = self.read(synthetic.OLLY_TEXT + "50 12\n")
        self.assert_figures(reading["pauses"], p50_seconds=0.0004)
        self.assert_warns(reading, "could not be read")


class Statistics(ReportCase):
    def test_copied_from_a_pages_source(self):
        self.assert_figures(self.read(fixture("stats-html"))["counts"], minor_collections=7,
                            major_collections=2)
        self.assert_refused(fixture("stats-html").replace("br/", "x-line"), "HTML markup")

    def test_other_reports_in_html(self):
        for name, text in synthetic.BY_FORMAT.items():
            if name.startswith("hotspot"):
                continue
            escaped = html.escape(text)
            for page in (escaped.replace(" ", "&nbsp;").replace("\n", "<BR />"),
                         escaped.replace("\n", '</span>\n<span class="line">')):
                with self.subTest(name):
                    self.assertEqual(self.read(f"<pre><code>{page}</code></pre>"), self.read(text))

    def test_one_name_twice_is_not_a_second_block(self):
        for text in (synthetic.STATISTICS + "major_collections: 9\n",
                     "major_collections: 9\n" + synthetic.STATISTICS):
            reading = self.read(text)
            self.assert_figures(reading["counts"], minor_collections=7, allocated_bytes=8800)
            self.assertNotIn("major_collections", reading["counts"])
            self.assert_warns(reading, "major_collections has two values")

    def test_a_space_in_a_count(self):
        self.assert_refused(synthetic.STATISTICS.replace("1000", "1 000"), "space")
        self.assert_refused(Olly.REPEATED.replace("400 coll", "1 400 coll"), "space")

    def test_a_column_of_mmtk_twice(self):
        self.assert_refused(synthetic.JIKES.replace("LLC.gc", "time.gc"), "two values")
