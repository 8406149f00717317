"""Applies advice to a workload as its user would."""

import dataclasses
import shlex
from pathlib import Path

from .gcsim import Json
from .workload import Workload


def pasted(workload: Workload, advice: Json) -> Workload:
    if "environment" in advice:
        name, _, value = shlex.split(advice["environment"])[0].partition("=")
        workload = workload.with_env(**{name: value})
    if "flags" in advice:
        words = list(workload.command)
        if Path(words[0]).name == "java":
            place = words.index("-cp")
        else:
            place = 1 + sum(word.startswith("-J") for word in words)
        words[place:place] = shlex.split(advice["flags"])
        workload = dataclasses.replace(workload, command=tuple(words))
    return workload
