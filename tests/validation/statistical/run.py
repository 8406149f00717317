#!/usr/bin/env python3
"""Runs the checks that need a quiet machine. Exits with 3 if one fails."""

import argparse
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from support import process


def main() -> bool:
    modules = sorted(it.stem for it in Path(__file__).parent.glob("test_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=modules, metavar="NAME",
                        help="a module, class or test, such as test_advice.Tuning (default: all)")
    tests = unittest.defaultTestLoader.loadTestsFromNames(
        [f"validation.statistical.{it}" for it in parser.parse_args().names])
    return unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful()


if __name__ == "__main__":
    process.run_script(main)
