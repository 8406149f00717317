#!/usr/bin/env python3
"""Runs a sharded sweep as a job array on a one-node Slurm of its own, on loopback.

Exits with 3 if the merged answer differs from that of the whole sweep. Slurm's node daemon needs
root. Configuration, keys and state all live in a temporary directory.
"""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import gcsim, paths, process, workloads

SHARDS = 4
GRID = ("--vary", "s=32k..8M:9", "--vary", "o=40..300:5")

CONFIGURATION = """\
ClusterName=gcsim
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
"""


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                 for _ in range(count)]
    return ports


def wait_until(what: str, ready: Callable[[], bool], folder: Path) -> None:
    deadline = time.monotonic() + 60
    while not ready():
        if time.monotonic() > deadline:
            logs = "".join(log.read_text() for log in folder.glob("*.log"))
            raise process.Failure(f"{what} did not come up\n{logs}")
        time.sleep(0.2)


@contextlib.contextmanager
def daemon(folder: Path, *command: str) -> Iterator[None]:
    with (open(folder / f"{command[0]}.log", "w") as log,
          subprocess.Popen(command, stdout=log, stderr=log) as child):
        try:
            yield
        finally:
            child.terminate()


@contextlib.contextmanager
def cluster(folder: Path) -> Iterator[None]:
    key = folder / "munge.key"
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    (folder / "slurm.conf").write_text(CONFIGURATION.format(
        host=socket.gethostname().partition(".")[0], ports=free_ports(2), user=getpass.getuser(),
        folder=folder))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    with daemon(folder, "munged", "--foreground", "--force", f"--key-file={key}",
                f"--socket={folder}/munge.socket", f"--pid-file={folder}/munged.pid",
                f"--seed-file={folder}/munge.seed"):
        wait_until("munge", (folder / "munge.socket").exists, folder)
        with daemon(folder, "slurmctld", "-D"), daemon(folder, "slurmd", "-D", "-N", "node"):
            wait_until("the node", lambda: b"idle" in process.run(["sinfo"]).stdout, folder)
            yield


def main() -> bool:
    if shutil.which("slurmd") is None:
        raise process.Failure("Slurm is missing: run scripts/setup slurm")
    with tempfile.TemporaryDirectory(prefix="gcsim-") as scratch:
        folder = Path(scratch)
        trace = folder / "trace.bin"
        workloads.ocamlopt().run(gcsim.recorder(trace)).run.checked()
        job = folder / "job.sh"
        job.write_text('#!/bin/sh\nexec "$@"\n')
        with cluster(folder):
            process.run(["sbatch", "--wait", f"--array=0-{SHARDS - 1}", job, paths.GCSIM, "sweep",
                         trace, *GRID], folder).checked()
        shards = sorted(folder.glob("sweep-*.json"))
        same = gcsim.document("merge", *shards) == gcsim.document("sweep", trace, *GRID, "--fresh")
    print(f"The job array wrote {len(shards)} shards. Merged, they "
          f"{'equal' if same else 'DIFFER from'} the whole sweep.")
    return same and len(shards) == SHARDS


if __name__ == "__main__":
    process.run_script(main)
