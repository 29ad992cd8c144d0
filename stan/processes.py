"""Child processes that never outlive this one."""

import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from processes import supervision
from stan.errors import StanError

# Such an end says nothing about the data, so it must not be recorded as the fit's outcome.
KILLED = {128 + number for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGXFSZ)}


def run_together(commands: Sequence[Sequence[str]], folder: Path) -> str | None:
    """Run commands side by side in a folder. Returns the end of a failed one's output, or None."""
    with ExitStack() as stack, supervision() as supervised:
        running = []
        for command in commands:
            output = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            process = subprocess.Popen(
                [*supervised, *command],
                cwd=folder,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            running.append((stack.enter_context(process), output))
        for process, output in running:
            if process.wait() in KILLED:
                raise StanError("Stan was killed, perhaps for lack of memory. Run again to retry the fit.")
            if process.returncode:
                output.seek(0)
                return output.read()[-1500:].strip() or f"exit status {process.returncode}"
    return None
