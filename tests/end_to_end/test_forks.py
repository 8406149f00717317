"""A program's forks are recorded, measured and tuned with it."""

import re
import shlex

from support import case, gcsim, process, programs, servers, tree_runs

OCAML = programs.system()
MIB = 1 << 20


class ForkCase(case.Case):
    def measured(self, command, *options):
        output = self.scratch / "run.json"
        process.run([*gcsim.measurer(output, *options), *command]).checked()
        return gcsim.load(output)

    def assert_near(self, predicted, real, share):
        self.assertAlmostEqual(predicted / real, 1, delta=share)


class Shapes(ForkCase):
    def test_counts_are_as_good_as_one_process_s(self):
        for toolchain in OCAML, programs.ocaml5():
            for shape, processes in ("nested", 4), ("at_once", 3), ("compacted", 3):
                with self.subTest(runtime=toolchain.runtime, shape=shape):
                    program = toolchain.program("fork_shapes", shape)
                    self.assertNotIn("warning", self.record(program).checked().stderr)
                    predicted = gcsim.replay(self.trace, "s=64k")
                    real = self.measured(program.command, "--set", "s=64k")
                    for it in predicted, real:
                        self.assertEqual(it["watched"], {"fork_shapes": processes})
                    for key in "allocated_bytes", "promoted_bytes", "minor_collections":
                        self.assert_near(predicted["counts"][key], real["counts"][key], 0.02)

    def test_forks_that_only_run_another_program_leave_one_trace(self):
        self.record(OCAML.program("fork_shapes", "exec")).checked()
        self.assertNotIn("processes", gcsim.info(self.trace))

    def test_a_daemon_is_followed_past_its_parents(self):
        self.record(OCAML.program("fork_shapes", "idle")).checked()
        command = OCAML.program("fork_shapes", "daemon").command
        run = process.run([*gcsim.recorder(self.trace), *command]).checked()
        self.assertEqual(run.stdout, b"1990001\n")
        self.assert_near(gcsim.info(self.trace)["allocated_bytes"],
                         self.measured(command)["counts"]["allocated_bytes"], 0.01)

    def test_too_many_forks_are_named(self):
        run = self.record(OCAML.program("fork_shapes", "many")).checked()
        self.assertIn("only the first 64 forks", run.stderr)
        self.assertEqual(len(gcsim.info(self.trace)["processes"]), 65)

    def test_each_named_fork_has_a_trace_of_its_own_work(self):
        run = self.record(OCAML.program("fork_shapes", "at_once"), "--process", "fork_shapes",
                          "--process", "typo").checked()
        self.assertEqual(re.findall(r"--process (\w+) names no", run.stderr), ["typo"])
        self.assertEqual(self.traces(), ["trace.2.bin", "trace.3.bin", "trace.bin"])
        fork = self.scratch / "trace.2.bin"
        self.assert_near(gcsim.info(fork)["allocated_bytes"], 500_000 * 24, 0.02)
        text = self.scratch / "fork.txt"
        gcsim.run("export", fork, "-o", text).checked()
        gcsim.run("import", text, "-o", self.trace).checked()
        self.assertEqual(gcsim.replay(self.trace)["counts"], gcsim.replay(fork)["counts"])

    def test_named_forks_are_not_counted_among_the_rest(self):
        self.record(OCAML.program("fork_workers"), "--process", "fork_workers").checked()
        self.assertNotIn(b"forks of", gcsim.run("diff", self.trace, self.trace).checked().stdout)


class Memory(ForkCase):
    def test_marking_takes_a_copy_of_what_was_shared(self):
        peaks = []
        for shape in "shares", "marks":
            program = OCAML.program("fork_shapes", shape)
            self.record(program).checked()
            peaks.append(gcsim.replay(self.trace)["memory"]["peak_resident_bytes"])
            real = self.measured(program.command)["tree"]["peak_resident_bytes"]
            self.assert_near(peaks[-1], real, 0.1)
        self.assertGreater(peaks[1] - peaks[0], 3 * 15 * MIB)


class Tuning(ForkCase):
    def test_the_line_keeps_the_limit_for_all_workers(self):
        command = OCAML.program("fork_workers").command
        output = self.scratch / "tune.json"
        process.run([*gcsim.tuner(output, "--runs", "5", "--max-memory", "150MiB", "--trace",
                                  str(self.trace)), *command]).checked()
        answer = gcsim.load(output)
        self.assertGreater(answer["current"]["memory"]["peak_resident_bytes"], 150 * MIB)
        pasted = tree_runs.run(command, env=tree_runs.environment_of(answer["advice"]))
        self.assertTrue(100 * MIB < pasted.peak_bytes < 150 * MIB, pasted)
        self.assertRegex(answer["sites"][0]["function"], r"^Fork_workers\.")
        at_once = gcsim.replay(self.trace)["memory"]["peak_resident_bytes"]
        self.assertGreater(answer["current"]["memory"]["peak_resident_bytes_high"], 0.99 * at_once)
        swept = gcsim.document("sweep", self.trace, "--baseline", output, "--vary", "o=120",
                               "--no-cache")
        self.assert_near(swept["current"]["memory"]["peak_resident_bytes"],
                         answer["measured"][0]["tree"]["peak_resident_bytes"], 0.05)

    def test_a_window_of_a_pool_has_every_worker(self):
        port = servers.free_port()
        server = OCAML.program("socket_server", str(port), "workers").command
        window = ("--after", "300ms", "--for", "700ms", "--load", shlex.join(servers.wrk(port, 20)))
        process.run([*gcsim.recorder(self.trace, *window), *server]).checked()
        predicted, real = gcsim.replay(self.trace, "s=4M"), self.measured(server, *window, "--set",
                                                                          "s=4M")
        for it in predicted, real:
            self.assertEqual(it["watched"], {"socket_server": 3})
        self.assert_near(predicted["memory"]["peak_resident_bytes"],
                         real["tree"]["peak_resident_bytes"], 0.1)
