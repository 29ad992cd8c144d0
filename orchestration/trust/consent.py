"""No text goes to another machine, and no code of a study runs, until the user has agreed.

A study cannot carry that agreement.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_config_path
from rich.prompt import Confirm

from app.own_models import own_files
from generation.design.models import ModelSettings
from generation.design.study import Study
from generation.errors import InputError
from generation.inputs.study_files import study_files
from orchestration.commands.terminal import console
from orchestration.trust.folders import private_folder
from orchestration.trust.seals import Seal
from orchestration.warehouse.stamps import fingerprint

# No other spelling of a loopback address is sure to bypass a proxy.
THIS_MACHINE = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)


class Consent:
    """What a study would send to other machines or run on this one, and whether this user has agreed."""

    def __init__(self, study: Study, folder: Path) -> None:
        self._folder = folder.resolve()
        self.record = user_config_path("asch") / "allowed" / f"{fingerprint(str(self._folder))}.txt"
        self._outside_files = _outside_files(study, self._folder)
        self.remote = {name: model for name, model in study.used_models().items() if _is_remote(model)}
        self.own_files = own_files(self._folder)

    def require(self, models: Iterable[str]) -> None:
        """Call before any request to these models."""
        self._require(self._terms(self.remote[name] for name in models if name in self.remote))

    def allows(self, model: str) -> bool:
        """Asks nobody."""
        return model not in self.remote or self._is_given(self._terms([self.remote[model]]))

    def require_own_models(self) -> None:
        """Call before dbt reads the study's own models."""
        self._require(self._terms_of_own_models())

    def _is_given(self, terms: set[str]) -> bool:
        return not terms or (self.record.exists() and terms <= set(self.record.read_text().splitlines()))

    def _require(self, terms: set[str]) -> None:
        """Asks, if there is a terminal to ask in."""
        if self._is_given(terms):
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
        self.record.parent.mkdir(parents=True, exist_ok=True)
        terms = self._terms(self.remote.values()) | self._terms_of_own_models()
        lines = [ascii(str(self._folder)), *sorted(terms)]
        self.record.write_text("\n".join(lines) + "\n")
        return self.record

    def describe(self) -> str:
        """Quoted and in ASCII, so that no name can pass for another or add a line."""
        hosts = dict.fromkeys(f"  {model.url!a}, with {_key(model)}" for model in self.remote.values())
        lines = ["This study would send its questions, answers and prompts to:", *hosts] if hosts else []
        if hosts and self._outside_files:
            lines += ["It reads these files outside its folder, and may send what they hold:"]
            lines += [f"  {file!a}" for file in self._outside_files]
        if self.own_files:
            lines += [
                "This study has dbt models of its own. Like any program, they can use your files and network:"
            ]
            lines += [f"  {str(file.relative_to(self._folder))!a}" for file in self.own_files]
        return "\n".join(lines)

    def _terms_of_own_models(self) -> set[str]:
        """Later edits are covered. Another study that is put at the same path is not."""
        if not self.own_files:
            return set()
        return {fingerprint("own models", Seal(private_folder(self._folder) / "models.seal").place())}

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
