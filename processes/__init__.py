"""Child processes that never outlive this one."""

import fcntl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SUPERVISOR = Path(__file__).with_name("supervisor.py")


@contextmanager
def supervision() -> Iterator[list[str]]:
    """Words to put before a command, so that it and its children end when this block does.

    They wait on a lock, which the kernel frees however this process ends, SIGKILL included. Unlike a
    pipe, that also reaches a command that a library starts.
    """
    with tempfile.NamedTemporaryFile(prefix="asch-lifeline-") as lifeline:
        fcntl.flock(lifeline, fcntl.LOCK_EX)
        yield [sys.executable, "-I", "-S", str(SUPERVISOR), lifeline.name]
