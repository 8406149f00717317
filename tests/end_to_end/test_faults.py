"""A fault never damages an existing file, and never leaves one that looks whole and is not."""

import signal
import subprocess
import time

from support import case, gcsim, paths, process, programs

EARLIER = b"what was here before"


def limited(limit):
    """A prefix that sets a `ulimit`. The one on file size acts as a full disk does."""
    return ["bash", "-c", f'trap "" XFSZ; ulimit {limit}; exec "$@"', "-"]


class Faults(case.Case):
    def setUp(self):
        super().setUp()
        gcsim.synth("table", self.trace, "--allocate", "16MiB")
        self.text = self.scratch / "trace.txt"
        gcsim.run("export", self.trace, "-o", self.text).checked()
        self.folder = self.scratch / "out"
        self.folder.mkdir()
        self.output = self.folder / "output"
        self.output.write_bytes(EARLIER)

    def writers(self):
        """Commands whose last word is to be a path."""
        sweep = ["sweep", self.trace, "--vary", "o=80,120,160"]
        return [["synth", "table", "-o"], ["export", self.trace, "-o"], ["import", self.text, "-o"],
                ["replay", self.trace, "--html"], ["replay", self.trace, "--timeline"],
                [*sweep, "-o"], [*sweep, "--csv"]]

    def test_a_full_disk(self):
        for command in self.writers():
            with self.subTest(command):
                run = process.run([*limited("-f 1"), paths.GCSIM, *command, self.output])
                self.assertEqual(run.status, 1, run.stderr)
                self.assertIn(f"cannot write {self.output}", run.stderr)
                self.assertEqual(self.output.read_bytes(), EARLIER)
                self.assertEqual(list(self.folder.iterdir()), [self.output])

    def test_an_unwritable_path(self):
        for command in self.writers():
            for path in (self.folder / "absent" / "output", self.folder, "/dev/full"):
                with self.subTest(command=command, path=path):
                    self.assert_error(1, f"cannot write {path}", *command, path)

    def test_the_program_finishes_when_its_trace_cannot_be_written(self):
        program = programs.system().program("long_queue")
        run = program.run(gcsim.recorder("/dev/full")).run
        self.assertEqual(run.stdout, program.run().run.stdout)
        self.assertIn("cannot write /dev/full", run.stderr)

    def test_an_interruption(self):
        for number in (signal.SIGINT, signal.SIGKILL):
            command = [paths.GCSIM, "synth", "table", "--allocate", "1TiB", "-o", self.output]
            with self.subTest(number), subprocess.Popen(command) as child:
                part = self.folder / f"output.{child.pid}.part"
                while child.poll() is None and not (part.exists() and part.stat().st_size > 0):
                    time.sleep(0.01)
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
                self.assertEqual(self.output.read_bytes(), EARLIER)
                self.assert_error(1, "truncated", "info", part)

    def test_a_closed_pipe(self):
        with subprocess.Popen([paths.GCSIM, "export", self.trace], stdout=subprocess.PIPE) as child:
            child.stdout.read(100)
            child.stdout.close()
            self.assertEqual(child.wait(), -signal.SIGPIPE)


class Limits(case.Case):
    """Under a cap of 1 GB. The cap on CPU time stops a refusal that never comes."""

    def assert_refused(self, cause, *arguments):
        run = process.run([*limited("-v 1000000 -t 20"), paths.GCSIM, *arguments])
        self.assertIn(run.status, (1, 2), run.stderr)
        self.assertRegex(run.stderr, cause)

    def test_absurd_settings(self):
        gcsim.synth("table", self.trace, "--allocate", "8MiB")
        self.assert_refused("out of range", "replay", self.trace, "--set", "s=1T")
        self.assert_refused("limit", "replay", self.trace, "--set", "h=2G")
        self.assert_refused("out of range", "replay", self.trace, "--model", "genms",
                            "--set", "heap=1TiB")
        self.assert_refused("more than 100000", "sweep", self.trace, "--vary", "s=4k..256M:9999",
                            "--vary", "o=1..1000000:9999")

    def test_absurd_text(self):
        text = self.scratch / "absurd.txt"
        for line in ("a T1 O1 S99999999999999 N0", "a T1 O1 S16 N99999999999",
                     "a T1 O1 S2000000000 N250000000", "x" * (64 << 20)):
            with self.subTest(line[:40]):
                text.write_text(line + "\n")
                self.assert_refused("absurd.txt", "import", text, "-o", self.trace)

    def test_an_absurd_chunk(self):
        data = bytearray(gcsim.synth("table", self.trace, "--allocate", "1MiB").read_bytes())
        data[16:20] = b"\xff" * 4  # the first chunk's size
        self.trace.write_bytes(data)
        self.assert_refused("trace.bin.*larger than the format allows", "replay", self.trace)

    def test_absurd_nesting(self):
        gcsim.synth("table", self.trace, "--allocate", "1MiB")
        (self.scratch / "deep.json").write_text('{"a":' * 1_000_000)
        self.assert_refused("deep.json.*nested", "replay", self.trace, "--profile",
                            self.scratch / "deep.json")
