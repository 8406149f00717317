"""A JVM that a build tool forks, under temporary names."""

import json
import zipfile
from pathlib import Path

from support import ant, case, gcsim, java, process


class UnderAnt(case.Case):
    def recorded(self, name, leaks=False):
        trace = self.scratch / f"{name}.bin"
        run = ant.run(self.scratch, gcsim.recorder(trace, "--process", ant.RUNNER), leaks)
        self.assertNotIn("most of the work", run.stderr)
        return trace

    def test_the_gate_passes_one_commit_and_names_a_leak(self):
        before, again = self.recorded("before"), self.recorded("again")
        self.assertEqual(gcsim.run("diff", before, again, "--fail-above", "2").checked().stderr, "")
        run = gcsim.run("diff", before, self.recorded("leaky", True), "--fail-above", "2", "--json")
        self.assertEqual(run.status, 3, run.stderr)
        site = json.loads(run.stdout)["sites"][0]
        self.assertEqual((site["file"], site["line"]), ("LedgerTest.java", ant.LEAKING_LINE))
        leak = gcsim.document("sites", self.scratch / "leaky.bin")["sites"][0]
        self.assertEqual(leak["line"], ant.LEAKING_LINE)
        self.assertEqual([it for it in leak["held_by"] if it.get("line") not in
                          (None, ant.LEAKING_LINE)], [])
        advice = gcsim.run("sweep", before, "--vary", "Xmn=4m", "--no-cache", "--minimize",
                           "memory", "--same-input").checked()
        self.assertIn(b"<jvmarg", advice.stdout)

    def test_the_whole_build_has_both_jvms(self):
        ant.run(self.scratch, gcsim.recorder(self.trace))
        programs = [it["command"][-1].rpartition(".")[2]
                    for it in gcsim.info(self.trace)["processes"]]
        self.assertEqual(programs, ["Launcher", ant.RUNNER])


class Relayed(case.Case):
    def test_a_jvm_s_echo_of_the_line_is_no_change_in_the_output(self):
        relay = '("$@"; "$@") 2>&1 | sed "/^Time/d; s/^/[test] /"'
        java_twice = ["sh", "-c", relay, "sh", java.tool("java"), "-Xms256m", "-cp",
                      java.class_path("LedgerTest"), "org.junit.runner.JUnitCore", "LedgerTest"]
        output = self.scratch / "tune.json"
        run = process.run([*gcsim.tuner(output, "--runs", "5", "--minimize", "memory"),
                           *java_twice]).checked()
        self.assertNotRegex(run.stderr, "left out|not checked")
        self.assertGreater(len(gcsim.load(output)["measured"]), 1)


class Jars(case.Case):
    def test_a_jar_is_named_with_or_without_its_number(self):
        jar = self.scratch / "my tests" / "surefirebooter-20240101120000123_3.jar"
        jar.parent.mkdir()
        with zipfile.ZipFile(jar, "w") as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Main-Class: Brief\n")
            for file in Path(java.class_path("Brief")).glob("*.class"):
                archive.write(file, file.name)
        for name, status in (jar.name, 0), ("surefirebooter", 0), ("surefire", 1):
            run = process.run([*gcsim.recorder(self.trace, "--process", name), java.tool("java"),
                               "-jar", jar])
            self.assertEqual(run.status, status, run.stderr)
        self.assertEqual(gcsim.info(self.trace)["command"][-1], "surefirebooter-#_#.jar")
