"""Programs that never exit, and executables that do not export their runtime."""

import os
import signal
import subprocess

from support import case, gcsim, java, programs

TOOLCHAINS = [it for it in (programs.system(), programs.conda("5.3")) if it]


class EndedBySignal(case.Case):
    def test_timeout_leaves_a_whole_measurement(self):
        output = self.scratch / "run.json"
        for toolchain in TOOLCHAINS:
            server = toolchain.program("server")
            with subprocess.Popen(["timeout", "2", *gcsim.measurer(output), *server.command],
                                  stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
            self.assertEqual(child.returncode, 124)
            result = gcsim.load(output)
            self.assertEqual((result["ended_by"], result["signal"]), ("signal", 15))
            self.assertIn("ended by signal 15", " ".join(result["warnings"]))
            self.assertGreater(result["counts"]["major_collections"], 2)
            self.assertAlmostEqual(result["time"]["total_seconds"],
                                   usage.ru_utime + usage.ru_stime, delta=0.3)
            self.assertGreater(result["memory"]["peak_resident_bytes"], 100_000 * 48)
            output.unlink()

    def test_a_jvm_that_is_killed_has_its_collections(self):
        output = self.scratch / "run.json"
        program = java.program("Batches", flags=("-XX:+UseSerialGC", "-Xmn8m", "-Xlog:gc"))
        command = ["sh", "-c", 'echo $$; exec "$@"', "sh", *program.command]
        with subprocess.Popen([*gcsim.measurer(output), *command], stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as child:
            jvm = int(child.stdout.readline())
            while "GC(3)" not in (line := child.stdout.readline()):
                self.assertNotEqual(line, "")
            os.kill(jvm, signal.SIGKILL)
            logged = 4 + child.stdout.read().count("Pause Young")
        self.assertAlmostEqual(gcsim.load(output)["counts"]["minor_collections"], logged, delta=1)


class GivingUp(case.Case):
    def test_no_advice_comes_from_the_part_before(self):
        text, cause = self.scratch / "trace.txt", "the trace is incomplete: it had to stop"
        text.write_text(f'alloc a 16\nroot r a\nincomplete\nwarning "{cause}"\n')  # synthetic
        gcsim.run("import", text, "-o", self.trace).checked()
        self.assert_error(1, "only part.*had to stop", "sweep", self.trace)
        self.assertIn("advice", gcsim.document("sweep", self.trace, "--partial", "--vary", "o=80"))


class Unexported(case.Case):
    def test_the_file_s_own_symbols_serve(self):
        for toolchain in TOOLCHAINS:
            figures = []
            for flag in ("-Wl,--export-dynamic", "-Wl,--no-export-dynamic"):
                program = toolchain.program("known_lines", flags=("-cclib", flag))
                self.record(program).checked()
                program.run(gcsim.measurer(self.scratch / "run.json")).run.checked()
                answer = gcsim.document("sites", self.trace, "--no-cache", "--simulate", "0")
                figures.append((answer["whole"]["counts"], answer["sites"][0]["function"],
                                gcsim.load(self.scratch / "run.json")["counts"]))
            self.assertNotIn(b"caml_alloc_shr",
                             subprocess.check_output(["nm", "-D", program.command[0]]))
            self.assertEqual(figures[0], figures[1])
