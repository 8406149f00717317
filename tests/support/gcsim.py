"""The command line of the executable under test."""

import json
from pathlib import Path
from typing import Any

from . import paths, process

Json = dict[str, Any]


def run(*arguments: str | Path) -> process.Run:
    return process.run([paths.GCSIM, *arguments])


def recorder(trace: Path, *options: str) -> process.Command:
    """The words to put before a command in order to record it."""
    return [paths.GCSIM, "record", "-o", trace, *options, "--"]


def measurer(output: Path, *options: str) -> process.Command:
    """The words to put before a command in order to measure it."""
    return [paths.GCSIM, "measure", "-o", output, *options, "--"]


def tuner(output: Path, *options: str) -> process.Command:
    """The words to put before a command in order to tune it."""
    return [paths.GCSIM, "tune", "-o", output, *options, "--"]


def replay(trace: Path, setting: str = "", cache: bool = False) -> Json:
    options = (["--set", setting] if setting else []) + ([] if cache else ["--no-cache"])
    return document("replay", trace, *options)


def info(trace: Path) -> Json:
    return document("info", trace)


def synth(pattern: str, trace: Path, *options: str) -> Path:
    run("synth", pattern, "-o", trace, *options).checked()
    return trace


def load(path: Path) -> Json:
    parsed: Json = json.loads(path.read_text())
    return parsed


def document(*arguments: str | Path) -> Json:
    """What a command prints when given --json."""
    parsed: Json = json.loads(run(*arguments, "--json").checked().stdout)
    return parsed
