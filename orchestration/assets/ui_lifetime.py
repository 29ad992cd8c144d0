"""Dagster lets a run outlive the UI that launched it. Here it must not go on making calls unseen."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

VARIABLE = "ASCH_UI_LOCK"


@contextmanager
def ui_is_serving(folder: Path) -> Iterator[dict[str, str]]:
    """Holds a lock, which even a kill releases. Gives the environment in which a run finds it."""
    path = folder / f"ui-{os.getpid()}.lock"
    try:
        with FileLock(path):
            yield {VARIABLE: str(path)}
    finally:
        path.unlink(missing_ok=True)


def interrupt_when_ui_ends() -> None:
    def watch() -> None:
        with FileLock(os.environ[VARIABLE]):
            os.kill(os.getpid(), signal.SIGINT)

    if VARIABLE in os.environ:
        threading.Thread(target=watch, daemon=True).start()
