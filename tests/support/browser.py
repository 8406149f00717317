"""Loads a page in headless Chromium, which can resolve no host."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import process

# Reports what the page asked for and drew. An undrawn canvas is transparent all over.
_PROBE = """<script>
addEventListener("load", () => {
  const drawn = [...document.querySelectorAll("canvas")].filter((it) =>
    it.getContext("2d").getImageData(0, 0, it.width, it.height).data.some(Boolean));
  const requests = performance.getEntriesByType("resource");
  document.body.dataset.probe = `${drawn.length} ${requests.length}`;
});
</script>"""


@dataclass(frozen=True)
class View:
    markup: str  # after the scripts have run
    console: list[str]
    charts_drawn: int
    requests: int


def view(page: Path) -> View:
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        probed = Path(scratch, "page.html")
        probed.write_text(page.read_text() + _PROBE)
        run = process.run([
            "chromium", "--headless", "--disable-gpu", "--disable-dev-shm-usage",
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
            f"--user-data-dir={scratch}", "--enable-logging=stderr", "--dump-dom",
            probed.as_uri()]).checked()
    markup = run.stdout.decode()
    probe = re.search(r'data-probe="(\d+) (\d+)"', markup)
    if probe is None:
        raise process.Failure(f"{page} did not finish loading\n{run.stderr}")
    return View(markup, re.findall(r":CONSOLE.*", run.stderr), int(probe[1]), int(probe[2]))
