"""`gcsim sites` on programs whose lines' costs are known."""

import html
import re

from support import browser, case, gcsim, java, paths, process, programs
from support.workload import Workload

OCAML = programs.system()
TOOLCHAINS = [it for it in (OCAML, programs.conda("4.14"), programs.conda("5.3")) if it]
HOSTILE = "</script><b>;x"


class SitesCase(case.Case):
    def sites(self, program, *options):
        self.record(program).checked()
        return gcsim.document("sites", self.trace, "--no-cache", *options)

    def built(self, text, toolchain=OCAML):
        (self.scratch / "made.ml").write_text(text)
        process.run(["ocamlopt.opt", *toolchain.flags, "-g", "made.ml", "-o", "made"],
                    self.scratch, toolchain.env).checked()
        return Workload("made", (str(self.scratch / "made"),))


class KnownBytes(SitesCase):
    def check(self, source, rounds, answer):
        by_line = {it.get("line"): it for it in reversed(answer["sites"])}
        marks = [(number, *found.groups())
                 for number, line in enumerate(source.read_text().splitlines(), 1)
                 if (found := re.search(r"(\d+) (kept|dropped|direct)\b", line))]
        self.assertGreaterEqual(len(marks), 6)
        for number, size, fate in marks:
            with self.subTest(line=number):
                site, expected = by_line[number], rounds * int(size)
                self.assertEqual(site["file"], source.name)
                self.assertAlmostEqual(site["allocated_bytes"] / expected, 1, delta=0.1)
                self.assertAlmostEqual(site["promoted_bytes"] / expected, fate == "kept", delta=0.1)
        for key, section in (("allocated_bytes", "counts"), ("promoted_bytes", "counts"),
                             ("gc_seconds", "time")):
            total = sum(it[key] for it in [*answer["sites"], answer["unattributed"]])
            self.assertAlmostEqual(total / answer["whole"][section][key], 1, places=4)

    def test_ocaml(self):
        for toolchain in TOOLCHAINS:
            with self.subTest(toolchain.runtime):
                self.check(programs.source("known_lines"), 1_500_000,
                           self.sites(toolchain.program("known_lines", flags=("-g",))))

    def test_java(self):
        program = java.program("KnownLines", flags=("-XX:+UseSerialGC", "-Xmn4m", "-Xms1g"))
        for version in java.jdks():
            with self.subTest(version):
                answer = self.sites(java.on_jdk(version, program), "--simulate", "0")
                self.check(java.source("KnownLines"), 3_000_000, answer)
                self.assertIn("java.util.Arrays.copyOf",
                              [it.get("library_call") for it in answer["sites"]])


