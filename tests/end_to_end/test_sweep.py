"""`gcsim sweep` and `gcsim merge`, on traces of real programs."""

import csv
import fcntl
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from support import case, gcsim, paths, process, programs

OCAML = programs.system()
PROGRAM = OCAML.program("sparse_survivors")
GRID = ("--vary", "s=32k..1M:4", "--vary", "o=60,120,240")


def seconds(result):
    return result["time"]["total_seconds"]


def memory(result):
    return result["memory"]["peak_resident_bytes"]


class SweepCase(case.Case):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="gcsim-")))
        cls.recorded = folder / "trace.bin"
        PROGRAM.run(gcsim.recorder(cls.recorded)).run.checked()
        cls.whole = gcsim.document("sweep", cls.recorded, *GRID)

    def sweep(self, *options):
        return gcsim.document("sweep", self.recorded, *options)


class Grounds(SweepCase):
    def answer(self, trace, *options):
        text = gcsim.run("sweep", trace, *options).checked().stdout.decode()
        return text, json.loads(
            gcsim.run("sweep", "--json", trace, *options).checked().stdout)["advice"]["gain"]

    def test_a_gain_with_a_wide_range_has_no_figure_and_says_what_to_measure(self):
        untimed = gcsim.synth("tree", self.trace)
        for goal in ("time", "memory"):
            text, gain = self.answer(untimed, "--vary", "s=32k,4M", "--vary", "o=120,400",
                                     "--minimize", goal)
            self.assertTrue(gain["needs_measuring"])
            self.assertNotRegex(text, "saves .* of the CPU time|more CPU time")
            self.assertIn("--verify", text)

    def test_a_gain_that_was_run_has_its_figure(self):
        verify = ("--verify", "--any-output", "--runs", "1", "--", *PROGRAM.command)
        text, gain = self.answer(self.recorded, "--vary", "s=32k", "--minimize", "memory", *verify)
        self.assertFalse(gain["needs_measuring"])
        self.assertRegex(text, r"± [\d.]+% (of the|more) CPU time, as measured")


