"""Nothing goes to another machine until the user has agreed. A study cannot carry that agreement."""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_config_path
from rich.prompt import Confirm

from generation.design.models import ModelSettings
from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.tables import study_files
from orchestration.commands.terminal import console
from orchestration.fingerprints import fingerprint

# No other spelling of a loopback address is sure to bypass a proxy.
THIS_MACHINE = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)


class Consent:
    """What a study would send to other machines, and whether this user has agreed to it."""

    def __init__(self, study: Study, folder: Path) -> None:
        self._folder = folder.resolve()
        self._record = user_config_path("asch") / "allowed" / f"{fingerprint(str(self._folder))}.txt"
        self._outside_files = _outside_files(study, self._folder)
        self.remote = {name: model for name, model in study.used_models().items() if _is_remote(model)}

    def require(self, models: Iterable[str]) -> None:
        """Call before any request to these models. Asks, if there is a terminal to ask in."""
        terms = self._terms(self.remote[name] for name in models if name in self.remote)
        if not terms or (self._record.exists() and terms <= set(self._record.read_text().splitlines())):
            return
        command = shlex.join(["asch", "allow", str(self._folder)])
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise InputError(f"{self.describe()}\nNothing was sent. If you agree, run: {command}")
        terminal = console(stderr=True)
        terminal.print(self.describe())
        if not Confirm.ask("Allow this, now and in later runs?", console=terminal, default=False):
            raise InputError(f"Nothing was sent. To agree later, run: {command}")
        self.give()

    def give(self) -> Path:
        self._record.parent.mkdir(parents=True, exist_ok=True)
        lines = [ascii(str(self._folder)), *sorted(self._terms(self.remote.values()))]
        self._record.write_text("\n".join(lines) + "\n")
        return self._record

    def describe(self) -> str:
        """Quoted and in ASCII, so that no name can pass for another or add a line."""
        hosts = dict.fromkeys(f"  {model.url!a}, with {_key(model)}" for model in self.remote.values())
        lines = ["This study would send its questions, answers and prompts to:", *hosts]
        if self._outside_files:
            lines += ["It reads these files outside its folder, and may send what they hold:"]
            lines += [f"  {file!a}" for file in self._outside_files]
        return "\n".join(lines)

    def _terms(self, models: Iterable[ModelSettings]) -> set[str]:
        """Hashed, because api_key_env may hold a key that was pasted by mistake."""
        return {
            fingerprint(model.url, model.api_key_env, file)
            for model in models
            for file in (None, *self._outside_files)
        }


def _outside_files(study: Study, folder: Path) -> list[str]:
    real = {file.resolve() for file in study_files(study, folder)}
    return sorted(str(file) for file in real if not file.is_relative_to(folder))


def _is_remote(model: ModelSettings) -> bool:
    return model.url is not None and not THIS_MACHINE.fullmatch(urlsplit(model.url).netloc)


def _key(model: ModelSettings) -> str:
    if (variable := model.api_key_env) is None:
        return "no key"
    if variable.isupper() or variable in os.environ:
        return f"the value of the variable {variable}"
    return "the value of the variable that api_key_env names, which is not set"
