"""The flags that JVMs are really given.

Each set of flags is tried on one JDK. GCSIM_EVERY_JDK=1 tries it on all.
"""

import os
import re
from fnmatch import fnmatchcase

from support import case, gcsim, java, paths, process

GC_WORDS = re.compile(
    "GC|G1|Heap|New(?!Code)|Young|Old(?!Percentage)|Survivor|Tenur|Pretenure|[TP]LAB|RAM|"
    "Metaspace|Adaptive|Scavenge|MarkS|Promot|Compaction|NUMA|LargePage|HugePage|Dedup|SoftRef|"
    "RefProc|RefDisc|Card|PreTouch|Unloading|^Z[A-Z]|Shenandoah|Epsilon|PausePadding|FootPrint")
FLAG_SETS = {name: flags.split() for name, flags in (
    line.split("\t") for line in (paths.FIXTURES / "flag-sets.tsv").read_text().splitlines())}


def flags_of(launcher):
    listed = process.run([launcher, "-XX:+UnlockDiagnosticVMOptions",
                          "-XX:+UnlockExperimentalVMOptions", "-XX:+PrintFlagsFinal", "-version"])
    rows = re.findall(r"^ *\w+ (\w+) += .*?\{(.*?)\}", listed.checked().stdout.decode(), re.M)
    return [name for name, kind in rows if not re.match("C1|C2|JVMCI|ARCH", kind)]


class Classes(case.Case):
    def test_every_gc_flag_has_a_class(self):
        patterns = []
        for model in gcsim.document("models")["models"]:
            if model["name"].startswith("hotspot"):
                patterns += [it["name"] for it in model["settings"]]
                patterns += [it for group in model["other_flags"].values() for it in group]
        for version, launcher in java.jdks().items():
            flags = [it for it in flags_of(launcher) if GC_WORDS.search(it)]
            self.assertGreater(len(flags), 200)
            self.assertEqual([flag for flag in flags
                              if not any(fnmatchcase(flag, it) for it in patterns)], [], version)

    def replayed(self, *flags, model="hotspot-g1"):
        self.record(java.program("Brief", flags=("-XX:+UseG1GC", "-Xmx256m", *flags))).checked()
        return gcsim.document("replay", self.trace, "--no-cache", "--model", model)

    def test_a_flag_that_is_not_modelled_is_named_and_widens_the_ranges(self):
        def width(result):
            return result["time"]["total_seconds_high"] / result["time"]["total_seconds"]

        usual, periodic = self.replayed(), self.replayed("-XX:G1PeriodicGCInterval=60000")
        self.assertRegex("".join(periodic["warnings"]), "does not model G1PeriodicGCInterval")
        self.assertGreater(width(periodic), 1.05 * width(usual))

    def test_flags_without_effect_are_not_named(self):
        for result in (self.replayed("-XX:+UseTLAB", "-XX:+HeapDumpOnOutOfMemoryError"),
                       self.replayed("-XX:G1PeriodicGCInterval=60000", model="hotspot-serial")):
            self.assertNotIn("unmodelled_flags", result["warning_codes"])


class Deployed(case.Case):
    def check_answers(self, program):
        program.run(gcsim.tuner(self.scratch / "tune.json", "--trace", str(self.trace),
                                "--runs", "5")).run.checked()
        self.assertIn("advice", gcsim.load(self.scratch / "tune.json"))
        self.assertGreater(gcsim.replay(self.trace)["counts"]["allocated_bytes"], 40e6)
        self.assertIn("Brief", str(gcsim.document("sites", self.trace)["sites"][:3]))
        program.run(gcsim.recorder(self.scratch / "again.bin")).run.checked()
        gcsim.run("diff", self.trace, self.scratch / "again.bin").checked()

    def test_each_set_gets_answers(self):
        versions = [*java.jdks()]
        for i, (name, flags) in enumerate(FLAG_SETS.items()):
            for version in (versions if os.environ.get("GCSIM_EVERY_JDK")
                            else [versions[i % len(versions)]]):
                with self.subTest(name, jdk=version):
                    self.check_answers(java.on_jdk(version, java.program("Brief"), *flags))
