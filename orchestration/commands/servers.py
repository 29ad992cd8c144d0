"""`asch app` and `asch ui`: the two web servers."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from generation.errors import InputError, RunError


def _require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port."
        ) from error


def serve_app(study: Path, host: str, port: int) -> None:
    import app

    _require_free_port(host, port)
    options = app.STREAMLIT_OPTIONS | {
        "server.address": host,
        "server.port": str(port),
        "server.headless": "true",
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": "false",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    page, folder = Path(app.__file__).with_name("main.py"), study.resolve()
    # Streamlit reads settings from the working folder, which may be a study from someone else.
    os.chdir(page.parent)
    python = [sys.executable, "-P", "-m"]
    after_a_label = [*python, "orchestration", "publish-labels", str(folder)]
    os.execv(
        sys.executable, [*python, "streamlit", "run", str(page), *flags, "--", str(folder), *after_a_label]
    )


def serve_dagster(study: Path, host: str, port: int) -> None:
    import signal

    from generation.design.study_file import read_study
    from orchestration.assets.dagster_home import dagster_home
    from orchestration.assets.ui_lifetime import ui_is_serving

    read_study(study)
    _require_free_port(host, port)
    home = dagster_home(study)
    environment = os.environ | {"DAGSTER_HOME": str(home), "ASCH_STUDY": str(study.resolve())}
    # Not the study's folder: Dagster imports from its working folder, and loads any .env there.
    package = Path(__file__).parents[1]
    command = [sys.executable, "-P", "-m", "dagster_webserver", "--host", host, "--port", str(port)]
    command += ["--module-name", "orchestration.definitions", "--working-directory", str(package.parent)]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    loaded = _last_edits(study)
    # With no input, a run cannot wait on a question in a terminal that nobody is watching.
    with (
        ui_is_serving(home) as lifetime,
        subprocess.Popen(
            command, env=environment | lifetime, cwd=package, stdin=subprocess.DEVNULL
        ) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    server.wait(timeout=1)
                with suppress(OSError):  # an editor is mid-save, or the server is not up yet
                    if (edited := _last_edits(study)) != loaded:
                        _reload_graph(host, port)
                        loaded = edited
        except KeyboardInterrupt:
            return
        finally:
            server.terminate()
    raise RunError(f"The Dagster UI stopped with exit status {server.returncode}.")


def _last_edits(study: Path) -> object:
    """Changes when any file is saved that the graph follows from."""
    from generation.design.study_file import STUDY_FILE, read_study
    from generation.inputs.study_files import study_files
    from orchestration.trust.consent import Consent
    from orchestration.warehouse.stamps import file_identity

    files = [study / STUDY_FILE]
    with suppress(InputError):
        settings = read_study(study)
        consent = Consent(settings, study)
        files += [*study_files(settings, study), *consent.own_files, consent.record]
    return {file: file_identity(file) for file in files}


def _reload_graph(host: str, port: int) -> None:
    """A new generator or judge is a new asset, and an edit makes others stale."""
    from http.client import HTTPConnection

    connection = HTTPConnection(host, port, timeout=120)
    mutation = '{"query": "mutation { reloadWorkspace { __typename } }"}'
    connection.request("POST", "/graphql", mutation, {"Content-Type": "application/json"})
    connection.getresponse().read()
    connection.close()
