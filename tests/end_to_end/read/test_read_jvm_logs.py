"""`gcsim read` on JVM logs that are split, nested, wrapped or damaged."""

import json
import random
import re

from support import gcsim, paths, synthetic
from support.reading import ReadCase

LOGS = {path.stem: path.read_text() for path in (paths.FIXTURES / "logs").glob("*.log")}
TIME = "2025-01-01T00:00:01.123456789Z"


def parts(rng, line):
    cuts = sorted(rng.sample(range(1, len(line)), min(rng.randrange(3), len(line) - 1)))
    return [line[start:end] for start, end in zip([0, *cuts], [*cuts, len(line)])]


def docker(rng, line):
    def record(text, stream):
        return json.dumps({"log": text, "stream": stream, "time": TIME}).replace(">", r"\u003e")
    return f"\n{record('ready' + chr(10), 'stderr')}\n".join(
        record(part, "stdout") for part in parts(rng, line + "\n"))


def cri(rng, line):
    *first, last = parts(rng, line)
    return "".join(f"{TIME} stdout P {part}\n{TIME} stderr F ready\n"
                   for part in first) + f"{TIME} stdout F {last}"


def prefix(text):
    return lambda rng, line: text + line


WRAPPINGS = {
    "Docker": docker,
    "CRI": cri,
    "Compose": prefix("web-1  | "),
    "Compose with colour and time": prefix(f"\x1b[36mweb_1  |\x1b[0m {TIME} "),
    "kubectl": prefix(f"[pod/web-5d/app] {TIME} "),
    "journalctl": prefix("Jan 01 00:00:01 host java[7]: "),
    "journalctl, ISO": prefix("2025-01-01T00:00:01+0000 host java[7]: "),
    "journalctl, monotonic": prefix("[   12.345678] host java[7]: "),
    "journalctl, JSON": lambda rng, line: json.dumps({"_PID": "7", "MESSAGE": line}),
    "syslog": prefix("Jan  1 00:00:01 host app: "),
    "shipper": lambda rng, line: json.dumps({"log": line, "stream": "stdout", "kubernetes": {}}),
}

# What diagnostic flags and concurrent threads print in the middle of a pause of JDK 8.
INTERRUPTIONS = [
    "AdaptiveSizeStart: 1.010 collection: 1\nAdaptiveSizeStop: collection: 1\n",
    "\nDesired survivor size 1000 bytes, new threshold 6 (max 6)\n- age   1: 8 bytes, 8 total\n",
    "1.001: [SoftReference, 0 refs, 0.0000100 secs]1.001: [JNI Weak Reference, 0.0000100 secs]",
    "{Heap before GC invocations=1 (full 0):\n eden space 8K, 9% used [0x10, 0x20, 0x20)\n",
    "1.002: [CMS-concurrent-mark: 0.1/0.2 secs] [Times: user=0.10 sys=0.00, real=0.20 secs]\n",
    "1.002: [GC concurrent-mark-end, 0.3000000 secs]\n",
    "1.003: [Class Histogram (before full gc): \n 1: 9 72 [B\n 2: 1 8 [[Ljava.lang.Object;\n"
    "Total 10 80\n, 0.0010000 secs]",
    "Before GC:\nStatistics for BinaryTreeDictionary:\nTotal Free Space: 100\n",
    " (plab_sz = 9  desired_plab_sz = 9) ",
]

# Each ~ is a place where an interruption may come.
LEGACY_PAUSES = [
    "[GC~ [PSYoungGen: 9K->1K(10K)] 9K->3K(50K)~, {} secs]",
    "[GC (Allocation Failure) ~[ParNew~: 9K->1K(10K), 0.0010000 secs] 9K->3K(60K)~, {} secs]",
    "[GC (Allocation Failure) [DefNew~: 9K->9K(10K), 0.0010000 secs]~[Tenured~: 9K->5K(40K), "
    "0.0020000 secs]~ 18K->5K(70K), {} secs]",
    "[GC (CMS Final Remark) [YG occupancy: 5 K (10 K)]~[GC (CMS Final Remark) ~[ParNew~: "
    "5K->1K(10K), 0.0010000 secs] 9K->4K(50K), 0.0020000 secs]\n~[1 CMS-remark: 4K(40K)] 4K(50K), "
    "{} secs]",
    "[GC pause (G1 Evacuation Pause) (young)~, {} secs]",
    "[Full GC (System.gc()) ~ 9K->2K(80K)~, {} secs]",
]


