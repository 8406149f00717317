"""HTTP servers on loopback, and wrk to load them."""

import re
import shlex
import socket
from collections.abc import Callable
from pathlib import Path

from . import java, programs
from .workload import Workload

BY_NAME: dict[str, Callable[[int], Workload]] = {
    "cohttp": lambda port: programs.system().program("shop", str(port)),
    "tomcat": lambda port: java.program("Shop", str(port)),
}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wrk(port: int, seconds: int) -> list[str]:
    return ["wrk", "-t1", "-c8", f"-d{seconds}s", f"http://127.0.0.1:{port}/"]


def load(port: int, log: Path) -> str:
    """For --load. Each run's report goes to the log."""
    return f"{shlex.join(wrk(port, 600))} >>{shlex.quote(str(log))} 2>&1"


def requests(reports: str) -> list[int]:
    return [int(it) for it in re.findall(r"(\d+) requests in", reports)]


def failures(reports: str) -> list[str]:
    return re.findall(r"Socket errors.*|Non-2xx.*|unable to connect.*", reports)
