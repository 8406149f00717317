"""The base class of the end-to-end tests."""

import tempfile
import unittest
from pathlib import Path

from . import gcsim, process
from .workload import Workload


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gcsim-")))
        self.trace = self.scratch / "trace.bin"

    def record(self, workload: Workload, *options: str, stdin: bytes = b"") -> process.Run:
        """Records into `self.trace`, and checks that the program behaved as in a plain run."""
        plain = workload.run(stdin=stdin)
        recorded = workload.run(gcsim.recorder(self.trace, *options), stdin=stdin)
        self.assertEqual(recorded.differences(plain), [], recorded.run.stderr)
        return recorded.run

    def traces(self) -> list[str]:
        return sorted(path.name for path in self.scratch.glob("trace*"))
