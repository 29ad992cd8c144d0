"""`supervisor.py LIFELINE COMMAND...` ends the command and its children once LIFELINE is unlocked."""

import fcntl
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

GRACE_SECONDS = 5  # on SIGTERM, SGLang drains its requests with no deadline


def supervise(lifeline: str, *command: str) -> int:
    def signal_all(number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies
            os.killpg(child.pid, number)

    def stop_once_unlocked() -> None:
        fcntl.flock(lock, fcntl.LOCK_SH)
        signal_all(signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        signal_all(signal.SIGKILL)

    os.setsid()  # so that a signal to the parent's whole group leaves this process to clean up
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    lock = os.open(lifeline, os.O_RDONLY)
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        threading.Thread(target=stop_once_unlocked, daemon=True).start()
        status = child.wait()
    finally:
        signal_all(signal.SIGKILL)
    return status if status >= 0 else 128 - status  # as a shell reports a signal


if __name__ == "__main__":
    sys.exit(supervise(*sys.argv[1:]))
