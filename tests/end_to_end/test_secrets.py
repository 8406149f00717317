"""No argument, system property or variable of the user's reaches a file or an output."""

import dataclasses
import json
import re
import shutil
import subprocess

from support import case, gcsim, java, paths, process, programs

MARK = "hunter2"
ARGUMENTS = (f"--api-token={MARK}", "--password", MARK, f"pg://me:{MARK}@db/x", f"-Xmx{MARK}")
ENVIRONMENT = {"TOKEN": MARK, "JAVA_TOOL_OPTIONS": f"-Dtool={MARK}",
               "JDK_JAVA_OPTIONS": f"-Dlauncher={MARK}"}
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
FIXTURES = paths.PROGRAMS.parent / "fixtures"


def with_frames_decompressed(data):
    starts = (found.start() for found in re.finditer(re.escape(ZSTD_MAGIC), data))
    return data + b"".join(
        subprocess.run(["zstd", "-dc"], input=data[start:], capture_output=True).stdout
        for start in starts)


def ocaml_program(*arguments):
    return programs.system().program("long_queue", *arguments)


class Secrets(case.Case):
    def setUp(self):
        super().setUp()
        self.run_file = self.scratch / "run.json"

    def use(self, *arguments):
        """Runs gcsim, and keeps what it printed among the files."""
        run = process.run([paths.GCSIM, *arguments], self.scratch).checked()
        with (self.scratch / "printed").open("ab") as printed:
            printed.write(run.stdout + run.stderr.encode())

    def use_every_command(self, vary):
        pictures = ("--html", "{}.html", "--csv", "{}.csv")
        for name, *arguments in (
                ("info",), ("info", "--json"), ("export", "-o", "events.txt"),
                ("replay", "--json", "--baseline", "run.json", "--timeline", "t.json", *pictures),
                ("compare", "run.json", "--json", *pictures),
                ("sweep", "--vary", vary, "--baseline", "run.json", "--shard", "1/1"),
                ("sweep", "--vary", vary, "--baseline", "run.json", "-o", "s.json", *pictures)):
            self.use(name, "trace.bin", *(it.format(name) for it in arguments))
        self.use("merge", "sweep-1-of-1.json", "--json")
        self.use("import", "events.txt", "-o", "imported.bin")

    def leaks(self):
        return sorted(file.name for file in self.scratch.rglob("*") if file.is_file()
                      and MARK.encode() in with_frames_decompressed(file.read_bytes()))

    def watch(self, workload, *options):
        live = ("--live", "--jsonl", self.scratch / "l.jsonl", "--prometheus",
                self.scratch / "l.prom")
        for prefix in (gcsim.recorder(self.trace, *options),
                       gcsim.measurer(self.run_file, *live, *options)):
            printed = workload.run(prefix, env=ENVIRONMENT).run.checked().stderr
            own = [line for line in printed.splitlines() if "Picked up" not in line]  # the JVM's
            self.assertNotIn(MARK, "\n".join(own))

    def test_ocaml(self):
        self.watch(ocaml_program(*ARGUMENTS))
        self.use_every_command("o=80,200")
        self.assertEqual(self.leaks(), [])
        self.assertEqual(gcsim.info(self.trace)["command"], ["long_queue"])

    def test_java(self):
        flags = (f"-Dkey={MARK}", "-XX:+UseSerialGC", f"-XX:HeapDumpPath={MARK}", "-Xmx256m")
        self.watch(java.program("Habits", "drop", *ARGUMENTS, flags=flags))
        self.use_every_command("Xmn=8m,16m")
        self.assertEqual(self.leaks(), [])
        self.assertEqual(gcsim.load(self.run_file)["command"],
                         ["java", "-XX:+UseSerialGC", "-Xmx256m", "Habits"])

    def sites_are_of(self, file):
        self.use("sites", "trace.bin", "--html", "s.html", "--pprof", "s.pb", "--folded", "s.txt")
        self.use("export", "trace.bin", "-o", "events.txt")
        self.use("diff", "trace.bin", "trace.bin", "--json")
        self.assertEqual(gcsim.document("sites", self.trace)["sites"][0]["file"], file)

    def test_folders_of_source_files(self):
        source = self.scratch / MARK / "src" / "survivors.ml"
        source.parent.mkdir(parents=True)
        shutil.copy(programs.source("sparse_survivors"), source)
        for given, kept in ((source, source.name), (f"../{MARK}/src/{source.name}", source.name),
                            (f"src/{source.name}", f"src/{source.name}")):
            process.run(["ocamlopt.opt", "-g", given, "-o", "run"], self.scratch / MARK).checked()
            process.run([*gcsim.recorder(self.trace), "./run"], self.scratch / MARK).checked()
            self.sites_are_of(kept)
            self.assertEqual([it for it in self.leaks() if (self.scratch / it).exists()], [])

    def test_folders_in_an_older_trace(self):
        shutil.copy(FIXTURES / "trace-v2-with-folders.bin", self.trace)
        self.sites_are_of("fixture.ml")
        self.assertEqual(self.leaks(), ["trace.bin"])

    def test_keeping_the_arguments_is_an_option(self):
        program = ocaml_program(*ARGUMENTS)
        self.watch(program, "--keep-arguments")
        self.assertEqual(self.leaks(), ["run.json", "trace.bin"])
        self.assertEqual(gcsim.replay(self.trace)["command"], list(program.command))

    def test_digest_tells_whether_the_arguments_were_the_same(self):
        program = ocaml_program("one")
        self.watch(program)
        digest = gcsim.info(self.trace)["arguments_digest"]
        self.assertEqual(gcsim.load(self.run_file)["arguments_digest"], digest)
        self.watch(dataclasses.replace(program, command=(program.command[0], "two")))
        self.assertNotEqual(gcsim.info(self.trace)["arguments_digest"], digest)

    def test_older_files(self):
        shutil.copy(FIXTURES / "trace-v1-with-arguments.bin", self.trace)
        measurement = gcsim.load(FIXTURES / "measurement-v1.json")
        self.run_file.write_text(json.dumps({**measurement, "command": ["./fixture", MARK]}))
        (self.scratch / "old.txt").write_text(f"command ./fixture {MARK}\nalloc 1 16\n")
        self.use_every_command("o=80,200")
        self.use("import", "old.txt", "-o", "old.bin")
        self.assertEqual(self.leaks(), ["old.txt", "run.json", "trace.bin"])
        self.assertIn(MARK, gcsim.document("info", self.trace, "--keep-arguments")["command"])
