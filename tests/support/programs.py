"""Compiling the OCaml programs in tests/programs."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from . import cache, paths, process
from .workload import Workload

# What a program needs beyond the standard library.
_LINK_FLAGS = {
    "closes_by_finaliser": ("unix.cmxa",),
    "compiler": ("-I", "+compiler-libs", "ocamlcommon.cmxa", "ocamloptcomp.cmxa"),
    "dynamic_link": ("-linkall", "dynlink.cmxa"),
    "ends_badly": ("unix.cmxa",),
    "fork_shapes": ("unix.cmxa",),
    "fork_workers": ("unix.cmxa",),
    "forks": ("unix.cmxa",),
    "hoard": ("unix.cmxa",),
    "long_collection": ("unix.cmxa",),
    "print_environment": ("unix.cmxa",),
    "self_kill": ("unix.cmxa",),
    "server": ("unix.cmxa",),
    "shared_memory": ("unix.cmxa",),
    "signals": ("unix.cmxa",),
    "socket_server": ("unix.cmxa",),
    "spawns": ("unix.cmxa",),
    "system_threads": ("-I", "+threads", "unix.cmxa", "threads.cmxa"),
    "timed_collections": ("unix.cmxa",),
}
_PACKAGES = {"shop": "cohttp-lwt-unix", "word_counts": "domainslib"}
TESTING = (paths.BUILD / "debian-testing").resolve()


def source(name: str) -> Path:
    return next(paths.PROGRAMS.glob(f"*/{name}.ml"))


@dataclass(frozen=True)
class Toolchain:
    runtime: str  # as `gcsim info` names it
    env: dict[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    compiler: tuple[str, ...] = ("ocamlopt.opt",)

    @property
    def is_ocaml5(self) -> bool:
        return self.runtime.startswith("ocaml-5")

    def compile(self, name: str, *flags: str, compiler: str | None = None) -> Path:
        path = source(name)
        command = [*([compiler] if compiler else self.compiler), *self.flags, *flags,
                   path.name, "-o", name]

        def fill(target: Path) -> None:
            shutil.copy(path, target)
            process.run(command, target, self.env).checked()

        key = cache.digest(path, *command, *self.env.values())
        return cache.directory(f"{self.runtime}/{name}-{key}", fill) / name

    def _package(self, name: str) -> tuple[str, ...]:
        query = ["ocamlfind", "query", "-r", "-predicates", "native,mt,mt_posix", "-format",
                 "-I %d %+A", "threads.posix", name]
        path = {"OCAMLPATH": self.env["OCAMLLIB"]} if "OCAMLLIB" in self.env else {}
        return tuple(process.run(query, env={**self.env, **path}).checked().stdout.decode().split())

    def program(self, name: str, *arguments: str, flags: tuple[str, ...] = ()) -> Workload:
        needs = self._package(_PACKAGES[name]) if name in _PACKAGES else _LINK_FLAGS.get(name, ())
        executable = self.compile(name, *flags, *needs)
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


def through_linker(root: Path) -> tuple[str, ...]:
    """Runs a program of another Debian system, with no need of chroot."""
    libraries = root / "usr/lib/x86_64-linux-gnu"
    return (str(libraries / "ld-linux-x86-64.so.2"), "--library-path", str(libraries))


def debian(version: str) -> Toolchain | None:
    """5.4 or 5.5, if scripts/setup-debian-testing could install it."""
    prefix = TESTING if version == "5.4" else (paths.BUILD / f"ocaml-{version}").resolve()
    library = next(prefix.glob(f"usr/lib/*/ocaml/{version}.*/stdlib.cmxa"), None)
    if library is None:
        return None
    linker, _, libraries = through_linker(TESTING)
    link = f"--sysroot={TESTING} -B{libraries} -Wl,--dynamic-linker={linker},-rpath,{libraries}"
    return Toolchain(f"ocaml-{version}", {"OCAMLLIB": str(library.parent)},
                     ("-ccopt", link, "-I", "+unix", "-I", "+dynlink", "-alert", "-all"),
                     (*through_linker(TESTING), str(prefix / "usr/bin/ocamlopt.opt")))


def ocaml5() -> Toolchain:
    toolchain = conda("5.3")
    if toolchain is None:
        raise process.Failure("OCaml 5.3 is missing: run scripts/setup-ocaml")
    return toolchain


def later(version: str) -> Toolchain:
    toolchain = debian(version)
    if toolchain is None:
        raise process.Failure(f"OCaml {version} is missing: run scripts/setup-debian-testing")
    return toolchain
