"""`gcsim calibrate` without a compiler, and how other commands choose a profile."""

import json
import re

from support import case, gcsim, paths, process, programs

TRACE = paths.FIXTURES / "trace-v1.bin"


class Calibrate(case.Case):
    def setUp(self):
        super().setUp()
        self.env = {"PATH": str(self.scratch), "HOME": str(self.scratch),
                    "XDG_CONFIG_HOME": "", "GCSIM_PROFILE": ""}
        self.saved = self.scratch / ".config" / "gcsim" / "profile.json"

    def gcsim(self, *arguments):
        return process.run([paths.GCSIM, *arguments, "--json"], env=self.env).checked()

    def replay(self, *options):
        return json.loads(self.gcsim("replay", TRACE, *options).stdout)

    def test_probes_alone_give_a_profile_that_later_commands_find(self):
        shipped = self.replay()
        run = self.gcsim("calibrate")
        self.assertRegex(run.stderr, "no OCaml compiler.*only the probes ran")
        report = json.loads(run.stdout)
        self.assertEqual((report["path"], report["fits"]), (str(self.saved), []))
        profile = gcsim.load(self.saved)
        self.assertEqual(report["profile"], profile)
        self.assertEqual({costs["calibrated"] for costs in profile["costs"].values()}, {False})
        self.assertGreater(min(profile["latency_cycles"].values()), 0)
        self.assertNotEqual(self.replay()["time"], shipped["time"])
        self.assertEqual(self.replay(), self.replay("--profile", self.saved))

    def test_order_in_which_profiles_are_looked_for(self):
        def save(path, hertz):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps({"schema": 1, "kind": "profile", "hertz": hertz}))
            return str(path)

        def assert_hertz(expected, *options):
            result = self.replay(*options)
            self.assertAlmostEqual(result["work"]["cycles"] / result["time"]["gc_seconds"],
                                   expected, delta=expected / 100)

        save(self.saved, 1e9)
        assert_hertz(1e9)
        save(self.scratch / "gcsim" / "profile.json", 2e9)
        self.env["XDG_CONFIG_HOME"] = str(self.scratch)
        assert_hertz(2e9)
        self.env["GCSIM_PROFILE"] = save(self.scratch / "named.json", 4e9)
        assert_hertz(4e9)
        assert_hertz(1e9, "--profile", self.saved)

    def test_prices_follow_the_speed_of_the_machine_that_recorded(self):
        programs.system().program("long_queue").run(gcsim.recorder(self.trace)).run.checked()
        text = gcsim.run("export", self.trace).checked().stdout.decode()

        def gc_seconds(probe):
            edited = self.scratch / "edited.txt"
            edited.write_text(re.sub(r'(?m)^(recorder "probe_seconds").*', rf"\1 {probe}", text))
            gcsim.run("import", edited, "-o", self.trace).checked()
            return gcsim.replay(self.trace)["time"]["gc_seconds"]

        self.assertAlmostEqual(gc_seconds(0.003) / gc_seconds(0.001), 3, places=3)

    def test_mistakes_are_found_before_the_probes(self):
        output = self.scratch / "out.json"
        self.assert_error(2, "--runs", "calibrate", "-o", output, "--runs", "0")
        self.assert_error(1, "profile.json: No such file", "calibrate", "-o", self.saved)
        self.assert_error(1, "measurement-v1.json: not a machine profile", "calibrate",
                          "-o", output, "--from", paths.FIXTURES / "measurement-v1.json")
        self.assertEqual(list(self.scratch.iterdir()), [])
