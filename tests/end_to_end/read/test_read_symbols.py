"""The functions that `gcsim read` takes for the collector's, against nm of real runtimes."""

import re
from pathlib import Path

from support import process, programs
from support.reading import ReadCase

# All that these files of the runtime define is the collector's, except what follows.
COLLECTOR_FILES = ("major_gc", "minor_gc", "shared_heap", "freelist", "compact", "roots",
                   "roots_nat", "addrmap")
NOT_COLLECTING = re.compile("|".join((
    # Starting, ending and changing settings.
    r"caml_(init|teardown|set|finalise|orphan|fl_reset)_.*", r"[bfn]f_init",
    r"caml_(alloc|free)_(\w+_)?tables?", r".*frame_descr.*|.*frametable|fill_hashtable",
    r"caml_register_dyn_global",
    # The mutator's own calls.
    r"(caml_)?realloc_\w+_table|caml_get_header_val|caml_atom",
    # Statistics and debugging.
    r"caml_(heap_blocks|heap_size|top_heap_words|stack_usage|accum_orphan_heap_stats)",
    r"(caml_)?verify_.*")))
# These files have functions of both kinds. No other file has any of the collector's.
MIXED_FILES = ("memory", "domain", "finalise", "globroots", "gc_ctrl", "gc_stats", "weak", "fiber",
               "platform", "frame_descriptors", "signals_nat", "amd64", "arm64")
COLLECTING = re.compile(r"caml_(call_gc|garbage_collection|alloc_shr.*|scan_.*|poll_gc_work|"
                        r"final_(update|do_roots).*|gc_(minor|major|full_major|compaction))")


def stem(symbol):
    return symbol.partition(".")[0]


def functions(path):
    """Each function's name, with its object file if `path` is an archive."""
    listing = process.run(["nm", "--defined-only", "--print-file-name", path]).checked().stdout
    return {(name, stem(file)) for file, name
            in re.findall(r"(?m)([^:/]+):[0-9a-f]+ [tT] (\S+)$", listing.decode())}


class RuntimeSymbols(ReadCase):
    def counted_as_gc(self, symbols):
        """Halves the list, so that a few runs of gcsim sort thousands of names."""
        each = 100 / (len(symbols) + 1)
        rows = "".join(f"{each:.9f}% app [.] {name}\n" for name in ("caml_darken", *symbols))
        count = round(100 * self.read(rows)["time"]["gc_share"] / each) - 1
        if count in (0, len(symbols)):
            return set(symbols) if count else set()
        half = len(symbols) // 2
        return self.counted_as_gc(symbols[:half]) | self.counted_as_gc(symbols[half:])

    def check(self, toolchain):
        if toolchain is None:
            self.skipTest("run scripts/setup-ocaml")
        where = process.run(["ocamlopt.opt", "-where"], env=toolchain.env).checked().stdout
        runtime = functions(Path(where.decode().strip(), "libasmrun.a"))
        gc = {name for name, file in runtime if COLLECTING.fullmatch(stem(name))
              or (file in COLLECTOR_FILES and not NOT_COLLECTING.fullmatch(stem(name)))}
        either = {name for name, file in runtime if file in MIXED_FILES}
        linked = {name for name, _ in functions(toolchain.compile("word_index"))}
        others = (linked | {name for name, _ in runtime}) - gc - either
        self.assertGreater(len(gc & linked), 40)
        self.assertGreater(len(others), 1000)
        self.assertEqual(gc - self.counted_as_gc(sorted(gc)), set())
        self.assertEqual(self.counted_as_gc(sorted(others)), set())

    def test_the_systems_ocaml(self):
        self.check(programs.system())

    def test_ocaml_4_14(self):
        self.check(programs.conda("4.14"))

    def test_ocaml_5_3(self):
        self.check(programs.conda("5.3"))
