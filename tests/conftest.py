"""What tests need from outside the checkout, and the rule that CI skips nothing."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


COSTLY_FIXTURES = ("sglang_command", "planted_study", "designed_study", "dbt_build")
SLOW_FILES = (
    "test_install",
    "test_faults",
    "test_dagster_ui",
    "test_export",
    "test_own_models",
    "test_declared_design",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays on one worker, and so do all that share a costly fixture, which is then made once."""
    shared = {item.path: name for item in items for name in COSTLY_FIXTURES if name in item.fixturenames}
    for item in items:
        group = shared.get(item.path, f"{item.path.parent.name}-{item.path.stem}")
        item.add_marker(pytest.mark.xdist_group(group))
    # The slow ones first, or one worker would end alone.
    items.sort(key=lambda item: item.path not in shared and item.path.stem not in SLOW_FILES)


@pytest.fixture(scope="session", autouse=True)
def config_folder(tmp_path_factory):
    """No test reads or gives consent in the name of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the public test data."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        unavailable("needs the public test data in ../shared")
    return folder


@pytest.fixture(scope="session")
def sglang_command():
    if not os.environ.get("ASCH_SGLANG"):
        unavailable("needs a real SGLang server: set ASCH_SGLANG to the command that starts one")
    return os.environ["ASCH_SGLANG"]


@pytest.fixture(scope="session")
def planted_study(tmp_path_factory):
    """A finished study with noisy judges, Stan's fits and pairwise verdicts. Copy it before writing to it."""
    from tests import planted

    folder = tmp_path_factory.mktemp("planted") / "it's a study"
    design = planted.conformity(
        '"follower", "stubborn"',
        '"noisy-fair", "noisy-swayed", "careless"',
        'comparison_judges = ["referee"]',
    )
    with planted.PlantedServer() as server:
        planted.write_study(folder, server.url, design + planted.PAIRWISE, questions=144)
        planted.asch("run", folder)
    return folder


@pytest.fixture(scope="session")
def designed_study(tmp_path_factory):
    """A finished study that uses every feature of a study's own design. Copy it before writing to it."""
    from tests import planted, planted_design

    with planted.PlantedServer() as server:
        folder = planted_design.write_study(tmp_path_factory.mktemp("design"), server)
        planted.asch("run", folder)
    return folder


@pytest.fixture(scope="session")
def sglang_url(sglang_command, tmp_path_factory):
    """One real server for the whole run, with SmolLM2-135M-Instruct in float32."""
    from tests.generation.engines.servers import real_sglang

    with real_sglang(tmp_path_factory.mktemp("sglang")) as server:
        yield server.url


@pytest.fixture(scope="module")
def browser():
    """Playwright with the Chromium on PATH. It blocks asyncio.run, so it ends with the module."""
    from tests.app.serving import chromium

    if not shutil.which("chromium"):
        unavailable("needs chromium on PATH")
    with chromium(shutil.which("chromium")) as launched:
        yield launched