class Gains(SitesCase):
    def assert_gain(self, answer, fixed):
        """Against a replay of the fixed program, since times do not repeat."""
        unfixed = self.trace.rename(self.scratch / "unfixed.bin")
        self.record(fixed).checked()
        change = gcsim.document("diff", unfixed, self.trace)
        before, after = (change[it]["time"]["gc_seconds"] for it in ("before", "after"))
        share = answer["sites"][0]["gain_seconds"] / answer["whole"]["time"]["gc_seconds"]
        self.assertAlmostEqual(share / (1 - after / before), 1, delta=0.25)

    def test_the_function_that_keeps_every_event(self):
        answer = self.sites(OCAML.program("log_analyser"))
        first, second = answer["sites"][:2]
        self.assertEqual(first["function"], "Log_analyser.remember")
        self.assertTrue(first["grows"] and first["gain_is_simulated"])
        self.assertEqual(first["root"], "static data")
        self.assertAlmostEqual(first["retained_bytes"] / (1 << 20), 110, delta=11)
        self.assertEqual([it["function"] for it in second["held_by"]][-2:],
                         ["Log_analyser.remember", "Log_analyser"])
        self.assertEqual({it["grows"] for it in answer["sites"] if "total" in it["function"]},
                         {False})
        self.assert_gain(answer, OCAML.program("log_counter"))

    def test_a_java_list_that_keeps_every_order(self):
        flags = ("-XX:+UseSerialGC", "-Xms1g", "-Xmn32m")
        answer = self.sites(java.program("Audit", "1", flags=flags))
        first = answer["sites"][0]
        self.assertIn("Audit.remember", [it["function"] for it in [first, *first["held_by"][:1]]])
        self.assert_gain(answer, java.program("Audit", "0", flags=flags))

    def test_a_leak_is_told_from_a_bounded_table_of_the_same_type(self):
        answer = self.sites(self.built("""let bounded = Hashtbl.create 1024
            let leaking = Hashtbl.create 1024
            let[@inline never] entry i = (string_of_int i, List.init 4 succ)
            let () = for i = 1 to 150_000 do
              Hashtbl.replace bounded i (entry i); Hashtbl.remove bounded (i - 5000);
              Hashtbl.replace leaking i (entry i) done"""))
        sites = {it.get("line"): it for it in answer["sites"]}
        self.assertGreater(sites[6]["gain_seconds"], sites[5]["gain_seconds"])
        self.assertEqual((sites[5]["grows"], sites[6]["grows"]), (False, True))
        self.assertLess(sites[5]["retained_bytes"], sites[6]["retained_bytes"] / 10)

    def test_the_line_that_fills_one_array_comes_before_it(self):
        first = self.sites(self.built("""let table = Array.make 200_000 []
            let[@inline never] entry i = List.init 4 (fun k -> i + k)
            let () = for i = 0 to 199_999 do table.(i) <- entry i done"""))["sites"][0]
        self.assertIn(first["line"], (2, 3))
        self.assertEqual(first["held_by"][-1]["line"], 1)

    def test_a_baseline_of_another_runtime_is_refused(self):
        self.assert_error(1, "it is of hotspot", "sites", paths.FIXTURES / "trace-v2.bin",
                          "--baseline", paths.FIXTURES / "measurement-v1-java.json")

    def test_a_brief_holder_gains_nothing_from_what_it_hands_on(self):
        answer = self.sites(self.built("""module M = Map.Make (Int)
            let[@inline never] grow map i = M.add (i * 7919 mod 300007) i map
            let state = ref (M.empty, 0)
            let () = for i = 1 to 300_000 do
              let map = grow (fst !state) i in
              state := (map, i) done"""))
        gains = {it["line"]: it["gain_seconds"] for it in answer["sites"] if "line" in it}
        self.assertLess(gains[6], gains[5] / 10)


