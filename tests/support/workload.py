"""A command with its input files, which can be run again and again from a clean start."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import cache, process


@dataclass(frozen=True)
class Outcome:
    run: process.Run
    files: dict[str, bytes]

    def differences(self, other: "Outcome") -> list[str]:
        """The names of the visible results that are not the same in both."""
        mine, theirs = self._visible(), other._visible()
        return sorted(name for name in mine | theirs if mine.get(name) != theirs.get(name))

    def _visible(self) -> dict[str, bytes | int]:
        return {"status": self.run.status, "stdout": self.run.stdout, **self.files}


@dataclass(frozen=True)
class Workload:
    name: str
    command: tuple[str, ...]
    inputs: tuple[Path, ...] = ()
    outputs: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    usual_status: int = 0  # which is reported as 0
    overrules_settings: bool = False  # so that only gcsim can change them

    def run(self, prefix: process.Command = (), env: Mapping[str, str] | None = None,
            stdin: bytes = b"") -> Outcome:
        """Runs in a directory of its own, so that runs can go side by side."""
        with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
            for source in self.inputs:
                shutil.copy(source, scratch)
            # Keeps the directory's random name out of what OCaml's compilers write.
            stable = {"BUILD_PATH_PREFIX_MAP": f"/workload={scratch}"}
            run = process.run([*prefix, *self.command], Path(scratch),
                              {**stable, **self.env, **(env or {})}, stdin)
            if run.status == self.usual_status:
                run = replace(run, status=0)
            files = {name: Path(scratch, name).read_bytes()
                     for name in self.outputs if run.status == 0}
        return Outcome(run, files)

    def with_env(self, **more: str) -> "Workload":
        return replace(self, env={**self.env, **more})

    def version(self) -> str:
        """Changes whenever the executable, its arguments or its inputs do."""
        copied = {f"./{it.name}": str(it) for it in self.inputs}
        executable = shutil.which(copied.get(self.command[0], self.command[0]))
        if executable is None:
            raise process.Failure(f"{self.command[0]} is missing: run scripts/setup validation")
        return cache.digest(Path(executable), *self.command, *self.inputs)