def unified(*lines):
    return "".join(f"[{time:.3f}s][info][gc] {text}\n" for time, text in lines)


class KnownLogs(ReadCase):
    def test_collections_and_time(self):
        for name, young, full, seconds in (("legacy-adaptive", 1, 1, 0.030),
                                           ("cms-scavenge-before-remark", 1, 0, 0.100),
                                           ("native-image-old", 2, 1, 0.052),
                                           ("g1-marking-cycles", 3, 2, 0.040),
                                           ("docker-json", 2, 0, 0.012)):
            with self.subTest(name):
                reading = self.read(LOGS[name])
                self.assert_figures(reading["counts"], minor_collections=young,
                                    major_collections=full)
                self.assert_figures(reading["time"], gc_seconds=seconds)
                self.assertEqual(reading["warnings"], [])

    def test_g1s_marking_cycle_is_a_major_collection_on_jdk_8(self):
        reading = self.read("1.000: [GC remark, 0.1 secs]\n"
                            "2.000: [GC cleanup 9M->2M(64M), 0.2 secs]\n")
        self.assert_figures(reading["counts"], minor_collections=0, major_collections=1)

    def test_a_marking_cycle_that_was_cut_short_is_no_collection_on_jdk_8(self):
        reading = self.read("1.000: [Full GC (Allocation Failure)  31M->22M(32M), 0.1 secs]\n"
                            "2.000: [GC cleanup, 0.0000080 secs]\n"
                            "2.000: [GC concurrent-mark-abort]\n")
        self.assert_figures(reading["counts"], minor_collections=0, major_collections=1)
        self.assert_figures(reading["pauses"], count=2)

    def test_shenandoah_on_jdk_8(self):
        text = LOGS["shenandoah-jdk8"]
        announced = re.sub(r"(.*\[Pause \w+).*", r"\1, start]\n  Using 2 workers\n\g<0>", text)
        for reading in (self.read(text), self.read(announced)):
            self.assertEqual((reading["model"], reading["warnings"]), ("hotspot-shenandoah", []))
            self.assert_figures(reading["pauses"], count=3)
            self.assert_figures(reading["time"], gc_seconds=0.805)

    def test_each_form_of_native_image(self):
        for form in ("[{ms} msec: {kind} GC (CollectOnAllocation) 9K->2K, 0.1000000 secs]\n",
                     "[{s}s] GC({id}) {kind} GC (Collect on allocation) 9.00M->2.00M 100.000ms\n",
                     "[{s}s] GC({id}) Pause {kind} GC (Collect on allocation) 9M->2M 100.000ms\n"):
            with self.subTest(form):
                reading = self.read(form.format(ms=100, s=0.1, id=0, kind="Incremental")
                                    + form.format(ms=1000, s=1.0, id=1, kind="Full"))
                self.assertEqual(reading["model"], "graalvm-native-image")
                self.assert_figures(reading["time"], minor_seconds=0.1, major_seconds=0.1,
                                    paused_share=0.2)

    def test_a_nested_pause_counts_once_with_or_without_lines_at_the_start(self):
        for outer, inner, minor in (("Young (GCLocker)", "Full (GCLocker)", 0.07),
                                    ("Remark", "Young (CMS Final Remark)", 0.03)):
            starts = unified((1, f"GC(0) Pause {outer}"), (1.01, f"GC(1) Pause {inner}"))
            ends = unified((1.04, f"GC(1) Pause {inner} 9M->2M(64M) 30.000ms"),
                           (1.1, f"GC(0) Pause {outer} 9M->2M(64M) 100.000ms"))
            for text in (ends, starts + ends):
                self.assert_figures(self.read(text)["time"], gc_seconds=0.1, minor_seconds=minor)

    def test_cmss_marking_is_no_young_collection_even_without_details(self):
        reading = self.read("1.000: [GC 9K->2K(64K), 0.1 secs]\n2.000: [GC 5K(64K), 0.2 secs]\n")
        self.assert_figures(reading["time"], minor_seconds=0.1, major_seconds=0.2)

    def test_cmss_precleaning_may_end_within_a_pause_or_after_it(self):
        start = "1.000: [Preclean WeakReferences\n1.001: [GC 1.001: [ParNew: 8K->8K(9K), 0.01 secs]"
        old = ": 21K->20K(22K), 0.08 secs] 29K->20K(31K), 0.1 secs]\n"
        for rest, majors in ((f"1.011: [CMS, 0.02 secs]\n (concurrent mode failure){old}", 1),
                             (" 29K->29K(31K), 0.1 secs]\n, 0.2 secs]\n", 0)):
            reading = self.read(start + rest)
            self.assertFalse(reading["lower_bound"])
            self.assertEqual(reading["counts"]["major_collections"], majors)
            self.assert_figures(reading["time"], gc_seconds=0.1)

    def test_a_pause_that_two_outputs_logged_counts_once(self):
        self.assertEqual(self.read(re.sub(r".*\n", r"\g<0>\g<0>", synthetic.UNIFIED)),
                         self.read(synthetic.UNIFIED))

    def test_the_parts_of_zgcs_pauses_are_not_pauses(self):
        reading = self.read(unified((1, "GC(0) Pause Mark Try Complete (ZWorker#0) 1.000ms"),
                                    (1, "GC(0) Pause Mark End 2.000ms")))
        self.assert_figures(reading["time"], gc_seconds=0.002)
        self.assertFalse(reading["lower_bound"])


