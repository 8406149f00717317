"""`gcsim diff` as a gate."""

import json
import shutil

from support import case, gcsim, java, paths, process, programs
from support.workload import Workload

LOG = programs.source("log_analyser").read_text().replace("500_000", "200_000")
# Two lines above all the others, and a call that keeps a little more.
WORSE = "let notes = ref []\nlet[@inline never] note i = notes := Array.make 2 i :: !notes\n"
WORSE += LOG.replace("remember e; total e", "if i mod 3 > 0 then note i; remember e; total e")
TWO_DOMAINS = {"complete": True, "epochs": 0, "objects": 0, "young_bytes": 0, "direct_bytes": 0,
               "warnings": [],
               "domains": [{"allocated_bytes": 1, "kept_bytes": 1, "mutator_seconds": 0}] * 2}


class Traces(case.Case):
    def recorded(self, name, program):
        program.run(gcsim.recorder(self.scratch / name)).run.checked()
        return self.scratch / name

    def built(self, name, text):
        (self.scratch / "log.ml").write_text(text)
        process.run(["ocamlopt.opt", "-g", "log.ml", "-o", "log"], self.scratch).checked()
        return self.recorded(name, Workload("log", (str(self.scratch / "log"),)))

    def gate(self, before, after):
        run = gcsim.run("diff", before, after, "--fail-above", "2", "--json")
        return run.status, json.loads(run.stdout)

    def test_lines_that_only_move_change_nothing(self):
        status, answer = self.gate(self.built("a", LOG), self.built("b", "\n" * 3 + LOG))
        self.assertEqual((status, answer["change"], answer["sites"]), (0, 0, []))

    def test_a_tenth_more_work_fails_and_its_site_is_first(self):
        before, after = self.built("a", LOG), self.built("b", WORSE)
        status, answer = self.gate(before, after)
        self.assertEqual(status, 3)
        self.assertAlmostEqual(answer["change"], 0.1, delta=0.05)
        self.assertEqual([answer["sites"][0][it] for it in ("function", "line")], ["Log.note", 2])
        self.assertEqual(self.gate(after, before)[0], 0)

    def test_the_rows_add_up_to_the_change(self):
        deep = """let[@inline never] work () = for i = 1 to 20_000_000 do
              ignore (Sys.opaque_identity (i, i)) done
            let rec under n = if n = 0 then (work (); 0) else 1 + under (n - 1)
            let () = ignore (under DEPTH)"""
        before, after = (self.built(it, deep.replace("DEPTH", it)) for it in ("1", "20000"))
        answer = self.gate(before, after)[1]
        self.assertAlmostEqual(sum(it["change"] for it in answer["sites"] + answer["rest"]),
                               answer["change"], places=2)
        largest = max(answer["rest"], key=lambda it: it["change"])
        self.assertIn("stacks", largest["name"])
        self.assertIn(b"scanning stacks", gcsim.run("diff", before, after).checked().stdout)

    def test_processes_are_matched_whatever_their_order_and_temporary_names(self):
        log, other = (programs.system().program(it).command[0]
                      for it in ("log_counter", "channels"))
        script = '"$1" /tmp/in-$(date +%N).txt; "$2" /tmp/in-$(date +%N).txt; $3'
        orders = (log, other, ""), (other, log, ""), (other, log, log)
        for options in (), ("--process", "log_counter", "--process", "channels"):
            traces = [self.scratch / f"{it}.bin" for it in "abc"]
            for trace, words in zip(traces, orders):
                process.run([*gcsim.recorder(trace, *options), "sh", "-c", script, "sh",
                             *words]).checked()
            status, answer = self.gate(*traces[:2])
            self.assertEqual((status, answer["warnings"]), (0, []))
            status, answer = self.gate(traces[0], traces[2])
            self.assertEqual((status, answer["warning_codes"]), (3, ["processes_differ"]))
            self.assertEqual(max(answer["programs"], key=lambda it: it["change"])["name"],
                             "log_counter")

    def test_java_on_its_default_collector(self):
        same, again, worse = (self.recorded(name, java.program("Audit", every))
                              for name, every in (("a", "0"), ("b", "0"), ("c", "20")))
        status, answer = self.gate(same, again)
        self.assertEqual((status, answer["noise"]), (0, 0.025))
        status, answer = self.gate(same, worse)
        self.assertEqual((status, answer["sites"][0]["function"]), (3, "Audit.parse"))

    def test_a_trace_of_version_1_has_totals(self):
        old = paths.FIXTURES / "trace-v1.bin"
        status, answer = self.gate(old, old)
        self.assertEqual((status, answer["change"]), (0, 0))
        self.assertIn("no allocation sites", answer["warnings"][0])

    def test_a_run_that_was_cut_short_does_not_pass(self):
        whole = self.built("a", LOG)
        programs.system().program("self_kill").run(gcsim.recorder(self.trace))
        self.assert_error(1, "stops before its program did", "diff", whole, self.trace)

    def test_a_damaged_trace(self):
        files = paths.FIXTURES / "whole.trace", paths.FIXTURES / "damaged.trace"
        for pair in (files, files[::-1]):
            self.assert_error(1, "damaged.trace", "diff", *pair)


