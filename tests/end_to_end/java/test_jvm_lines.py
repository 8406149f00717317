"""An advised line starts the JVM with no complaint, at the setting that was predicted.

GCSIM_SEEDS=100:200 draws other and more cases.
"""

import json
import os
import random
import re

from support import case, gcsim, java, process

MIB = 1 << 20
SEEDS = range(*map(int, os.environ.get("GCSIM_SEEDS", "0:12").split(":")))

# Several of the values are one collector's default, and not another's.
FLAGS = {
    "Xms": ["16m", "64m", "256m"], "Xmn": ["8m", "48m", "200m"],
    "NewSize": ["8m", "100m"], "MaxNewSize": ["16m", "200m"], "MinHeapSize": ["8m", "60m"],
    "NewRatio": [1, 2], "SurvivorRatio": [2, 8, 32, 128], "MaxTenuringThreshold": [0, 1, 15],
    "TargetSurvivorRatio": [50, 90], "MinHeapFreeRatio": [0, 10, 40],
    "MaxHeapFreeRatio": [50, 70, 100], "GCTimeRatio": [4, 12, 99], "MaxGCPauseMillis": [20, 200],
    "ParallelGCThreads": [1, 4], "ConcGCThreads": [1, 3], "G1HeapRegionSize": ["2m", "8m"],
    "ActiveProcessorCount": [1, 4], "SoftMaxHeapSize": ["20m", "250m"],
    "MaxDirectMemorySize": ["10m", "2g"]}
COLLECTORS = ["", "Serial", "Parallel", "G1", "Z", "Shenandoah"]
GOALS = [(), ("--minimize", "memory"), ("--max-memory", "90MiB"),
         ("--minimize", "memory", "--max-gc-share", "20")]
AXES = ["Xmx=16m,24m,64m", "Xmn=0,4m,14m,64m", "Xms=8m,32m,128m", "NewSize=4m,64m",
        "MaxNewSize=6m,64m", "SurvivorRatio=1,64", "NewRatio=1,4", "MinHeapFreeRatio=5,80",
        "MaxHeapFreeRatio=20,90"]


def draw_flags(choices):
    collector = choices.choice(COLLECTORS)
    flags = [f"-XX:+Use{collector}GC"] if collector else []
    flags.append(choices.choice(["-Xmx256m", "-Xmx300m", "-Xmx1g", "-XX:MaxRAM=2g"]))
    for name in choices.sample([*FLAGS], choices.randint(1, 6)):
        value = choices.choice(FLAGS[name])
        flags.append(f"-{name}{value}" if name.startswith("Xm") else f"-XX:{name}={value}")
    return flags


def draw_question(choices, model):
    axes = choices.sample(AXES, 2) if choices.random() < 0.5 else []
    return ["--model", model, *choices.choice(GOALS), *(f"--vary={it}" for it in axes)]


def start(version, flags):
    """The JVM's flags, with those that it was given, and all else that it says."""
    run = process.run([java.jdks()[version], *flags, "-XX:+UnlockExperimentalVMOptions",
                       "-XX:+PrintFlagsFinal", "-version"])
    values, given, complaints = {}, set(), [f"status {run.status}"] if run.status else []
    for line in (run.stdout.decode() + run.stderr).splitlines():
        if found := re.fullmatch(r" *\w+ (\w+) += (\S*) .*\{(.*)\}", line):
            name, text, origin = found.groups()
            values[name] = int(text) if text.isdigit() else text == "true"
            given |= {name} if "command line" in origin else set()
        elif not re.match(r"\[Global flags]|openjdk version|OpenJDK .*\(build ", line):
            complaints.append(line)
    return values, given, complaints


def departures(result, real, given):
    """The predicted settings that the JVM does not have, beyond its rounding of sizes."""
    settings = dict(result["settings"])
    young = settings.pop("Xmn")
    settings.update(MaxHeapSize=settings.pop("Xmx"), InitialHeapSize=settings.pop("Xms"),
                    NewSize=settings["NewSize"] or young,
                    MaxNewSize=settings["MaxNewSize"] or young)
    if "MinHeapSize" in settings:
        settings["MinHeapSize"] = settings["MinHeapSize"] or settings["InitialHeapSize"]
    if settings["InitialHeapSize"] == settings["MaxHeapSize"] and settings["NewSize"]:
        del settings["MaxNewSize"]  # a heap that cannot grow has no use for it
    del settings["jdk"], settings["ActiveProcessorCount"]
    grain = max(2 * MIB, real["G1HeapRegionSize"] * real["UseG1GC"])
    # A zero leaves the value to the JVM.
    return {name: (value, real[name]) for name, value in settings.items()
            if (value or name in given and not name.endswith("NewSize"))
            and abs(value - real[name]) >= (grain if name.endswith("Size") else 1)}


