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


def replay(trace: Path, setting: str = "", cache: bool = False) -> Json:
    options = (["--set", setting] if setting else []) + ([] if cache else ["--no-cache"])
    return _document("replay", trace, *options)


def info(trace: Path) -> Json:
    return _document("info", trace)


def synth(pattern: str, trace: Path, *options: str) -> Path:
    run("synth", pattern, "-o", trace, *options).checked()
    return trace


def _document(*arguments: str | Path) -> Json:
    document: Json = json.loads(run(*arguments, "--json").checked().stdout)
    return document
