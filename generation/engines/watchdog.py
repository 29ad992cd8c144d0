"""Runs a command, and ends it with all its children once standard input closes.

The kernel closes that pipe however the parent dies, so even SIGKILL leaves no server on the GPU.
This must be started as the leader of a new process group.
"""

import os
import select
import signal
import subprocess
import sys

GRACE_SECONDS = 5  # on SIGTERM, SGLang drains its requests with no deadline


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # outlive the group's SIGTERM, to send the SIGKILL
    server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    try:
        while server.poll() is None and not select.select([sys.stdin], [], [], 0.2)[0]:
            pass
        os.killpg(os.getpid(), signal.SIGTERM)
        server.wait(GRACE_SECONDS)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
