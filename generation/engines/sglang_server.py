"""An SGLang server that Asch starts, waits for and always stops."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from generation.design.models import ModelSettings
from generation.engines.hub import fetch_one_copy, source_revision
from generation.errors import InputError, RunError
from processes import supervision

START_SECONDS = 3600  # the first start downloads the weights


def launch_command() -> list[str]:
    """The command belongs to the machine, so that a study file can name no program."""
    python = Path(sys.prefix).parent / ".venv-sglang" / "bin" / "python"
    try:
        command = shlex.split(os.environ.get("ASCH_SGLANG", ""))
    except ValueError as error:
        raise InputError(f"ASCH_SGLANG is not a command line: {error}.") from None
    if not command and python.exists():
        return [str(python), "-m", "sglang.launch_server"]
    if not command:
        raise InputError(
            "Asch does not know how to start SGLang. Run `make sglang`, or set ASCH_SGLANG to a command "
            'such as "python -m sglang.launch_server", or give the model the `url` of a running server.'
        )
    if not shutil.which(command[0]):
        raise InputError(f"ASCH_SGLANG names {command[0]}, which is not a program on this machine.")
    return command


def _environment(command: list[str]) -> dict[str, str]:
    """SGLang runs `ninja` from its environment's `bin`, which nobody has activated."""
    folders = [str(Path(word).absolute().parent) for word in command if os.sep in word and shutil.which(word)]
    path = os.pathsep.join([*folders, *os.get_exec_path()])
    return os.environ | {"PATH": path, "PYTHONSAFEPATH": "1"}  # `python -m` must import nothing from a study


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class ManagedServer:
    def __init__(self, settings: ModelSettings, log_folder: Path) -> None:
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        flags = {
            "--model-path": settings.model,
            "--revision": source_revision(settings),
            "--host": "127.0.0.1",
            "--port": self._port,
            "--dtype": None if settings.dtype == "auto" else settings.dtype,
            "--context-length": settings.context_length,
            "--tp-size": settings.tensor_parallel,
            "--dp-size": settings.data_parallel,
            "--mem-fraction-static": settings.memory_share,
        }
        arguments = [str(part) for flag in flags.items() if flag[1] is not None for part in flag]
        arguments.append("--sleep-on-idle")  # or it keeps a core busy while it waits
        name = re.sub(r"[^\w.-]", "_", Path(settings.model).name)
        log_folder.mkdir(parents=True, exist_ok=True)
        self._log = log_folder / f"sglang-{name}.log"
        command = launch_command()
        fetch_one_copy(settings)
        with ExitStack() as stack, self._log.open("wb") as log:
            supervised = stack.enter_context(supervision())
            self._process = subprocess.Popen(
                [*supervised, *command, *arguments], stdout=log, stderr=log, env=_environment(command)
            )
            self._supervision = stack.pop_all()
        try:
            self._wait_until_ready()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self._supervision.close()
        self._process.wait()

    def raise_if_ended(self) -> None:
        if self._process.poll() is not None:
            last_lines = "\n".join(self._log.read_text(errors="replace").splitlines()[-8:])
            raise RunError(f"The SGLang server stopped. Its log, {self._log}, ends:\n{last_lines}")

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._is_ready():
            self.raise_if_ended()
            if time.monotonic() > deadline:
                raise RunError(f"The SGLang server was not ready after {START_SECONDS} s. See {self._log}.")
            time.sleep(0.25)

    def _is_ready(self) -> bool:
        connection = HTTPConnection("127.0.0.1", self._port, timeout=5)
        try:
            connection.request("GET", "/ready")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()
