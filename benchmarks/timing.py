"""The wall time, CPU time and peak memory of a command."""

import os
import subprocess
import sys
import time
from pathlib import Path


def measure(label: str, *arguments: object, program: str = "asch") -> None:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.2f} s, {cpu:.2f} CPU s, {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)
