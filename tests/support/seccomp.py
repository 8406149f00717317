"""Runs its arguments under a filter that kills on calls which hardened services forbid."""

import ctypes
import os
import struct
import sys

# On x86-64. None is in systemd's @system-service.
FORBIDDEN = {"mincore": 27, "ptrace": 101, "perf_event_open": 298, "bpf": 321, "userfaultfd": 323}

LOAD_NUMBER, JUMP_IF_EQUAL, RETURN = 0x20, 0x15, 0x06
KILL_PROCESS, ALLOW = 0x8000_0000, 0x7FFF_0000
SET_NO_NEW_PRIVILEGES, SET_SECCOMP, FILTER = 38, 22, 2


def install() -> None:
    steps = [(LOAD_NUMBER, 0, 0, 0)]
    for number in FORBIDDEN.values():
        steps += [(JUMP_IF_EQUAL, 0, 1, number), (RETURN, 0, 0, KILL_PROCESS)]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *it) for it in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    prctl = ctypes.CDLL(None).prctl
    if prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0) != 0 or prctl(SET_SECCOMP, FILTER, program) != 0:
        sys.exit("the filter could not be installed")


if __name__ == "__main__":
    install()
    os.execvp(sys.argv[1], sys.argv[1:])
