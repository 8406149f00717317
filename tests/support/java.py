"""The Java programs in tests/programs/java, and sizeable workloads from Debian packages."""

import dataclasses
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from . import cache, paths, process
from .workload import Workload

Flags = tuple[str, ...]

_JVMS = Path("/usr/lib/jvm")
_JDK_SOURCES = _JVMS / "openjdk-17/src.zip"
_JARS = Path("/usr/share/java")
_LIBRARIES = {"Index": ("lucene-core-8*.jar",), "Orders": ("h2.jar",),
              "LedgerTest": ("junit4.jar", "hamcrest.jar"),
              "Shop": ("tomcat10-embed-core.jar", "tomcat10-annotations-api.jar")}


def _installed(folder: Path, pattern: str) -> Path:
    found = sorted(folder.glob(pattern))
    if not found:
        raise process.Failure(f"{folder / pattern} is missing: run scripts/setup validation")
    return found[-1]


def tool(name: str) -> str:
    """From OpenJDK 17, whichever JDK is first on the path."""
    return str(_installed(_JVMS, f"java-17-openjdk-*/bin/{name}"))


def jdks() -> dict[int, str]:
    """The launcher of each version that gcsim records, as far as scripts/setup-jdk found them."""
    later = {version: paths.BUILD / f"jdk-{version}/lib/jvm/bin/java" for version in (21, 25)}
    return {17: tool("java"), **{version: str(it) for version, it in later.items() if it.exists()}}


def on_jdk(version: int, workload: Workload, *flags: str) -> Workload:
    """The same program, started by that version, with more flags before its own."""
    name = Path(workload.command[0]).name
    launcher = Path(jdks()[version]).with_name(name)
    words = [it if name == "java" else f"-J{it}" for it in flags]
    return dataclasses.replace(workload, command=(str(launcher), *words, *workload.command[1:]))


def source(name: str) -> Path:
    return paths.PROGRAMS / "java" / f"{name}.java"


def jars(*patterns: str) -> str:
    return ":".join(str(_installed(_JARS, pattern)) for pattern in patterns)


def class_path(name: str) -> str:
    """Compiles a program, and says where it and its library are."""
    file = source(name)
    library = [jars(*_LIBRARIES[name])] if name in _LIBRARIES else []

    def fill(target: Path) -> None:
        process.run([tool("javac"), "-cp", ":".join([".", *library]), "-d", ".", file],
                    target).checked()

    return ":".join([str(cache.directory(f"java/{name}-{cache.digest(file)}", fill)), *library])


def program(name: str, *arguments: str, flags: Flags = ()) -> Workload:
    return Workload(name, (tool("java"), *flags, "-cp", class_path(name), name, *arguments))


def serial_counts(log: str) -> dict[str, int]:
    """What `measure` should report, from the log of -Xlog:gc=trace,gc+heap=debug."""
    collections: dict[str, str] = {}
    for number, line in re.findall(r"GC\((\d+)\)(.*\n)", log):
        collections[number] = collections.get(number, "") + line
    promoted = []
    for text in collections.values():
        if "Pause Young" in text and "attempt not safe" not in text:
            before, after = re.findall(r" the space .*?, (0x\w+),", text)
            promoted.append(int(after, 16) - int(before, 16))
    old_sizes = re.findall(r"tenured generation +total (\d+)K", log)
    return {"minor_collections": len(promoted),
            "major_collections": sum("Pause Full" in text for text in collections.values()),
            "promoted_bytes": sum(promoted),
            "peak_heap_bytes": max(map(int, old_sizes)) << 10}


def _jdk_sources() -> Path:
    return _installed(_JDK_SOURCES.parent, _JDK_SOURCES.name)


def module_sources(module: str) -> Path:
    """A module of the JDK, with the list of its files in `sources`."""
    with zipfile.ZipFile(_jdk_sources()) as archive:
        members = [it for it in archive.infolist() if it.filename.startswith(f"{module}/")
                   and it.filename.endswith(".java")]
        name = f"java/{module}-{cache.digest(*(str(it.CRC) for it in members))}"

        def fill(target: Path) -> None:
            archive.extractall(target, members)
            tree = target.with_name(Path(name).name)
            files = sorted(f'"{tree / it.filename}"\n' for it in members)
            (target / "sources").write_text("".join(files))

        return cache.directory(name, fill)


def javac(flags: Flags = ()) -> Workload:
    """The compiler, compiling itself. C2 would cost so short a run more time than it saves."""
    tree = module_sources("jdk.compiler")
    flags = ("-XX:TieredStopAtLevel=1", *flags)
    command = (tool("javac"), *(f"-J{flag}" for flag in flags), "-nowarn", "-proc:none",
               "-d", "classes", f"@{tree / 'sources'}")
    return Workload("javac", command, outputs=("classes/com/sun/tools/javac/comp/Attr.class",))


def javadoc() -> Workload:
    """It is only scored."""
    command = (tool("javadoc"), "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-quiet",
               "-Xdoclint:none", "--ignore-source-errors", "-d", "pages",
               f"@{module_sources('java.logging') / 'sources'}")
    return Workload("javadoc", command)


def luindex(flags: Flags = ()) -> Workload:
    files = r"java\.base/(?!sun/security/).*\.java"
    indexer = program("Index", str(_jdk_sources()), files, flags=flags)
    return Workload("luindex", indexer.command)


def h2(flags: Flags = ()) -> Workload:
    return Workload("h2", program("Orders", "40000", flags=flags).command)


def under_load(server: Workload) -> Workload:
    """A server that writes its port to a file, with a fixed number of requests from ab."""
    script = """rm -f port; "$@" & until [ -s port ]; do sleep 0.05; done
        ab -q -k -c 4 -n 30000 "http://127.0.0.1:$(cat port)/" | grep ^Failed
        ab -q -n 1 "http://127.0.0.1:$(cat port)/quit" >/dev/null; wait $!"""
    return dataclasses.replace(server, command=("sh", "-c", script, "sh", *server.command))


BY_NAME: dict[str, Callable[[Flags], Workload]] = {"javac": javac, "luindex": luindex, "h2": h2}
