"""No output replaces an input or another output, and a replaced file keeps its permissions."""

import itertools
import os
import re
import shutil
import stat
import subprocess

from support import case, gcsim, paths, process, programs

PICTURES = ("--html", "--csv")
PREDICTION = ("--baseline", "base.json", "--profile", "profile.json")
PROGRAM = ("--", "./prog", "argument", "--in=option", "-cp", "a.jar:class_path")
PROGRAM_INPUTS = ("prog", "argument", "option", "class_path")

# For each command: its arguments, the files that they read, and its output flags.
COMMANDS = {
    "tune": (PROGRAM, PROGRAM_INPUTS, ("-o", *PICTURES)),
    "record": (PROGRAM, PROGRAM_INPUTS, ("-o",)),
    "measure": (("--live", *PROGRAM), PROGRAM_INPUTS, ("-o", "--jsonl", "--prometheus")),
    "replay": (("t.bin", *PREDICTION), ("t.bin", "base.json", "profile.json"),
               ("--timeline", *PICTURES)),
    "sites": (("t.bin", *PREDICTION), ("t.bin", "base.json", "profile.json"),
              ("--html", "--folded", "--pprof")),
    "sweep": (("t.bin", "u.bin", "--baseline", "run.json", *PREDICTION, "--verify", *PROGRAM),
              ("t.bin", "u.bin", "run.json", "base.json", "profile.json", *PROGRAM_INPUTS),
              ("-o", *PICTURES)),
    "merge": (("shard.json",), ("shard.json", "t.bin"), ("-o", *PICTURES)),
    "compare": (("t.bin", "run.json", *PREDICTION),
                ("t.bin", "run.json", "base.json", "profile.json"), PICTURES),
    "calibrate": (("--from", "profile.json"), ("profile.json",), ("-o",)),
    "import": (("events.txt",), ("events.txt",), ("-o",)),
    "export": (("t.bin",), ("t.bin",), ("-o",)),
    "synth": (("list",), (), ("-o",)),
}


class OutputCase(case.Case):
    def setUp(self):
        super().setUp()
        gcsim.synth("list", self.scratch / "t.bin", "--allocate", "1MiB")
        shutil.copy(programs.system().program("long_queue").command[0], self.scratch / "prog")

    def gcsim(self, *arguments, env=None):
        return process.run([paths.GCSIM, *arguments], self.scratch, env)

    def contents(self):
        return {file: file.read_bytes() for file in self.scratch.rglob("*") if file.is_file()}

    def assert_refused(self, names, *arguments, env=None):
        before = self.contents()
        run = self.gcsim(*arguments, env=env)
        self.assertEqual((run.status, run.stdout), (2, b""), run.stderr)
        self.assertRegex(run.stderr, "same file")
        for name in names:
            self.assertIn(str(name), run.stderr)
        self.assertEqual(self.contents(), before)


