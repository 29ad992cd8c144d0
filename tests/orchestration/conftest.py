import pytest

from tests import planted


@pytest.fixture
def server():
    with planted.PlantedServer() as server:
        yield server
