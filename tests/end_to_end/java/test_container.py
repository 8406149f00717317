"""A goal about a JVM's memory is answered with a container's limit, and a line that holds there."""

import re

from support import case, gcsim, java

MIB = 1 << 20


class Container(case.Case):
    def swept(self, flags, *goal):
        self.record(java.program("Batches", flags=flags)).checked()
        return gcsim.document("sweep", self.trace, "--no-cache", *goal)

    def test_the_limit_holds_the_whole_heap_and_is_the_sum_of_its_parts(self):
        for goal in (("--minimize", "memory"), ("--max-memory", "200MiB")):
            answer = self.swept((), *goal)
            advice = answer["advice"]
            self.assertRegex(advice["flags"], r"-XX:\+Use\w+GC.* -Xmx\d+M -Xms\d+M")
            parts = advice["container"]
            self.assertEqual(parts["heap_bytes"], answer["best"]["settings"]["Xmx"])
            self.assertAlmostEqual(sum(parts[it] for it in parts if it.endswith("_bytes")),
                                   advice["container_bytes"], delta=4)
            self.assertEqual(parts["kubernetes"], f"{advice['container_bytes'] // MIB}Mi")
            self.assertLessEqual(advice["container_bytes"], 200 * MIB)
            self.assertGreater(parts["live_growth"], 0)

    def test_settings_that_are_kept_are_spelled_out(self):
        smallest = self.swept((), "--minimize", "memory")["advice"]["flags"].split()
        advice = self.swept(smallest, "--minimize", "memory")["advice"]
        self.assertTrue(advice["keep_current"])
        self.assertLessEqual({it for it in smallest if it.startswith(("-Xmx", "-Xms", "-XX:+"))},
                             set(advice["flags"].split()))

    def test_a_limit_that_is_too_tight_names_one_that_would_do(self):
        smallest = self.swept((), "--minimize", "memory")["advice"]["container_bytes"]
        run = gcsim.run("sweep", self.trace, "--no-cache", "--max-memory", "50MiB")
        needed, = re.findall(r"container for it would need ([\d.]+) MiB", run.stdout.decode())
        self.assertEqual(run.status, 3)
        self.assertAlmostEqual(float(needed), smallest / MIB, delta=3)
        gcsim.document("sweep", self.trace, "--no-cache", "--max-memory", f"{needed}MiB")

    def test_a_goal_about_time_has_no_container(self):
        self.assertNotIn("container_bytes", self.swept(())["advice"])

    def test_a_line_is_tried_with_the_limit_as_its_memory(self):
        log = self.scratch / "flags.log"
        command = java.program("Batches", flags=("-XX:+PrintCommandLineFlags",)).command
        run = gcsim.run("tune", "--minimize", "memory", "--", "sh", "-c", f'exec "$@" >>{log}',
                        "sh", *command).checked()
        limit, = re.findall(r"resources.limits.memory: (\d+)Mi", run.stdout.decode())
        seen = [int(it) / MIB for it in re.findall(r"-XX:MaxRAM=(\d+)", log.read_text())]
        self.assertTrue(any(0.5 < it / int(limit) < 2 for it in seen), (seen, limit))
