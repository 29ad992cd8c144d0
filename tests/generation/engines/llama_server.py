"""A real llama.cpp server, for tests and benchmarks. The script in the shared folder installs it."""

import os
import subprocess
import sys
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple

import psutil
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from generation.engines.sglang_server import free_port
from processes import supervision


class LlamaServer(NamedTuple):
    url: str  # without /v1
    launcher: psutil.Process

    def cpu_seconds(self):
        return sum(sum(child.cpu_times()[:2]) for child in self.launcher.children(recursive=True))


@contextmanager
def llama_server(shared, log, model, *flags, weights="q8_0", native=False):
    """On one thread. `native` is the build for this processor, which a timing needs."""
    port = free_port()
    command = ["bash", shared / "llama/serve", model, "--port", port, "--threads", 1, *flags]
    environment = {"PYTHON": sys.executable, "WEIGHTS": weights, "NATIVE": "1" if native else ""}

    @retry(retry=retry_if_exception_type(OSError), wait=wait_fixed(0.2), stop=stop_after_delay(1200))
    def wait_until_ready():
        assert launcher.poll() is None, log.read_text()
        urllib.request.urlopen(f"http://127.0.0.1:{port}/health").close()

    with supervision() as supervised, log.open("w") as output:
        launcher = subprocess.Popen(
            [*supervised, *map(str, command)], env=os.environ | environment, stdout=output, stderr=output
        )
        wait_until_ready()
        yield LlamaServer(f"http://127.0.0.1:{port}", psutil.Process(launcher.pid))
    launcher.wait()