class RandomFlags(case.Case):
    def check_line(self, version, flags, answer):
        line = answer["advice"]["flags"].split()
        for other in java.jdks():
            real, given, complaints = start(other, flags + line)
            if complaints and other != version and start(other, flags)[2]:
                continue  # the user's own flags are not for that version
            self.assertEqual(complaints, [], (other, line))
            self.assertEqual(departures(answer["best"], real, given), {}, (other, line))
            collector = answer["best"]["model"].removeprefix("hotspot-").title()
            self.assertTrue(real[f"Use{collector}GC"], line)
            if "MaxDirectMemorySize" in "".join(flags):
                self.assertNotIn("MaxDirectMemorySize", "".join(line))

    def test_every_line_starts_as_predicted(self):
        lines = 0
        for seed in SEEDS:
            choices = random.Random(seed)
            version = [*java.jdks()][seed % len(java.jdks())]
            while start(version, flags := draw_flags(choices))[2]:
                pass
            with self.subTest(seed=seed, version=version, flags=flags):
                program = java.on_jdk(version, java.program("Brief"), *flags)
                program.run(gcsim.recorder(self.trace)).run.checked()
                for model in ("hotspot-serial", "hotspot-parallel", "hotspot-g1"):
                    question = draw_question(choices, model)
                    run = gcsim.run("sweep", self.trace, "--no-cache", "--json", *question)
                    answer = json.loads(run.stdout or self.fail(run.stderr))
                    if "flags" in answer.get("advice", {}):
                        lines += 1
                        with self.subTest(question=question):
                            self.check_line(version, flags, answer)
        self.assertGreater(lines, len(SEEDS))


class KnownFlags(case.Case):
    def advised(self, program, *question):
        program.run(gcsim.recorder(self.trace)).run.checked()
        return gcsim.document("sweep", self.trace, "--no-cache", *question)["advice"]["flags"]

    def check_runs(self, name, flags, *question):
        program = java.program(name, flags=flags)
        line = self.advised(program, *question).split()
        pasted = java.program(name, flags=(*flags, *line))
        self.assertEqual(pasted.run().differences(program.run()), [], line)

    def test_direct_buffers_keep_their_limit_in_a_smaller_heap(self):
        self.check_runs("KeptBuffers", ("-Xmx512m",), "--minimize", "memory")

    def test_direct_buffers_keep_their_limit_beside_a_survivor_space(self):
        self.check_runs("KeptBuffers", ("-XX:+UseG1GC", "-Xmx204m"), "--model", "hotspot-serial",
                        "--vary", "Xmn=96m,128m")

    def test_a_soft_limit_comes_down_with_the_heap(self):
        self.check_runs("EarlyGc", ("-XX:SoftMaxHeapSize=400m", "-Xmx512m"), "--vary", "Xmx=320m",
                        "--model", "hotspot-serial")

    def test_no_young_size_is_set_beside_a_ratio_under_g1(self):
        for flags in ((), ("-XX:NewRatio=2",), ("-XX:NewRatio=3",)):
            self.record(java.program("Brief", flags=("-XX:+UseSerialGC", *flags))).checked()
            run = gcsim.run("sweep", self.trace, "--no-cache", "--model", "hotspot-g1",
                            "--vary", "Xmn=16m,32m", "--json")
            self.assertEqual("advice" in json.loads(run.stdout), not flags)

    def test_a_flag_at_one_collector_s_default_holds_under_another(self):
        for flags, ratio in (((), 12), (("-XX:GCTimeRatio=99",), 99)):
            self.record(java.program("Brief", flags=("-XX:+UseParallelGC", *flags))).checked()
            result = gcsim.document("replay", self.trace, "--no-cache", "--model", "hotspot-g1")
            self.assertEqual(result["settings"]["GCTimeRatio"], ratio)

    def test_a_heap_too_large_for_compressed_references(self):
        self.record(java.program("Brief", flags=("-Xmx100g",))).checked()
        for model in ("hotspot-serial", "hotspot-parallel", "hotspot-g1"):
            result = gcsim.document("replay", self.trace, "--no-cache", "--model", model)
            self.assertEqual(result["settings"]["Xmx"], 100 << 30)
        self.record(java.program("Brief", flags=("-Xmx1100g",))).checked()
        self.assert_error(1, "Xmx=1100G.*at most 1024G", "replay", self.trace)
