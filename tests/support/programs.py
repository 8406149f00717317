"""Compiling the OCaml programs in tests/programs."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from . import cache, paths, process
from .workload import Workload

# What a program needs beyond the standard library.
_LINK_FLAGS = {
    "compiler": ("-I", "+compiler-libs", "ocamlcommon.cmxa", "ocamloptcomp.cmxa"),
    "dynamic_link": ("-linkall", "dynlink.cmxa"),
    "forks": ("unix.cmxa",),
    "print_environment": ("unix.cmxa",),
    "self_kill": ("unix.cmxa",),
    "system_threads": ("-I", "+threads", "unix.cmxa", "threads.cmxa"),
    "timed_collections": ("unix.cmxa",),
}


@dataclass(frozen=True)
class Toolchain:
    runtime: str  # as `gcsim info` names it
    env: dict[str, str] = field(default_factory=dict)

    def compile(self, name: str, *flags: str, compiler: str = "ocamlopt.opt") -> Path:
        source = paths.PROGRAMS / f"{name}.ml"
        command = [compiler, *flags, source.name, "-o", name]

        def fill(target: Path) -> None:
            shutil.copy(source, target)
            process.run(command, target, self.env).checked()

        key = cache.digest(source, *command, *self.env.values())
        return cache.directory(f"{self.runtime}/{name}-{key}", fill) / name

    def program(self, name: str, *arguments: str) -> Workload:
        executable = self.compile(name, *_LINK_FLAGS.get(name, ()))
        return Workload(name, (str(executable), *arguments), env=self.env)


def system() -> Toolchain:
    version = process.run(["ocamlopt.opt", "-version"]).checked().stdout.decode()
    return Toolchain("ocaml-" + ".".join(version.split(".")[:2]))


def ocaml_414() -> Toolchain | None:
    """The conda-forge installation that $GCSIM_OCAML_414 names, if it names one."""
    if not os.environ.get("GCSIM_OCAML_414"):
        return None
    prefix = Path(os.environ["GCSIM_OCAML_414"]).resolve()
    return Toolchain("ocaml-4.14", {
        "OCAML_PREFIX": str(prefix),
        "OCAMLLIB": str(prefix / "lib" / "ocaml"),
        "PATH": f"{prefix / 'bin'}:{os.defpath}",
    })
