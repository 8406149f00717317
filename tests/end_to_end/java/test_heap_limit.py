"""A recorded JVM runs out of memory where a plain one does, and nowhere else."""

from support import case, gcsim, java


def limits(version, way, *flags):
    return java.on_jdk(version, java.program("Limits", way), "-Xmx64m", *flags)


class HeapLimit(case.Case):
    def test_a_leak_ends_in_the_error(self):
        for version in java.jdks():
            run = self.record(limits(version, "leak"))
            self.assertIn("java.lang.OutOfMemoryError: Java heap space", run.stderr)
            info = gcsim.info(self.trace)
            self.assertIn("ran out of memory at its own -Xmx", info["warnings"][0])
            self.assertLess(info["peak_live_bytes"], 70 << 20)

    def test_the_jvm_acts_on_the_error(self):
        self.assertEqual(self.record(limits(17, "leak", "-XX:+ExitOnOutOfMemoryError")).status, 3)

    def test_the_limit_holds_after_the_error_is_caught(self):
        for version in java.jdks():
            lines = self.record(limits(version, "recover")).stdout.splitlines()
            self.assertEqual([it == b"fits" for it in lines], [False, True, False, False, True])

    def test_only_the_thread_with_the_large_array_fails(self):
        run = self.record(limits(17, "bystander", "-XX:+UseSerialGC"))
        self.assertEqual(run.stdout, b"the other thread is done\n")

    def test_what_a_collection_would_free_does_not_count(self):
        for version in java.jdks():
            self.record(limits(version, "crowd", "-XX:+UseSerialGC", "-Xmn4m")).checked()
            self.assertTrue(gcsim.info(self.trace)["complete"])
