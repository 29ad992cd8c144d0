"""The dbt models and tests that a study keeps in its own models/ and tests/."""

from pathlib import Path

MODELS, TESTS = "models", "tests"


def own_files(study: Path) -> list[Path]:
    """None unless one is SQL, since models/ may as well hold a language model's weights."""
    files = [
        path
        for folder in (MODELS, TESTS)
        for path in sorted((study / folder).rglob("*"))
        if path.suffix in (".sql", ".yml", ".yaml") and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(study).parts)  # editors' copies
    ]
    return files if any(path.suffix == ".sql" for path in files) else []
