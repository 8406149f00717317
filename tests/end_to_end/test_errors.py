"""Bad files and wrong settings get one line that names the cause."""

from support import case, gcsim


class Errors(case.Case):
    def setUp(self):
        super().setUp()
        gcsim.synth("table", self.trace, "--allocate", "8MiB")

    def assert_unreadable(self, cause):
        for command in (["replay"], ["info"], ["export", "-o", self.scratch / "out.txt"]):
            with self.subTest(command=command[0]):
                self.assert_error(1, cause, *command, self.trace)

    def test_missing_file(self):
        self.trace.unlink()
        self.assert_unreadable("trace.bin.*No such file")

    def test_empty_file(self):
        self.trace.write_bytes(b"")
        self.assert_unreadable("empty|not a gcsim trace")

    def test_foreign_file(self):
        self.trace.write_text("These are words, and there are enough to fill a header.\n" * 9)
        self.assert_unreadable("not a gcsim trace")

    def test_truncated_file(self):
        whole = self.trace.read_bytes()
        for length in (20, len(whole) // 2, len(whole) - 1):
            with self.subTest(length=length):
                self.trace.write_bytes(whole[:length])
                self.assert_unreadable("truncated")

    def test_damaged_file(self):
        data = bytearray(self.trace.read_bytes())
        data[len(data) // 2] ^= 0x10
        self.trace.write_bytes(data)
        self.assert_unreadable("damaged")

    def test_malformed_text(self):
        text = self.scratch / "bad.txt"
        text.write_text("nonsense 1 2 3\n")
        self.assert_error(1, "bad.txt", "import", text, "-o", self.scratch / "out.bin")

    def test_wrong_settings(self):
        causes = {"colour=1": "colour", "s=lots": "lots", "a=7": r"\ba\b", "o=-5": "-5",
                  "s": r"\bs\b", "s=99999999999999999999999": "9999"}
        for setting, cause in causes.items():
            with self.subTest(setting=setting):
                self.assert_error(2, cause, "replay", self.trace, "--set", setting)

    def test_wrong_usage(self):
        self.assert_error(2, "--colour", "replay", self.trace, "--colour")
        self.assert_error(2, "cobol", "replay", self.trace, "--model", "cobol")
        self.assert_error(2, "spiral", "synth", "spiral", "-o", self.scratch / "out.bin")
