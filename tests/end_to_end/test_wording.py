"""What a newcomer reads."""

from support import case, gcsim, java, paths, programs

FIXTURES = paths.FIXTURES


class Wording(case.Case):
    def test_a_file_of_the_wrong_kind_is_named_with_its_command(self):
        trace, measurement = FIXTURES / "trace-v1.bin", FIXTURES / "measurement-v1.json"
        for cause, *command in (
                ("it is a trace, .*gcsim replay", "read", trace),
                ("it is a trace, .*gcsim replay", "replay", trace, "--baseline", trace),
                ("it is a measurement, .*--baseline", "sweep", measurement),
                ("it is a measurement, .*gcsim compare", "merge", measurement),
                ("it is a program, .*gcsim record", "sites", paths.GCSIM),
                ("another tool's log .*gcsim read", "info", FIXTURES / "logs/zgc-stalls.log")):
            self.assert_error(1, cause, *command)

    def test_a_measured_program_that_fails_is_said_to(self):
        run = gcsim.run("measure", "--", *programs.system().program("echo", "5").command)
        self.assertEqual(run.status, 5)
        self.assertIn("the program failed with status 5", run.stderr)

    def test_sizes_take_the_spellings_of_kubernetes(self):
        gcsim.synth("table", self.trace, "--allocate", "8Mi")
        for size, exact in ("512Mi", 512 << 20), ("1.5Gi", 3 << 29):
            answer = gcsim.document("sweep", self.trace, "--vary", "o=80", "--max-memory", size)
            self.assertEqual(answer["limits"]["memory_bytes"], exact)

    def test_a_line_says_that_it_turns_compaction_off(self):
        self.record(programs.system().program("batch"))
        run = gcsim.run("sweep", self.trace, "--vary", "o=400", "--set", "O=1000000").checked()
        self.assertIn(b"O=1000000 turns compaction off", run.stdout)

    def test_sites_of_java_have_classes_and_fit_a_terminal(self):
        self.record(java.program("KnownLines"))
        page = self.scratch / "sites.html"
        sites = ("sites", self.trace, "--no-cache", "--simulate", "0")
        text = gcsim.run(*sites, "--html", page).checked().stdout.decode()
        self.assertRegex(text, r"\d+% ")
        self.assertRegex(text, r"KnownLines.java:\d+\)\s+new \w+\[\]")
        self.assertLessEqual(max(map(len, text.splitlines())), 100)
        info = gcsim.info(self.trace)
        self.assertRegex(info["date"], r"^\d{4}-\d\d-\d\d$")
        self.assertIn(info["date"], page.read_text())
