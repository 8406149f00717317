"""The base class of the end-to-end tests."""

import tempfile
import unittest
from pathlib import Path

from . import gcsim, process
from .accuracy import KnownMiss, Pair
from .workload import Outcome, Workload

_plain_runs: dict[tuple[str, str, bytes], Outcome] = {}


def _plain_run(workload: Workload, stdin: bytes) -> Outcome:
    key = repr(workload), workload.version(), stdin
    if key not in _plain_runs:
        _plain_runs[key] = workload.run(stdin=stdin)
    return _plain_runs[key]


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gcsim-")))
        self.trace = self.scratch / "trace.bin"

    def record(self, workload: Workload, *options: str, stdin: bytes = b"") -> process.Run:
        """Records into `self.trace`, and checks that the program behaved as in a plain run."""
        plain = _plain_run(workload, stdin)
        recorded = workload.run(gcsim.recorder(self.trace, *options), stdin=stdin)
        self.assertEqual(recorded.differences(plain), [], recorded.run.stderr)
        return recorded.run

    def assert_error(self, status: int, cause: str, *arguments: str | Path) -> None:
        """Checks that gcsim fails with one line that matches `cause`, and prints nothing else."""
        run = gcsim.run(*arguments)
        self.assertEqual((run.status, run.stdout), (status, b""), run.stderr)
        self.assertEqual(len(run.stderr.splitlines()), 1, run.stderr)
        self.assertRegex(run.stderr, cause)

    def assert_known_miss(self, pair: Pair, miss: KnownMiss) -> None:
        if change := miss.change(pair):
            self.fail(change)

    def traces(self) -> list[str]:
        return sorted(path.name for path in self.scratch.glob("trace*"))
