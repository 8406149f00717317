"""Directories under the build directory that are made once for each version of their inputs."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from . import paths


def digest(*parts: bytes | str | Path) -> str:
    """A short key for these values. A path stands for its file's contents."""
    state = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else part
        state.update(hashlib.sha256(data.encode() if isinstance(data, str) else data).digest())
    return state.hexdigest()[:12]


def directory(name: str, fill: Callable[[Path], None], fresh: bool = False) -> Path:
    """The directory `name`, filled on first use. Safe when tests run side by side."""
    target = paths.BUILD / "prepared" / name
    target.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{target}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if fresh:
            shutil.rmtree(target, ignore_errors=True)
        if not target.exists():
            partial = Path(f"{target}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(target)
    return target