class Stacks(SitesCase):
    def test_lwt_is_passed_over(self):
        (self.scratch / "made.ml").write_text("""let never, _ = Lwt.wait ()
            let[@inline never] chain () = ignore (Lwt.bind never (fun () -> Lwt.return ()))
            let () = for _ = 1 to 300_000 do chain () done""")
        process.run(["ocamlfind", "ocamlopt", "-g", "-package", "lwt", "-linkpkg", "made.ml", "-o",
                     "made"], self.scratch).checked()
        first = self.sites(Workload("made", (str(self.scratch / "made"),)))["sites"][0]
        self.assertEqual(first["file"], "made.ml")
        self.assertRegex(first["library_call"], r"^Lwt\.")

    def test_the_caller_of_a_deep_library_recursion(self):
        program = """let numbers = List.init 50_000 succ
            let[@inline never] first () = List.length (List.fold_right List.cons numbers [])
            let[@inline never] second () = 1 + first ()
            let () = for _ = 1 to 100 do ignore (second ()) done"""
        for toolchain in TOOLCHAINS:
            site = max(self.sites(self.built(program, toolchain))["sites"],
                       key=lambda it: it["allocated_bytes"])
            self.assertEqual((site["function"], site["line"]), ("Made.first", 2))
            self.assertAlmostEqual(site["allocated_bytes"] / 120e6, 1, delta=0.1)
        site = max(gcsim.document("sites", self.trace, "--library", "Made.first")["sites"],
                   key=lambda it: it["allocated_bytes"])
        self.assertEqual((site["function"], site["library_call"]), ("Made.second", "Made.first"))

    def test_a_program_s_own_memprof_keeps_working(self):
        program = """let seen = ref 0
            let work () = for i = 1 to 2_000_000 do ignore (Sys.opaque_identity (ref i)) done
            let () = work ();
              let alloc_minor _ = incr seen; None in
              let tracker = { Gc.Memprof.null_tracker with alloc_minor } in
              ignore (Gc.Memprof.start ~sampling_rate:0.01 tracker);
              work ();
              Printf.printf "%b" (abs (!seen - 40_000) < 2_000)"""
        for toolchain in TOOLCHAINS:
            self.assertEqual(self.record(self.built(program, toolchain)).stdout, b"true")
            answer = gcsim.document("sites", self.trace)
            work, = (it for it in answer["sites"] if it["function"] == "Made.work")
            self.assertAlmostEqual(work["allocated_bytes"] / 32e6, 1, delta=0.1)
            self.assertIn("Memprof", " ".join(answer["whole"]["warnings"]))

    def test_a_trace_of_version_1_says_how_to_get_sites(self):
        self.assert_error(1, "no allocation sites. Record it again", "sites",
                          paths.FIXTURES / "trace-v1.bin")

    def test_tune_ends_with_three_sites(self):
        program = OCAML.program("known_lines", flags=("-g",))
        run = program.run(gcsim.tuner(self.scratch / "answer.json", "--runs", "5")).run.checked()
        self.assertEqual(len(gcsim.load(self.scratch / "answer.json")["sites"]), 3)
        for line in run.stdout.decode().splitlines()[-3:]:
            self.assertIn("known_lines.ml:", line)


class Outputs(SitesCase):
    def setUp(self):
        """The recording goes through its text form, where a function gets another name."""
        super().setUp()
        self.answer = self.sites(OCAML.program("sparse_survivors", flags=("-g",)))
        text = gcsim.run("export", self.trace).checked().stdout.decode()
        name = self.answer["sites"][0]["function"]
        (self.scratch / "text").write_text(text.replace(f'"{name}"', f'"{HOSTILE}"'))
        gcsim.run("import", self.scratch / "text", "-o", self.trace).checked()
        self.file = self.scratch / "output"
        self.seconds = sum(it["gc_seconds"] for it in self.answer["sites"])

    def write(self, option):
        gcsim.run("sites", self.trace, "--no-cache", option, self.file).checked()

    def test_page(self):
        self.write("--html")
        view = browser.view(self.file)
        self.assertEqual((view.console, view.requests), ([], 0))
        self.assertRegex(view.markup, f">{re.escape(html.escape(HOSTILE))}[^<]*</span>")
        self.assertNotIn("<b>", re.sub(r'title="[^"]*"', "", view.markup.split("<script>")[0]))

    def test_folded_stacks(self):
        self.write("--folded")
        lines = [it.rsplit(" ", 1) for it in self.file.read_text().splitlines()]
        self.assertAlmostEqual(sum(int(it[1]) for it in lines) / 1e6 / self.seconds, 1, places=2)
        self.assertIn("</script><b>,x", self.file.read_text())

    def test_pprof(self):
        self.write("--pprof")
        shown = process.run(["go", "tool", "pprof", "-top", "-lines", "-unit=us", self.file],
                            env={"HOME": str(self.scratch)}).checked().stdout.decode()
        total = float(re.findall(r"of ([\d.]+)us total", shown)[0])
        self.assertAlmostEqual(total / 1e6 / self.seconds, 1, places=2)
        self.assertIn(f"sparse_survivors.ml:{self.answer['sites'][0]['line']}", shown)
