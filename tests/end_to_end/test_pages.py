"""The HTML pages in a real browser, and the timeline."""

import dataclasses
import html

from support import browser, case, gcsim, programs

HOSTILE = "</script><script>console.error(1)</script><img/src=x>&amp;"


class PageCase(case.Case):
    def setUp(self):
        super().setUp()
        program = programs.system().program("sparse_survivors")
        self.program = dataclasses.replace(program, command=(*program.command, HOSTILE))
        self.program.run(gcsim.recorder(self.trace, "--keep-arguments")).run.checked()
        self.page = self.scratch / "page.html"

    def check_tune(self, heading, *goal):
        answer = self.scratch / "answer.json"
        options = "--keep-arguments", "--html", str(self.page), "--max-memory", "200MiB"
        self.program.run(gcsim.tuner(answer, *options, "--runs", "6", *goal)).run.checked()
        view = browser.view(self.page)
        self.assertEqual((view.console, view.requests, view.charts_drawn), ([], 0, 2))
        line = gcsim.load(answer)["advice"]["environment"]
        self.assertRegex(view.markup, f"(?s)<h1>{heading}.*<code>{line}</code><button>.*<canvas")
        self.assertIn(html.escape(HOSTILE), view.markup)
        for mark in ("current", "advised", "measured", "memory limit"):
            self.assertIn(html.escape(f'"label":"{mark}"'), view.markup)


class Pages(PageCase):
    def check(self, headings, command, *arguments):
        gcsim.run(command, self.trace, *arguments, "--html", self.page).checked()
        view = browser.view(self.page)
        self.assertEqual((view.console, view.requests), ([], 0))
        self.assertEqual(view.charts_drawn, view.markup.count("<canvas"))
        self.assertGreater(view.charts_drawn, 0)
        self.assertIn(html.escape(HOSTILE), view.markup)
        for heading in headings:
            self.assertRegex(view.markup, f"(?i)<h2>[^<]*{heading}")

    def test_replay(self):
        self.check(["heap", "survival", "activity", "pauses", "utilisation"], "replay")

    def test_sweep(self):
        self.check(["time against memory", "GC share"], "sweep", "--vary", "s=32k..256k",
                   "--vary", "o=80,160")

    def test_tune_opens_with_the_line_to_copy(self):
        self.check_tune("The smallest", "--minimize", "memory")

    def test_compare(self):
        grid = self.scratch / "grid.json"
        self.program.run(gcsim.measurer(grid, "--vary", "s=32k,256k")).run.checked()
        self.check(["GC share"], "compare", grid)

    def test_browser_reports_a_broken_page(self):
        self.page.write_text("<body><canvas></canvas><script>missing()</script>")
        view = browser.view(self.page)
        self.assertEqual((len(view.console), view.charts_drawn), (1, 0))

    def test_timeline_adds_up_to_the_collector_s_time(self):
        path = self.scratch / "timeline.json"
        result = gcsim.document("replay", self.trace, "--timeline", path)
        spans = [it for it in gcsim.load(path)["traceEvents"] if it["ph"] == "X"]
        self.assertAlmostEqual(sum(it["dur"] for it in spans) / 1e6 / result["time"]["gc_seconds"],
                               1, places=2)
        for before, after in zip(spans, spans[1:]):
            self.assertLessEqual(before["ts"] + before["dur"], after["ts"] + 0.01)
