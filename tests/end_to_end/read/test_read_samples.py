"""`gcsim read` and `import` on other people's files.

GCSIM_SAMPLES names their folder, whose SOURCES.tsv has their figures.
"""

import csv
import os
import re
import unittest
from pathlib import Path

from support import gcsim
from support.reading import MODIFY, PAGE_TABLE, SAVED, ReadCase

SAMPLES = os.environ.get("GCSIM_SAMPLES")


@unittest.skipUnless(SAMPLES, "GCSIM_SAMPLES is not set")
class Samples(ReadCase):
    # The rows of functions that gcsim counts as the collector's, and SOURCES.tsv does not.
    ALSO_GC = re.compile(r"^ *([\d.]+)%? .* (?:caml_page_table_modify|do_local_roots|"
                         r"(?:init_)?compact_allocate|invert_pointer_at|mark_stack_push_block|"
                         r"truncate_flp|try_update_object_header|caml_stw_empty_minor_heap\S*) *$",
                         re.MULTILINE)

    def samples(self, *folders):
        """The name, text and expected figures of each."""
        with open(Path(SAMPLES, "SOURCES.tsv"), encoding="utf-8") as index:
            rows = [row for row in csv.DictReader(index, delimiter="\t")
                    if row["file"].startswith(folders)]
        self.assertTrue(rows)
        return [(row["file"], Path(SAMPLES, row["file"]).read_text(encoding="utf-8"),
                 {key: float(value) for key, value  # of a list, the last
                  in re.findall(r"(\w+)=(?:\d+,)*([\d.]+)", row["expected"])}) for row in rows]

    def check(self, folders, figures):
        for name, text, expected in self.samples(*folders):
            with self.subTest(name):
                if "gc_core_pct" in expected:
                    expected["gc_core_pct"] += sum(map(float, self.ALSO_GC.findall(text)))
                found = figures(self.read(text))
                self.assertTrue(found.keys() & expected.keys())
                for key in found.keys() & expected.keys():
                    self.assertAlmostEqual(found[key], expected[key], delta=0.0051, msg=key)
                self.assert_survives_pasting(text)

    def test_flat_profiles(self):
        self.check(["gprof", "perf-report"], lambda it: {
            "rows": it["details"]["rows"],
            "listed_pct": 100 * it["details"]["listed_share"],
            "unsymbolised_in_exe_pct":
                100 * max(it["profile"].get("unnamed_shares", {}).values(), default=0),
            "last_cumulative_s": it["details"].get("listed_seconds"),
            "gc_core_pct": 100 * it["time"]["gc_share"],
            "modify_pct": 100 * it["profile"]["runtime_shares"].get(MODIFY, 0),
            "page_table_lookup_pct": 100 * it["profile"]["runtime_shares"].get(PAGE_TABLE, 0)})

    def test_folded_stacks(self):
        self.check(["folded"], lambda it: {
            "samples": it["details"]["samples"],
            "under_gc_entry_frame": it["details"]["samples_under_gc"],
            "leaf_gc_core": it["details"]["samples_in_gc_functions"]})

    def test_ocaml_statistics(self):
        self.check(["exit-stats", "gc-stat"], lambda it: it["details"])

    def test_olly(self):
        self.check(["olly"], lambda it: {
            "wall": it["details"]["elapsed_seconds"], "cpu": it["time"]["total_seconds"],
            "gc": it["time"]["gc_seconds"], "overhead": 100 * it["time"]["gc_share"],
            "minor": it["counts"]["minor_collections"], "major": it["counts"]["major_collections"]})

    def test_mmtk(self):
        self.check(["mmtk"], lambda it: {
            "n": it["pauses"]["count"], "other": 1e3 * it["time"]["mutator_seconds"],
            "stw": 1e3 * it["time"]["gc_seconds"], "stw_pct": 100 * it["time"]["paused_share"]})
        for name, text, expected in self.samples("mmtk"):
            self.assertEqual("header is damaged" in "".join(self.read(text)["warnings"]),
                             expected["names"] != expected["values"], name)

    def test_hotspot(self):
        self.check(["hotspot"], lambda it: {
            "pauses": it["pauses"]["count"],
            # SOURCES.tsv adds up the logged durations, even of a pause inside another.
            "pause_ms": 1e3 * (it["time"]["gc_seconds"] + it["details"].get("nested_seconds", 0)),
            **dict.fromkeys(["young", "DefNew"], it["counts"]["minor_collections"]),
            **dict.fromkeys(["full", "SystemGC"], it["counts"]["major_collections"]
                            - it.get("causes", {}).get("major", {}).get("Marking cycle", 0))})

    def test_garcosim(self):
        heaps = {"double": {128: (0, 128), 127: None}, "thousand": {2500: (2, 1754), 1500: None}}
        for name, text, expected in self.samples("garcosim"):
            with self.subTest(name):
                live = self.imported(text)["final_live_bytes"]
                for change in SAVED.values():
                    self.assertEqual(self.imported(change(text))["final_live_bytes"], live)
                if "collection" in expected:
                    self.assertEqual(live, expected["collection"])
                    continue
                for size, outcome in heaps[Path(name).stem].items():
                    result = gcsim.document("replay", self.trace, "--model", "marksweep",
                                            "--set", f"heap={size}B")
                    self.assertEqual(outcome, None if result.get("out_of_memory") else (
                        result["counts"]["major_collections"],
                        result["memory"]["heap_in_use_bytes"]))
