"""A project whose test Ant runs in a JVM of its own."""

from pathlib import Path

from . import java, process

RUNNER = "JUnitTestRunner"
LEAKING_LINE = next(number for number, line
                    in enumerate(java.source("LedgerTest").read_text().splitlines(), 1)
                    if "// the leak" in line)

_BUILD = """<project default="test">
  <target name="test">
    <junit fork="yes" haltonfailure="yes">
      <classpath path="{class_path}"/>
      <jvmarg line="-Xms256m -Xmx256m -XX:+UseSerialGC -Dleak=${{leak}}"/>
      <test name="LedgerTest"/>
    </junit>
  </target>
</project>
"""


def run(folder: Path, prefix: process.Command, leaks: bool = False) -> process.Run:
    (folder / "build.xml").write_text(_BUILD.format(class_path=java.class_path("LedgerTest")))
    home = Path(java.tool("java")).parents[1]
    return process.run([*prefix, "ant", "-q", f"-Dleak={str(leaks).lower()}"], folder,
                       {"JAVA_HOME": str(home)}).checked()
