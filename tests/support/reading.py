"""The base class of the tests of other tools' files, and the ways that people save those."""

import re
import textwrap
from collections.abc import Callable
from pathlib import Path

from . import case, gcsim
from .gcsim import Json

MODIFY, PAGE_TABLE = "write barrier (caml_modify)", "page table (caml_page_table_lookup)"

SAVED: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "quoted": lambda text: textwrap.indent(text, "> > ", lambda line: True),
    "no last line feed": lambda text: text.rstrip("\n"),
    "tabs as spaces": lambda text: text.expandtabs(),
}
PASTED: dict[str, Callable[[str], str]] = {
    **SAVED,
    "quoted by name and bar": lambda text: textwrap.indent(text, "  Ann> | "),
    "program output": lambda text: (
        f"$ ./run --size 3\nLoading: 50% done\n[main] 12 items in 0.5 s\n{text}\nDone: 3 of 4\n"),
    "decimal commas": lambda text: re.sub(r"(?<![\w.])(\d+)\.(\d+)(?![\d.])", r"\1,\2", text),
}


class ReadCase(case.Case):
    def file(self, text: str | bytes) -> Path:
        path = self.scratch / "input.txt"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, text: str | bytes, *options: str) -> Json:
        return gcsim.document("read", self.file(text), *options)

    def imported(self, text: str) -> Json:
        gcsim.run("import", self.file(text), "-o", self.trace).checked()
        return gcsim.info(self.trace)

    def assert_figures(self, section: Json, **expected: float) -> None:
        for key, value in expected.items():
            self.assertAlmostEqual(section[key], value, msg=key)

    def assert_warns(self, reading: Json, cause: str) -> None:
        self.assertRegex("\n".join(reading["warnings"]), cause)

    def assert_refused(self, text: str | bytes, cause: str) -> None:
        self.assert_error(1, f"input.txt.*{cause}", "read", self.file(text))

    def assert_survives_pasting(self, text: str) -> None:
        expected = self.read(text)
        for name, change in PASTED.items():
            with self.subTest(name):
                if name == "decimal commas" and expected["format"] == "olly-json":
                    self.assert_refused(change(text), "decimal comma")
                else:
                    self.assertEqual(self.read(change(text)), expected)
