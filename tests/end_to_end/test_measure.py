"""What `gcsim measure` reports of a real run, and what the program can notice of it."""

import signal
import unittest

from support import case, gcsim, process, programs, truth
from support.workload import Workload

OCAML = programs.system()


class PausedShare(case.Case):
    def test_it_is_of_the_wall_clock(self):
        output = self.scratch / "run.json"
        program = programs.system().program("long_queue")
        run = program.run(gcsim.measurer(output)).run.checked()
        time = gcsim.load(output)["time"]
        # The process lives no longer than the command, and pauses for no less than it collects.
        self.assertGreater(time["paused_share"], 0.99 * time["gc_seconds"] / run.wall_seconds)
        self.assertLessEqual(time["paused_share"], 1)


class MeasureCase(case.Case):
    def setUp(self):
        super().setUp()
        self.output = self.scratch / "run.json"

    def run_measured(self, workload, *options, **how):
        return workload.run(gcsim.measurer(self.output, *options), **how).run

    def measure(self, workload, *options):
        self.run_measured(workload, *options).checked()
        return gcsim.load(self.output)


class SystemRuntime(MeasureCase):
    toolchain = OCAML

    def test_counts_equal_the_runtimes_own(self):
        for name in ("long_queue", "large_arrays", "fragmenting", "explicit_collections",
                     "bigarray_churn", "gc_set", "forks"):
            with self.subTest(program=name):
                run = self.run_measured(self.toolchain.program(name), "--process", name,
                                        env={"OCAMLRUNPARAM": "s=64k,v=0x400"}).checked()
                result, real = gcsim.load(self.output), truth.printed_by(run)
                self.assertEqual((result["kind"], result["model"]),
                                 ("measured", self.toolchain.runtime))
                self.assertEqual({key: result["counts"][key] for key in real}, real)

    def test_set_collects_like_a_plain_run_with_ocamlrunparam(self):
        program = self.toolchain.program("long_queue")
        counts = self.measure(program, "--set", "s=32k,o=60")["counts"]
        real = truth.measure(program, "s=32k,o=60")
        self.assertEqual({key: counts[key] for key in real}, real)

    def test_streams_and_status_pass_through(self):
        run = self.run_measured(self.toolchain.program("echo", "7"), stdin=b"one\ntwo\n")
        self.assertEqual((run.status, run.stdout), (7, b"one\ntwo\n"))
        self.assertRegex(run.stderr, r"(?s)\Aone\ntwo\nMeasured.*GC share")
        self.assertEqual(gcsim.load(self.output)["runs"], 1)

    def test_program_keeps_its_own_settings(self):
        program = self.toolchain.program("gc_set")
        self.assertEqual(self.run_measured(program).stdout, program.run().run.stdout)
        result = gcsim.load(self.output)
        self.assertEqual((result["settings"]["s"], result["settings"]["o"]), (131072, 60))
        self.assertCountEqual(result["set_by_program"], "soai")

    def test_set_wins_over_gc_set_and_ocamlrunparam(self):
        run = self.run_measured(self.toolchain.program("gc_set"), "--set", "s=64k,o=90",
                                env={"OCAMLRUNPARAM": "s=1M"}).checked()
        self.assertEqual(run.stdout.decode().splitlines(),
                         [f"s=65536 o=90 a={a} i={i}"
                          for a, i in ((2, 15), (2, 15), (0, 15), (0, 30), (2, 30))])
        result = gcsim.load(self.output)
        self.assertEqual((result["settings"]["s"], result["settings"]["o"]), (65536, 90))
        self.assertCountEqual(result["set_by_program"], "ai")

    def test_explicit_collections_and_compaction_are_timed_apart(self):
        kinds = ("minor_seconds", "slice_seconds", "explicit_seconds", "compaction_seconds")
        for name, setting, timed in (("long_queue", "O=1000000", kinds[:2]),
                                     ("explicit_collections", "O=1000000", kinds)):
            with self.subTest(program=name):
                time = self.measure(self.toolchain.program(name), "--set", setting)["time"]
                self.assertEqual(tuple(kind for kind in kinds if time[kind] > 0), timed)
                self.assertAlmostEqual(time["gc_seconds"], sum(time[kind] for kind in kinds))

    def test_nested_collections_count_once(self):
        # The mutator gets what the collections leave, so time counted twice would leave it none.
        run = self.run_measured(self.toolchain.program("explicit_collections")).checked()
        time = gcsim.load(self.output)["time"]
        self.assertGreater(time["mutator_seconds"], 0)
        self.assertLessEqual(time["total_seconds"], run.cpu_seconds)


class OCaml414(SystemRuntime):
    @classmethod
    def setUpClass(cls):
        cls.toolchain = programs.conda("4.14")
        if cls.toolchain is None:
            raise unittest.SkipTest("OCaml 4.14 is not installed")