class Schedules(case.Case):
    def folder(self, name, *kept):
        """Synthetic recordings by two domains, each of which keeps so many objects."""
        folder = self.scratch / name
        folder.mkdir()
        for i, count in enumerate(kept):
            text = f"setting s 4096\ntraits {json.dumps(json.dumps(TWO_DOMAINS))}\n" + "".join(
                f"alloc {n} 64\nroot {n} {n}\ngarbage 32000 1\nepoch\n" for n in range(count))
            (folder / "text").write_text(text)
            gcsim.run("import", folder / "text", "-o", folder / f"{i}.bin").checked()
        return folder

    def test_one_recording_of_several_domains_gives_no_verdict(self):
        self.record(programs.ocaml5().program("producer_consumer"))
        self.assert_error(1, "scheduled.*3 or more recordings", "diff", self.trace, self.trace,
                          "--fail-above", "2")
        self.assertIn(b"No verdict", gcsim.run("diff", self.trace, self.trace).checked().stdout)

    def test_nor_does_one_of_system_threads(self):
        self.record(programs.system().program("system_threads"))
        self.assert_error(1, "scheduled", "diff", self.trace, self.trace, "--fail-above", "2")

    def test_nor_does_one_of_racing_threads(self):
        text = self.scratch / "text"
        text.write_text('warning "many threads allocate at once. Recording changes how they '
                        'interleave, so promotion may be overestimated"\nalloc 1 16\n')
        gcsim.run("import", text, "-o", self.trace).checked()
        self.assert_error(1, "scheduled", "diff", self.trace, self.trace, "--fail-above", "2")

    def test_only_a_change_beyond_the_recordings_noise_fails(self):
        for name, before, after, status in (("calm", (100, 101, 102), (130, 131, 132), 3),
                                            ("noisy", (70, 100, 130), (90, 130, 170), 0),
                                            ("manifold", (70, 100, 130), (700, 1000, 1300), 3),
                                            ("few", (100, 101), (130, 131, 132), 1)):
            with self.subTest(name):
                folders = self.folder(f"{name}-a", *before), self.folder(f"{name}-b", *after)
                run = gcsim.run("diff", *folders, "--fail-above", "2")
                self.assertEqual(run.status, status, run.stderr)

    def test_a_folder_holds_traces_of_one_command(self):
        folder = self.folder("a")
        self.assert_error(1, "no gcsim trace", "diff", folder, folder)
        for name in ("trace-v1.bin", "trace-v1-java.bin"):
            shutil.copy(paths.FIXTURES / name, folder)
        self.assert_error(1, "different commands", "diff", folder, folder)


class Measurements(case.Case):
    def measurement(self, name, seconds, spread):
        """A stored measurement with synthetic times."""
        result = gcsim.load(paths.FIXTURES / "measurement-v1.json")
        result["time"]["gc_seconds"] = seconds
        result.update(runs=9, spread={"time.gc_seconds": spread})
        (self.scratch / name).write_text(json.dumps(result))
        return self.scratch / name

    def test_only_a_change_beyond_the_noise_fails(self):
        for spread, status in ((0.005, 3), (0.1, 0)):
            files = self.measurement("a", 1.0, spread), self.measurement("b", 1.1, spread)
            self.assertEqual(gcsim.run("diff", *files, "--fail-above", "2").status, status)
            self.assertEqual(gcsim.run("diff", *files).status, 0)

    def test_a_logs_elapsed_time_is_not_held_against_cpu_time(self):
        log = gcsim.run("read", paths.FIXTURES / "logs/g1-marking-cycles.log", "--json")
        (self.scratch / "log").write_bytes(log.checked().stdout)
        self.assert_error(1, "elapsed", "diff", paths.FIXTURES / "measurement-v1-java.json",
                          self.scratch / "log")

    def test_a_trace_and_a_measurement_do_not_mix(self):
        self.assert_error(1, "not a gcsim trace", "diff", paths.FIXTURES / "trace-v1.bin",
                          self.measurement("a", 1.0, 0))
