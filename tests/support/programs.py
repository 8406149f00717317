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
    "long_collection": ("unix.cmxa",),
    "print_environment": ("unix.cmxa",),
    "self_kill": ("unix.cmxa",),
    "server": ("unix.cmxa",),
    "shared_memory": ("unix.cmxa",),
    "signals": ("unix.cmxa",),
    "system_threads": ("-I", "+threads", "unix.cmxa", "threads.cmxa"),
    "timed_collections": ("unix.cmxa",),
}


def source(name: str) -> Path:
    return next(paths.PROGRAMS.glob(f"*/{name}.ml"))


@dataclass(frozen=True)
class Toolchain:
    runtime: str  # as `gcsim info` names it
    env: dict[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()

    @property
    def is_ocaml5(self) -> bool:
        return self.runtime.startswith("ocaml-5")

    def compile(self, name: str, *flags: str, compiler: str = "ocamlopt.opt") -> Path:
        path = source(name)
        command = [compiler, *self.flags, *flags, path.name, "-o", name]

        def fill(target: Path) -> None:
            shutil.copy(path, target)
            process.run(command, target, self.env).checked()

        key = cache.digest(path, *command, *self.env.values())
        return cache.directory(f"{self.runtime}/{name}-{key}", fill) / name

    def program(self, name: str, *arguments: str, flags: tuple[str, ...] = ()) -> Workload:
        executable = self.compile(name, *flags, *_LINK_FLAGS.get(name, ()))
        return Workload(name, (str(executable), *arguments), env=self.env)


def system() -> Toolchain:
    version = process.run(["ocamlopt.opt", "-version"]).checked().stdout.decode()
    return Toolchain("ocaml-" + ".".join(version.split(".")[:2]))


def conda(version: str) -> Toolchain | None:
    """What scripts/setup-ocaml installed, if it could."""
    prefix = (paths.BUILD / f"ocaml-{version}").resolve()
    if not (prefix / "bin" / "ocamlopt.opt").exists():
        return None
    # Its OCaml 5 links without exporting the runtime's symbols.
    flags = ("-ccopt", "-Wl,-E", "-I", "+unix", "-I", "+dynlink", "-alert", "-all")
    return Toolchain(f"ocaml-{version}", {
        "OCAML_PREFIX": str(prefix),
        "OCAMLLIB": str(prefix / "lib" / "ocaml"),
        "PATH": f"{prefix / 'bin'}:{os.defpath}",
    }, flags if version >= "5" else ())


def ocaml5() -> Toolchain:
    toolchain = conda("5.3")
    if toolchain is None:
        raise process.Failure("OCaml 5.3 is missing: run scripts/setup-ocaml")
    return toolchain
