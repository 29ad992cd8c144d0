"""Child processes that never outlive this one."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

SUPERVISOR = Path(__file__).with_name("supervisor.py")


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
            if process.wait():
                output.seek(0)
                return output.read()[-1500:].strip() or f"exit status {process.returncode}"
    return None
