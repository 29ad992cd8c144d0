"""One writer at a time for a study's store."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from generation.errors import RunError


@contextmanager
def study_lock(private_folder: Path, on_wait: Callable[[str], None] | None) -> Iterator[None]:
    """Wait for the lock and say who holds it; with no `on_wait`, refuse instead."""
    lock, holder = FileLock(private_folder / "lock"), private_folder / "lock-holder"
    holder.touch()
    try:
        lock.acquire(blocking=False)
    except Timeout:
        message = f"This study is in use by {holder.read_text() or 'another process'}."
        if on_wait is None:
            raise RunError(f"{message} Try again when it has finished.") from None
        on_wait(f"{message} Waiting for it to finish.")
        lock.acquire()
    try:
        holder.write_text(f"process {os.getpid()} on {socket.gethostname()}")
        yield
    finally:
        lock.release()
