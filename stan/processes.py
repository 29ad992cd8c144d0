"""Child processes that never outlive this one."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from stan.errors import StanError

SUPERVISOR = Path(__file__).with_name("supervisor.py")
# Such an end says nothing about the data, so it must not be recorded as the fit's outcome.
KILLED = {-number % 256 for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGXFSZ)}


def run_together(commands: Sequence[Sequence[str]], folder: Path) -> str | None:
    """Run commands side by side in a folder. Returns the end of a failed one's output, or None."""
    with ExitStack() as stack:  # leaving it closes each supervisor's input, which ends its command
        running = []
        for command in commands:
            output = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", SUPERVISOR, *command],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            running.append((stack.enter_context(process), output))
        for process, output in running:
            if process.wait() % 256 in KILLED:
                raise StanError("Stan was killed, perhaps for lack of memory. Run again to retry the fit.")
            if process.returncode:
                output.seek(0)
                return output.read()[-1500:].strip() or f"exit status {process.returncode}"
    return None
