"""Names that hold on any machine, in place of paths on this one."""

from pathlib import Path, PurePath

from generation.inputs.files.harnesses.llmbar import naming_parts

_BEGINS_A_PATH = ("/", "~/", "../")


def is_local(name: str) -> bool:
    """Whether a name in the study file depends on where the study lies."""
    return name.startswith(_BEGINS_A_PATH) or ".." in PurePath(name).parts


class LocalNames:
    """The same path always gets the same name, and two paths never share one."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], str] = {}

    def model(self, name: str) -> str:
        return self._under("./weights", name, PurePath(name).name) if is_local(name) else name

    def file(self, path: Path) -> str:
        return self._under("outside", str(path), "/".join(naming_parts(path)))

    def settings(self, value: object) -> object:
        """Of any run, whatever version of Asch recorded them."""
        if isinstance(value, dict):
            return {key: self.settings(it) for key, it in value.items() if key != "api_key_env"}
        if isinstance(value, list):
            return list(map(self.settings, value))
        return PurePath(value).name if isinstance(value, str) and is_local(value) else value

    def _under(self, folder: str, path: str, name: str) -> str:
        if (folder, path) not in self._given:
            taken = set(self._given.values())
            # In a folder of its own if need be, since a file's name may be part of what it says.
            free = (f"{folder}/{f'{n}/' * (n > 1)}{name}" for n in range(1, len(taken) + 2))
            self._given[folder, path] = next(it for it in free if it not in taken)
        return self._given[folder, path]
