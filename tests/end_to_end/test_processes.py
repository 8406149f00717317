"""Which process is recorded, and what it and its caller can notice of that."""

import itertools
import signal

from support import case, gcsim, process, programs, truth
from support.workload import Workload

OCAML = programs.system()


def executable(name):
    return OCAML.program(name).command[0]


def shell(script, *names):
    """A wrapper script that gets these programs as $1, $2 and so on."""
    return Workload("wrapper", ("sh", "-c", script, "sh", *map(executable, names)))


class Transparency(case.Case):
    def test_streams_and_status_pass_through(self):
        run = self.record(OCAML.program("echo", "7"), stdin=b"one\ntwo\n")
        self.assertEqual((run.status, run.stdout), (7, b"one\ntwo\n"))
        self.assertIn("one\ntwo\n", run.stderr)
        self.assertTrue(gcsim.info(self.trace)["complete"])

    def test_the_program_and_its_children_see_their_own_environment(self):
        spawns = executable("spawns")
        static = OCAML.compile("print_environment", "-ccopt", "-static", "unix.cmxa")
        commands = ([executable("print_environment")], [spawns, "env"], [spawns, static],
                    [spawns, "bash", "-c", "env; true"], [spawns, spawns, "env", "-i", "env"])
        for command, env in itertools.product(commands, (
                {}, {"OCAMLRUNPARAM": "s=64k"}, {"LD_PRELOAD": "libm.so.6"}, {"LD_PRELOAD": ""})):
            with self.subTest(command=command, env=env):
                plain, recorded = (
                    set(process.run([*prefix, *command], env=env).checked().stdout.splitlines())
                    for prefix in ([], gcsim.recorder(self.trace)))
                # Names only, because the values may be secrets and this goes to a log.
                self.assertEqual({line.split(b"=")[0] for line in plain ^ recorded}, set())

    def test_a_child_that_was_built_with_a_sanitizer_starts(self):
        process.run(["gcc", "-fsanitize=address", "-xc", "-", "-o", "child"], self.scratch,
                    stdin=b"int main() { return 0; }").checked()
        self.record(OCAML.program("spawns", str(self.scratch / "child"))).checked()

    def test_recorded_settings_are_the_default_for_replay(self):
        env = {"OCAMLRUNPARAM": "s=64k,o=90"}
        OCAML.program("lazy_values").run(gcsim.recorder(self.trace), env).run.checked()
        settings = gcsim.replay(self.trace)["settings"]
        self.assertEqual((settings["s"], settings["o"]), (65536, 90))

    def test_killed_program_leaves_a_trace_that_replays(self):
        run = self.record(OCAML.program("self_kill"))
        self.assertEqual(run.status, -signal.SIGKILL)
        self.assertFalse(gcsim.info(self.trace)["complete"])
        result = gcsim.replay(self.trace)
        self.assertIn("incomplete", " ".join(result["warnings"]))
        self.assertGreater(result["counts"]["allocated_bytes"], 48_000_000)
        self.assertEqual(result["counts"]["lost_references"], 0)


class ChoiceOfProcess(case.Case):
    def assert_trace_is_of(self, file, name):
        info = gcsim.info(self.scratch / file)
        self.assertTrue(info["complete"])
        self.assertIn(name, str(info["command"]))
        real = truth.measure(OCAML.program(name))["allocated_bytes"]
        self.assertAlmostEqual(info["allocated_bytes"], real, delta=real / 100)

    def test_wrapper_that_execs(self):
        self.record(shell('cd / && exec env "$1"', "lazy_values"))
        self.assert_trace_is_of("trace.bin", "lazy_values")

    def test_relative_output_path_survives_a_change_of_directory(self):
        command = shell('mkdir elsewhere && cd elsewhere && "$1"', "lazy_values").command
        process.run([*gcsim.recorder("trace.bin"), *command], cwd=self.scratch).checked()
        self.assert_trace_is_of("trace.bin", "lazy_values")

    def assert_tree_is_of(self, *names):
        self.assertEqual(self.traces(), ["trace.bin"])
        processes = gcsim.info(self.trace)["processes"]
        self.assertEqual([it["command"] for it in processes], [[name] for name in names])
        for it, name in zip(processes, names):
            real = truth.measure(OCAML.program(name))["allocated_bytes"]
            self.assertAlmostEqual(it["allocated_bytes"], real, delta=real / 100)

    def test_all_go_into_one_file(self):
        self.record(shell('"$1"; "$2"', "lazy_values", "large_arrays"))
        self.assert_tree_is_of("lazy_values", "large_arrays")
        for command in ("export", self.trace), ("replay", self.trace, "--slices", "2"):
            self.assertRegex(gcsim.run(*command).stderr, "holds 2.*--process")

    def test_racing_processes_do_not_mix(self):
        self.record(shell('"$1" & "$1" & "$1" & wait', "lazy_values"))
        self.assert_tree_is_of(*["lazy_values"] * 3)

    def test_a_launcher_is_passed_over(self):
        self.record(shell('"$1" sh -c "$2"', "spawns", "lazy_values"))
        self.assert_trace_is_of("trace.bin", "lazy_values")
        self.assertGreater(gcsim.info(self.trace)["epochs"], 0)

    def test_a_tree_can_go_into_a_pipe(self):
        command = shell('"$1" >&2; "$2" >&2', "lazy_values", "large_arrays").command
        self.trace.write_bytes(process.run([*gcsim.recorder("-"), *command]).checked().stdout)
        self.assert_tree_is_of("lazy_values", "large_arrays")

    def test_each_match_of_a_name_gets_a_file(self):
        self.record(shell('"$1"; "$2" & "$2"; wait', "lazy_values", "large_arrays"),
                    "--process", "large_arrays")
        self.assertEqual(self.traces(), ["trace.2.bin", "trace.bin"])
        for file in self.traces():
            self.assert_trace_is_of(file, "large_arrays")

    def test_several_names(self):
        self.record(shell('"$1"; "$2"; "$3"', "lazy_values", "channels", "large_arrays"),
                    "--process", "large_arrays", "--process", "lazy_values")
        self.assertEqual(self.traces(), ["trace.2.bin", "trace.bin"])
        self.assert_trace_is_of("trace.bin", "lazy_values")
        self.assert_trace_is_of("trace.2.bin", "large_arrays")

    def test_named_child_of_a_recorded_process(self):
        self.record(OCAML.program("forks"), "--process", "forks", "--keep-arguments")
        self.assertEqual(self.traces(), ["trace.2.bin", "trace.3.bin", "trace.bin"])
        self.assert_trace_is_of("trace.bin", "forks")
        self.assertIn("child", str(gcsim.info(self.scratch / "trace.3.bin")["command"]))