class Clashes(OutputCase):
    def setUp(self):
        super().setUp()
        self.gcsim("sweep", "t.bin", "--vary", "o=80", "--shard", "1/1", "-o",
                   "shard.json").checked()
        (self.scratch / "folder").mkdir()

    def spellings(self, name):
        file = self.scratch / name
        if not file.exists():
            file.write_text(name)
        if not (self.scratch / f"symbolic-{name}").exists():
            (self.scratch / f"symbolic-{name}").symlink_to(name)
            os.link(file, self.scratch / f"hard-{name}")
        return name, f"./folder/../{name}", str(file), f"symbolic-{name}", f"hard-{name}"

    def test_every_output_flag_with_every_input(self):
        for command, (arguments, inputs, outputs) in COMMANDS.items():
            for flag, name in itertools.product(outputs, inputs):
                for spelling in self.spellings(name):
                    with self.subTest(command=command, flag=flag, output=spelling):
                        self.assert_refused((f"{flag} {spelling}", name), command, flag, spelling,
                                            *arguments)

    def test_every_two_outputs_that_do_not_exist_yet(self):
        (self.scratch / "dangling").symlink_to("new")
        for command, (arguments, _, outputs) in COMMANDS.items():
            for first, second in itertools.permutations(outputs, 2):
                for spelling in ("./folder/../new", "dangling"):
                    with self.subTest(command=command, flags=(first, second), output=spelling):
                        self.assert_refused((f"{first} new", f"{second} {spelling}"), command,
                                            first, "new", second, spelling, *arguments)

    def test_table_has_every_flag_that_writes(self):
        for command in re.findall(r"^  (\w+) ", self.gcsim("--help").stdout.decode(), re.M):
            options = re.split(r"\n(?=  -)", self.gcsim(command, "--help").stdout.decode())[1:]
            writing = {re.match(r"  ([-\w]+)", it)[1] for it in options
                       if re.search(r" TEXT\s.*\b(write|save|Append|Keep a)\b", it, re.S)}
            self.assertEqual(writing, set(COMMANDS.get(command, ((), (), ()))[2]), command)

    def test_files_that_no_flag_names(self):
        self.assert_refused(["trace.bin"], "record", "--", "./prog", "trace.bin")
        self.assert_refused(["t.2.bin"], "record", "-o", "t.bin", "--process", "prog", "--",
                            "./prog", "t.2.bin")
        self.assert_refused(["prog"], "measure", "-o", "prog", "--", "/usr/bin/env", "prog",
                            env={"PATH": str(self.scratch)})
        self.assert_refused(["saved profile"], "replay", "t.bin", "--csv", "p.json",
                            env={"GCSIM_PROFILE": "p.json"})
        shutil.copy(self.scratch / "t.bin", self.scratch / "sweep-1-of-2.json")
        self.assert_refused(["the shard"], "sweep", "sweep-1-of-2.json", "--shard", "1/2")

    def test_files_that_the_shell_opened(self):
        before = self.contents()
        for script in ("export t.bin >>t.bin", "measure -o t.bin -- ./prog <t.bin",
                       "replay t.bin --csv shard.json >>shard.json"):
            run = process.run(["sh", "-c", f'"$0" {script}', paths.GCSIM], self.scratch)
            self.assertEqual(run.status, 2, script)
        self.assertEqual(self.contents(), before)


class Replacing(OutputCase):
    WRITERS = (("synth", "list", "--allocate", "1MiB", "-o", "out"),
               ("export", "t.bin", "-o", "out"), ("replay", "t.bin", "--timeline", "out"),
               ("sweep", "t.bin", "--vary", "o=80", "--html", "out"),
               ("record", "-o", "out", "--", "./prog"), ("measure", "-o", "out", "--", "./prog"))

    def test_earlier_output_is_replaced_and_keeps_its_mode(self):
        output = self.scratch / "out"
        for arguments, mode in zip(self.WRITERS * 2, [0o600] * 6 + [0o664] * 6):
            with self.subTest(command=arguments[0], mode=oct(mode)):
                output.write_text("earlier")
                output.chmod(mode)
                self.gcsim(*arguments).checked()
                self.assertNotEqual(output.read_bytes(), b"earlier")
                self.assertEqual(stat.S_IMODE(output.stat().st_mode), mode)

    def test_owner_is_kept(self):
        if os.geteuid() != 0:
            self.skipTest("only root can give a file away")
        output = self.scratch / "out"
        output.touch()
        os.chown(output, 1234, 5678)
        self.gcsim(*self.WRITERS[0]).checked()
        self.assertEqual((output.stat().st_uid, output.stat().st_gid), (1234, 5678))

    def test_standard_output_that_appends_to_a_file_loses_nothing(self):
        log = self.scratch / "log"
        log.write_text("earlier\n")
        with log.open("a") as appending:
            subprocess.run([paths.GCSIM, "export", self.scratch / "t.bin", "-o", "/dev/stdout"],
                           stdout=appending, check=True)
        self.assertRegex(log.read_text(), r"\Aearlier\n(#.*\n)*runtime")

    def test_devices_may_be_named_twice(self):
        self.gcsim("replay", "t.bin", "--csv", "/dev/null", "--html", "/dev/null").checked()
