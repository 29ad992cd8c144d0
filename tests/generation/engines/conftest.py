import pytest
import torch

from generation.engines import client
from tests.generation.engines.servers import ScriptedServer


@pytest.fixture(autouse=True)
def one_thread():
    """On tiny models threads only wait for each other, and on a busy machine for long."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def serve(monkeypatch):
    """Starts scripted servers, and shortens the waits between retries."""
    monkeypatch.setattr(client, "FIRST_WAIT", 0.001)
    servers = []

    def start(pages, script=None):
        servers.append(ScriptedServer(pages, script))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