class OutsidePauses(ReadCase):
    def test_zgcs_stalls(self):
        reading = self.read(LOGS["zgc-stalls"])
        self.assert_figures(reading["time"], gc_seconds=8.70003, paused_share=0.00003 / 9.99)
        self.assert_figures(reading["details"], stalls=2, stalled_seconds=8.7,
                            held_up_share=8.70003 / 9.99)

    def test_overlapping_stalls_count_once(self):
        rng = random.Random(11)
        for _ in range(10):
            stalls = sorted((rng.randrange(500, 3000), rng.randrange(1, 400)) for _ in range(20))
            reading = self.read(unified(*((end / 1e3, f"Allocation Stall (worker {i}) {ms}.000ms")
                                          for i, (end, ms) in enumerate(stalls))))
            waited = {tick for end, ms in stalls for tick in range(end - ms, end)}
            self.assert_figures(reading["time"], gc_seconds=len(waited) / 1e3)
            self.assert_warns(reading, "lower bound.*-Xlog:gc")

    def test_a_pause_during_a_stall_counts_once(self):
        reading = self.read(unified((1.5, "GC(0) Pause Mark Start 100.000ms"),
                                    (2, "Allocation Stall (main) 1000.000ms")))
        self.assert_figures(reading["time"], gc_seconds=1)

    def test_stalls_without_stamps_give_the_longest_threads(self):
        reading = self.read("GC(0) Pause Mark Start 0.000ms\n" + "".join(
            f"Allocation Stall ({thread}) 100.000ms\n" for thread in "aba"))
        self.assert_figures(reading["time"], gc_seconds=0.2)
        self.assertTrue(reading["lower_bound"])

    def test_shenandoahs_pacing(self):
        reading = self.read(unified(
            (1, "GC(0) Pause Init Mark 10.000ms"), (2, "Allocation pacing accrued:"),
            (2, "  300 of  1000 ms ( 30.0%): main"), (2, "  200 of  1000 ms ( 20.0%): worker"),
            (2, "  500 of  1000 ms ( 50.0%): <total>")))
        self.assert_figures(reading["time"], gc_seconds=0.3)
        self.assertTrue(reading["lower_bound"])


