"""Where the sources, the build and the executable under test are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests" / "programs"
FIXTURES = ROOT / "tests" / "fixtures"
BUILD = Path(os.environ.get("GCSIM_BUILD", ROOT / "build")).resolve()
GCSIM = Path(os.environ.get("GCSIM", BUILD / "bin" / "gcsim")).resolve()