class Answers(SweepCase):
    def test_points_are_in_the_order_of_the_grid_and_name_their_engine(self):
        points = self.whole["points"]
        self.assertEqual([it["settings"]["o"] for it in points], [60, 120, 240] * 4)
        self.assertEqual((points[0]["settings"]["s"], points[-1]["settings"]["s"]),
                         (32 << 10, 1 << 20))
        self.assertEqual({it["engine"] for it in points}, {"fast", "exact"})

    def test_best_is_what_replay_predicts(self):
        best = self.whole["best"]
        setting = "s={s},o={o}".format(**best["settings"])
        self.assertEqual(best, gcsim.replay(self.recorded, setting, cache=True))

    def test_fast_counts_are_near_exact_ones(self):
        exact = self.sweep(*GRID, "--exact")["points"]
        self.assertEqual({it["engine"] for it in exact}, {"exact"})
        for fast, truth in zip(self.whole["points"], exact, strict=True):
            self.assertAlmostEqual(fast["counts"]["promoted_bytes"] /
                                   truth["counts"]["promoted_bytes"], 1, delta=0.05)

    def test_frontier_holds_the_points_that_no_other_beats(self):
        pairs = [(memory(it), seconds(it)) for it in self.whole["points"]]
        unbeaten = {(m, t) for m, t in pairs
                    if not any(om <= m and ot <= t and (om, ot) != (m, t) for om, ot in pairs)}
        self.assertEqual([pairs[i] for i in self.whole["frontier"]], sorted(unbeaten))

    def test_limits_bind(self):
        points = self.sweep(*GRID, "--exact")["points"]
        for flag, section, key, scale, unit in (
                ("--max-memory", "memory", "peak_resident_bytes_high", 1, ""),
                ("--max-pause", "pauses", "max_seconds_high", 1, "s"),
                ("--max-p99", "pauses", "p99_seconds_high", 1, "s"),
                ("--max-delay", "pauses", "delay_seconds_high", 1, "s"),
                ("--max-gc-share", "time", "gc_share_high", 100, "%")):
            def figure(it):
                return it[section][key] * scale

            limit = sorted(map(figure, points))[3] * (1 + 1e-9)
            with self.subTest(flag=flag):
                best = self.sweep(*GRID, "--exact", flag, f"{limit}{unit}")["best"]
                self.assertEqual(seconds(best),
                                 min(seconds(it) for it in points if figure(it) <= limit))
                fast = self.sweep(*GRID, flag, f"{limit * 1.2:.6f}{unit}")["best"]
                self.assertEqual(fast["engine"], "exact")
                self.assertLessEqual(figure(fast), limit * 1.2)

    def test_impossible_limit_exits_with_3(self):
        run = gcsim.run("sweep", self.recorded, *GRID, "--max-memory", "1KiB", "--json")
        answer = json.loads(run.stdout)
        self.assertEqual((run.status, answer["best"], answer["in_the_way"]),
                         (3, None, ["memory_bytes"]))
        self.assertLess(memory(answer["nearest"]), 1.2 * min(map(memory, answer["points"])))

    def test_smallest_setting(self):
        answer = self.sweep(*GRID, "--exact", "--minimize", "memory")
        self.assertEqual(memory(answer["best"]), min(map(memory, answer["points"])))

    def test_least_delay(self):
        answer = self.sweep(*GRID, "--exact", "--minimize", "delay")
        delays = sorted(it["pauses"]["delay_seconds"] for it in answer["points"])
        self.assertLess(answer["best"]["pauses"]["delay_seconds"], delays[len(delays) // 2])
        self.assertEqual(answer["minimize"], "delay")

    def test_no_point_is_both_faster_and_smaller_than_the_best(self):
        answer = self.sweep()
        self.assertEqual([it for it in answer["points"] if seconds(it) < seconds(answer["best"])
                          and memory(it) < memory(answer["best"])], [])

    def test_no_line_if_the_current_settings_are_the_best(self):
        advice = self.sweep("--vary", "o=10,120")["advice"]
        self.assertEqual((advice["keep_current"], "environment" in advice), (True, False))

    def test_line_to_paste_gives_the_best_settings(self):
        name, _, value = self.whole["advice"]["environment"].partition("=")
        output = self.scratch / "run.json"
        PROGRAM.run(gcsim.measurer(output), {name: value}).run.checked()
        self.assertEqual(gcsim.load(output)["settings"], self.whole["best"]["settings"])

    def test_setting_that_the_program_sets_must_change_in_its_source(self):
        self.record(OCAML.program("gc_set"))
        advice = gcsim.document("sweep", self.trace, "--vary", "s=64k,128k",
                                "--minimize", "memory")["advice"]
        self.assertRegex(advice["source"], r"Gc.minor_heap_size = (65536|131072)")

    def test_small_gain_is_not_worth_tuning(self):
        text = gcsim.run("sweep", self.recorded, "--vary", "o=120,121").checked().stdout
        self.assertIn(b"not worth tuning", text)

    def test_neutral_names_and_several_models(self):
        points = self.sweep("--model", "ocaml-4.13,ocaml-4.14",
                            "--vary", "minor-heap=1MiB,2MiB")["points"]
        self.assertEqual([(it["model"], it["settings"]["s"]) for it in points],
                         [(model, s) for model in ("ocaml-4.13", "ocaml-4.14")
                          for s in (128 << 10, 256 << 10)])

    def test_several_traces_add_up_and_have_a_worst_case(self):
        self.record(OCAML.program("long_queue"))
        both = self.sweep(self.trace, *GRID)
        parts = [it["best"] for it in both["traces"]]
        self.assertAlmostEqual(seconds(both["best"]), sum(map(seconds, parts)))
        self.assertEqual(memory(both["best"]), max(map(memory, parts)))
        self.assertEqual(both["advice"]["worst_case"]["regret"],
                         max(it["regret"] for it in both["traces"]))

    def test_verify_measures_both_settings(self):
        run = gcsim.run("sweep", self.recorded, *GRID, "--json", "--runs", "1", "--minimize",
                        "memory", "--verify", "--", *PROGRAM.command).checked()
        answer = json.loads(run.stdout)
        for which in ("current", "best"):
            measured = answer["verification"][which]
            self.assertEqual((measured["kind"], measured["settings"]),
                             ("measured", answer[which]["settings"]))

    def test_csv_has_a_row_for_each_point(self):
        table = self.scratch / "sweep.csv"
        self.sweep(*GRID, "--csv", table)
        rows = csv.DictReader(table.read_text().splitlines())
        self.assertEqual([float(row["time.total_seconds"]) for row in rows],
                         list(map(seconds, self.whole["points"])))


class SameResults(SweepCase):
    def shard(self, number, *options):
        path = self.scratch / f"{number}.json"
        gcsim.run("sweep", self.recorded, *GRID, "--shard", f"{number}/3", "-o", path,
                  *options).checked()
        return path

    def test_on_one_thread_or_two_and_with_saved_work(self):
        for options in (("-j", "1", "--fresh"), ("-j", "2", "--fresh"), ()):
            self.assertEqual(self.sweep(*GRID, *options), self.whole, options)

    def test_sharded(self):
        shards = [self.shard(number, "--fresh") for number in (3, 1, 2)]
        self.assertEqual(gcsim.document("merge", *shards), self.whole)

    def array_task(self, task, tasks, *options):
        array = {"ID": task, "MIN": min(tasks), "MAX": max(tasks), "COUNT": len(tasks),
                 "STEP": tasks.step if isinstance(tasks, range) else 1}
        env = {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in array.items()}
        return process.run([paths.GCSIM, "sweep", self.recorded, *GRID, *options], self.scratch,
                           env)

    def test_shard_of_a_job_array(self):
        for task, tasks in ((2, range(1, 4)), (1, range(3))):
            self.array_task(task, tasks).checked()
            written = self.scratch / "sweep-2-of-3.json"
            self.assertEqual(gcsim.load(written), gcsim.load(self.shard(2)))
            written.unlink()

    def test_rerun_of_some_tasks_is_refused(self):
        for tasks in ([3], [1], [0], [3, 4], [1, 2, 5], range(1, 6, 2), range(2, 9)):
            run = self.array_task(tasks[0], tasks)
            self.assertEqual(run.status, 2, tasks)
            self.assertIn("--shard $SLURM_ARRAY_TASK_ID/N", run.stderr)
        self.assertEqual(list(self.scratch.glob("sweep-*")), [])

    def test_rerun_is_told_the_size_of_the_first_array(self):
        self.array_task(3, range(1, 4)).checked()
        for tasks in ([2], [1, 2]):
            self.assertIn("--shard $SLURM_ARRAY_TASK_ID/3", self.array_task(2, tasks).stderr)
        for task in (1, 2):
            self.array_task(task, [1, 2], "--shard", f"{task}/3").checked()
        self.assertEqual(gcsim.document("merge", *self.scratch.glob("sweep-*")), self.whole)

    def test_merge_refuses_what_is_not_one_whole_sweep(self):
        first, second = self.shard(1), self.shard(2)
        self.assert_error(1, "missing: 3", "merge", first, second)
        self.assert_error(1, "1.json: shard 1 was given before", "merge", first, first)
        self.assert_error(1, "3.json: it is of another sweep",
                          "merge", first, second, self.shard(3, "--no-cache"))

    def full_pipe(self):
        """A command that prints to this cannot finish."""
        reading, writing = os.pipe()
        for end in reading, writing:
            self.addCleanup(os.close, end)
        os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))
        return writing

    def test_resumed_after_a_kill_and_with_a_damaged_entry(self):
        shutil.copy(self.recorded, self.trace)
        folder = Path(f"{self.trace}.gcsim")
        command = ["sweep", self.trace, *GRID, "--exact", "-j", "1"]
        with subprocess.Popen([paths.GCSIM, *command], stdout=self.full_pipe()) as child:
            while len(list(folder.glob("*.saved"))) < 3 and child.poll() is None:
                time.sleep(0.001)
            child.kill()
        self.assertEqual(child.returncode, -signal.SIGKILL)
        damaged, *kept = folder.glob("*.saved")
        damaged.write_bytes(damaged.read_bytes()[:-5])
        resumed = gcsim.document(*command)
        inodes = [it.stat().st_ino for it in kept]
        self.assertEqual(gcsim.document(*command), resumed)
        self.assertEqual([it.stat().st_ino for it in kept], inodes)
        self.assertEqual(gcsim.document(*command, "--fresh"), resumed)