class Series(MeasureCase):
    def minor_heaps(self, *options):
        """The minor heap that each run began with, in order."""
        lines = self.run_measured(OCAML.program("gc_set"), *options).checked().stdout.splitlines()
        return [line.split()[0].decode() for line in lines[::5]]

    def test_runs_once_by_default(self):
        self.assertEqual(self.minor_heaps(), ["s=262144"])
        self.assertNotIn("spread", gcsim.load(self.output))

    def test_runs_give_medians_and_spread(self):
        self.assertEqual(self.minor_heaps("--runs", "3"), ["s=262144"] * 3)
        result = gcsim.load(self.output)
        self.assertEqual(result["runs"], 3)
        self.assertEqual(result["spread"]["counts.allocated_bytes"], 0)
        self.assertGreater(result["spread"]["time.total_seconds"], 0)

    def test_vary_goes_back_and_forth(self):
        there = ["s=32768", "s=65536"]
        self.assertEqual(self.minor_heaps("--vary", "s=32k,64k", "--runs", "3"),
                         there + there[::-1] + there)

    def test_each_point_holds_its_own_runs(self):
        program = OCAML.program("lazy_values")
        points = self.measure(program, "--vary", "s=32k..64k", "--vary", "o=80,200",
                              "--set", "w=2", "--runs", "2")["points"]
        self.assertEqual([(*(it["settings"][name] for name in "sow"), it["runs"]) for it in points],
                         [(s, o, 2, 2) for s in (32768, 65536) for o in (80, 200)])
        for point in points:
            real = truth.measure(program, "s={s},o={o},w={w}".format(**point["settings"]))
            self.assertEqual(point["counts"]["minor_collections"], real["minor_collections"])

    def test_failing_program_is_measured_as_often_as_asked(self):
        run = self.run_measured(OCAML.program("echo", "7"), "--runs", "2")
        self.assertEqual((run.status, gcsim.load(self.output)["runs"]), (7, 2))

    def test_killed_program_ends_the_series(self):
        run = self.run_measured(OCAML.program("self_kill"), "--runs", "3")
        self.assertEqual((run.status, run.stdout), (-signal.SIGKILL, b"dying\n"))
        self.assertIn("stopped early", run.stderr)
        result = gcsim.load(self.output)
        self.assertEqual(result["runs"], 1)
        self.assertIn("ended by signal 9", " ".join(result["warnings"]))

    def test_other_language_runs_once(self):
        run = self.run_measured(Workload("echo", ("echo", "ran")), "--runs", "3")
        self.assertEqual((run.status, run.stdout), (1, b"ran\n"))
        self.assertIn("no OCaml", run.stderr)

    def test_mistakes_are_found_before_anything_runs(self):
        for status, cause, options in (
                (2, "--runs", ("--runs", "0")),
                (2, "colour", ("--set", "colour=1")),
                (2, "upwards", ("--vary", "s=1M..32k")),
                (2, "twice", ("--set", "s=1M", "--vary", "s=32k")),
                (1, "run.json: No such file", ("-o", self.scratch / "absent" / "run.json"))):
            with self.subTest(options=options):
                self.assert_error(status, cause, "measure", *options, "--", "echo", "ran")


class Surroundings(MeasureCase):
    def test_program_sees_its_own_environment(self):
        command = OCAML.program("print_environment").command
        plain, measured = (set(process.run([*prefix, *command]).checked().stdout.splitlines())
                           for prefix in ([], gcsim.measurer(self.output, "--set", "s=64k")))
        # Names only, because the values may be secrets and this goes to a log.
        self.assertEqual({line.split(b"=")[0] for line in plain ^ measured}, set())

    def test_process_picks_one_under_a_wrapper(self):
        first, second = (OCAML.program(name).command[0] for name in ("channels", "lazy_values"))
        wrapper = Workload("wrapper", ("sh", "-c", '"$1"; "$2"', "sh", first, second))
        self.assertEqual(self.measure(wrapper)["watched"], {"channels": 1, "lazy_values": 1})
        self.assertEqual(self.measure(wrapper, "--process", "lazy_values")["command"],
                         ["lazy_values"])

    def test_reports_hardware_counters_or_says_that_there_are_none(self):
        run = self.run_measured(OCAML.program("long_queue")).checked()
        result = gcsim.load(self.output)
        said = "no hardware counters" in run.stderr
        self.assertEqual("no hardware counters" in " ".join(result["warnings"]), said)
        self.assertEqual(["cycles" in result["work"], "gc_llc_misses" in result["cache"]],
                         [not said] * 2)
        self.assertGreater(result["time"]["gc_share"], 0)
