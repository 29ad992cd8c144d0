"""Jinja's compiled form of our own templates, kept in the user's cache from run to run."""

from pathlib import Path

import jinja2
from platformdirs import user_cache_path


class TemplateCache(jinja2.FileSystemBytecodeCache):
    """Jinja applies a filter to a constant as it compiles, so the result follows from our Python too."""

    def __init__(self) -> None:
        folder = user_cache_path("asch") / "templates"
        folder.mkdir(parents=True, exist_ok=True)
        super().__init__(str(folder))
        code = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
        self._compiler = super().get_source_checksum("".join([jinja2.__version__, *code]))

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._compiler + source)
