"""What a released gcsim wrote opens whole, for each runtime."""

import hashlib

from support import case, gcsim, paths

FIXTURES = paths.ROOT / "tests/fixtures"
PROFILE = FIXTURES / "profile-v1-calibrated.json"

# The model, and a digest of the release's own export without its `command` line.
RELEASED = {"v1": ("ocaml-4.13", "d3e3378f6829182d"),
            "v1-ocaml5": ("ocaml-5.3", "189691f47945e848"),
            "v1-java": ("hotspot-serial", "3a6f14c3429c5e8c")}


class ReleasedFiles(case.Case):
    def assert_holds(self, new, old, path=""):
        if not isinstance(old, dict):
            return self.assertEqual(new, old, path)
        for key in old:
            self.assert_holds(new.get(key), old[key], f"{path}/{key}")

    def test_traces_have_all_their_records(self):
        for name, (_, digest) in RELEASED.items():
            text = gcsim.run("export", FIXTURES / f"trace-{name}.bin").checked().stdout
            lines = [line for line in text.splitlines(keepends=True)
                     if not line.startswith((b"command ", b"arguments_digest "))]
            self.assertEqual(hashlib.sha256(b"".join(lines)).hexdigest()[:16], digest, name)

    def test_a_trace_of_version_2_has_its_sites(self):
        sites = gcsim.document("sites", FIXTURES / "trace-v2.bin", "--no-cache")["sites"]
        self.assertEqual((sites[0]["file"], sites[0]["line"]), ("fixture.ml", 9))
        self.assertEqual(sites[0]["held_by"][0]["line"], 2)

    def test_a_trace_of_version_3_has_its_processes(self):
        result = gcsim.replay(FIXTURES / "trace-v3.bin")
        self.assertEqual(result["watched"], {"fixture_forks": 3})
        self.assertAlmostEqual(result["counts"]["allocated_bytes"] / (3 * 24 * 500_000), 1,
                               delta=0.01)

    def test_measurements_keep_every_figure_and_serve_as_baselines(self):
        for name, (model, _) in RELEASED.items():
            stored = FIXTURES / f"measurement-{name}.json"
            point, = gcsim.document("compare", FIXTURES / f"trace-{name}.bin", stored, "--baseline",
                                    stored, "--profile", PROFILE)["points"]
            self.assertEqual(point["predicted"]["model"], model)
            self.assertNotIn("run gcsim calibrate", " ".join(point["predicted"]["warnings"]))
            before = gcsim.load(stored)
            del before["command"]  # only its safe words are shown
            self.assert_holds(point["measured"], before, name)

    def test_profile_keeps_every_price(self):
        trace = gcsim.synth("list", self.trace, "--allocate", "1MiB")
        shard = gcsim.document("sweep", trace, "--vary", "o=80", "--shard", "1/1", "--profile",
                               PROFILE)
        self.assert_holds(shard["sweep"]["request"]["profile"], gcsim.load(PROFILE))
