"""Runs a program and measures it, in the same way for percert and the peers.

The clock runs from posix_spawn to wait4. Output goes to files that are opened beforehand, and
the time limit is a wait on the child's descriptor, so nothing polls or reads meanwhile.
"""

import os
import select
import signal
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile

from bench import tools

Command = Sequence[str | Path]


@dataclass(frozen=True)
class CompletedRun:
    seconds: float
    timed_out: bool
    exit_code: int
    stdout: str
    stderr: str
    cpu_seconds: float


def run_process(command: Command, timeout_seconds: float) -> CompletedRun:
    arguments = [str(argument) for argument in command]
    environment = dict(os.environb)
    with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
        redirections = [
            (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, stderr.fileno(), 2),
        ]
        start_time = time.perf_counter()
        pid = os.posix_spawn(
            arguments[0], arguments, environment, file_actions=redirections, setpgroup=0
        )
        has_exited = False
        try:
            has_exited = _wait_for_exit(pid, timeout_seconds)
        finally:
            if not has_exited:
                os.killpg(pid, signal.SIGKILL)
            _, status, usage = os.wait4(pid, 0)
        seconds = time.perf_counter() - start_time
        stdout.seek(0)
        stderr.seek(0)
        exit_code = os.waitstatus_to_exitcode(status)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return CompletedRun(
            seconds, not has_exited, exit_code, stdout.read(), stderr.read(), cpu_seconds
        )


def run_with_peak_memory(command: Command, timeout_seconds: float) -> tuple[CompletedRun, float]:
    """Also returns the peak resident memory in MiB, or 0 after a timeout.

    Linux starts a child's peak at its parent's, and this process holds entire data sets. So GNU
    time, which is small, runs the command and reports its peak.
    """
    with NamedTemporaryFile("r") as peak_file:
        time_prefix: Command = [
            tools.find_gnu_time(),
            "--quiet",
            "--format=%M",
            "--output",
            peak_file.name,
        ]
        completed = run_process([*time_prefix, *command], timeout_seconds)
        return completed, int(peak_file.read() or 0) / 1024


def _wait_for_exit(pid: int, timeout_seconds: float) -> bool:
    descriptor = os.pidfd_open(pid)
    try:
        return bool(select.select([descriptor], [], [], timeout_seconds)[0])
    finally:
        os.close(descriptor)