class SameFigures(ReadCase):
    def test_interrupting_pauses_changes_nothing(self):
        rng = random.Random(8)
        for _ in range(25):
            ms = [rng.randrange(5, 900) for _ in range(12)]
            log = "".join(f"{i}.000: {rng.choice(LEGACY_PAUSES).format(it / 1e3)}\n"
                          for i, it in enumerate(ms))
            plain = self.read(log.replace("~", ""))
            split = self.read(re.sub("~", lambda _: "".join(rng.sample(INTERRUPTIONS, 2)), log))
            self.assert_figures(plain["time"], gc_seconds=sum(ms) / 1e3)
            self.assertEqual({**split, "model": ""}, {**plain, "model": ""})  # collectors are mixed

    def test_wrapping_changes_nothing(self):
        rng = random.Random(9)
        logs = {**LOGS, "unified": synthetic.UNIFIED, "statistics": synthetic.STATISTICS}
        del logs["docker-json"]
        for log, text in sorted(logs.items()):
            expected = self.read(text)
            for name, wrap in WRAPPINGS.items():
                with self.subTest(log, wrapping=name):
                    lines = (wrap(rng, line) + "\n" for line in text.splitlines() if line)
                    self.assertEqual(self.read("".join(lines)), expected)

    def test_a_wrapped_log_may_be_pasted_too(self):
        text = LOGS["docker-json"]
        self.assert_survives_pasting(text)
        self.assertEqual(self.read(text.replace("\n", "\r")), self.read(text))

    def test_two_containers_have_no_share(self):
        reading = self.read("".join(
            f"web-{i}  | " + unified((i, f"GC(0) Pause Young (Normal) 9M->2M(64M) {i}.000ms"))
            for i in (1, 2)))
        self.assertNotIn("paused_share", reading["time"])
        self.assert_warns(reading, "several containers")


class Guard(ReadCase):
    def assert_incomplete(self, text, **details):
        reading = self.read(text)
        self.assertTrue(reading["lower_bound"])
        self.assertNotIn("verdict", reading)
        self.assert_figures(reading["details"], **details)
        self.assert_warns(reading, "lower bounds")

    def test_lines_that_are_not_understood_give_a_lower_bound(self):
        for log, line in ((synthetic.UNIFIED, "[3.0s] GC(3) Pause Unheard Of 5.000ms"),
                          (synthetic.UNIFIED, "[3.0s] GC(3) Pause Young (Normal) 9M->2M(64M) 5us"),
                          (synthetic.UNIFIED, "[3.0s] GC(3) Sweep All 9M->2M(64M) 5.000ms"),
                          (synthetic.UNIFIED, "[3.0s] GC(3) Pause Remark"),
                          (synthetic.UNIFIED, "Pause Remark 5.000ms"),
                          (synthetic.UNIFIED, "[3.0s] Allocation Stall (main) 5"),
                          (synthetic.UNIFIED, "[3.0s] 12 messages dropped due to async logging"),
                          (synthetic.LEGACY, "4.000: [Odd GC 9K->2K(64K), 0.1000000 secs]"),
                          (synthetic.LEGACY, "4.000: [GC (Allocation Failure) [PSYoungGen"),
                          (synthetic.LEGACY, "4.000: [Pause Init Mark, start]"),
                          (synthetic.LEGACY, ", 0.1000000 secs]")):
            with self.subTest(line):
                self.assert_incomplete(log + line, lines_not_understood=1)

    def test_skipped_ids_give_a_lower_bound(self):
        self.assert_incomplete(synthetic.UNIFIED.replace("GC(2)", "GC(5)"), missing_collections=3)

    def test_zgcs_cycles_show_that_stalls_are_missing(self):
        self.assert_incomplete(unified((1, "GC(0) Garbage Collection (Allocation Stall)"),
                                       (1, "GC(0) Pause Mark Start 0.010ms")))

    def test_the_share_stays_a_lower_bound(self):
        reading = self.read(synthetic.UNIFIED + "[100.000s] GC(3) Pause Unheard Of 5.000ms")
        self.assert_figures(reading["time"], paused_share=0.005)

    def test_a_programs_own_brackets_are_not_collections(self):
        self.assertEqual(self.read("[GC monitor] up\n[GCStats] 1->2 in 5 ms\n" + synthetic.LEGACY),
                         self.read(synthetic.LEGACY))

    def test_a_log_with_nothing_understood_is_refused(self):
        self.assert_refused(unified((0, "Using G1"), (1, "GC(0) Sweep All 9M->2M(64M) 5.000ms")),
                            "look like collections")

    def test_other_commands_take_neither_the_log_nor_its_json(self):
        gcsim.synth("queue", self.trace, "--allocate", "8MiB")
        log = self.file(synthetic.UNIFIED.replace("G1", "Serial") + "GC(3) Pause Full")
        saved = self.scratch / "run.json"
        saved.write_bytes(gcsim.run("read", log, "--json").checked().stdout)
        for path in (log, saved):
            self.assert_error(1, "lower bound", "compare", self.trace, path)
            self.assert_error(1, "lower bound", "replay", self.trace, "--baseline", path)
            self.assertEqual(gcsim.run("check", path).status, 3)
