"""Run a command, and kill it and its children as soon as standard input closes.

The parent holds the other end of that pipe, and the kernel closes it however the parent ends,
SIGKILL included. This file runs as a script, at the head of its own process group.
"""

import os
import signal
import subprocess
import sys
import threading


def kill_group_when_orphaned() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=kill_group_when_orphaned, daemon=True).start()
    sys.exit(subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL))
