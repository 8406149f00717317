#!/usr/bin/env python3
"""Runs the commands of the README and the walk-through as written. Exits with 3 if one fails.

The README's first two, scripts/demo and scripts/test, are left to scripts/check-fresh-debian.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import paths, process


def works(page: Path, folder: Path, scratch: str) -> bool:
    commands = [line for line in page.read_text().splitlines()
                if line.startswith("    ") and not line.startswith("    scripts/")]
    run = process.run(["bash", "-exc", "\n".join(commands)], folder,
                      {"PATH": f"{paths.GCSIM.parent}:{os.environ['PATH']}", "TMPDIR": scratch,
                       "GCSIM_PROFILE": f"{scratch}/profile.json"})
    print(f"{page.name}: {len(commands)} commands, status {run.status}")
    sys.stderr.write(run.stderr if run.status != 0 else "")
    return run.status == 0


def main() -> bool:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        return all([works(paths.ROOT / "README.md", paths.ROOT, scratch),
                    works(paths.ROOT / "docs" / "walkthrough.md", Path(scratch), scratch)])


if __name__ == "__main__":
    process.run_script(main)
