import pytest

from stan.latent import latent_executable


@pytest.fixture(scope="session")
def latent_program():
    return latent_executable(print)
