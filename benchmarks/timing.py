"""The wall time, CPU time and peak memory of a command, or of what a server does."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Took(NamedTuple):
    seconds: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu:.2f} CPU s"


def _descendants_cpu() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # with its children that have ended
    return total


def timed(action: Callable[[], object]) -> Took:
    """The CPU time is that of the servers and browsers that this process has started."""
    cpu, started = _descendants_cpu(), time.perf_counter()
    action()
    return Took(time.perf_counter() - started, _descendants_cpu() - cpu)


def measure(label: str, *arguments: object, program: str = "asch") -> None:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    took = Took(time.perf_counter() - started, usage.ru_utime + usage.ru_stime)
    print(f"{label}: {took}, {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)
