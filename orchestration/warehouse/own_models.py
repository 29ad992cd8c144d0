"""The dbt models and tests that a study keeps in its own models/ and tests/."""

from pathlib import Path

MODELS, TESTS = "models", "tests"


def own_files(study: Path) -> list[Path]:
    """None unless there is a model, since models/ may as well hold a language model's weights."""
    files = [
        path
        for folder in (MODELS, TESTS)
        for path in sorted((study / folder).rglob("[!.]*"))
        if path.suffix in (".sql", ".yml", ".yaml") and path.is_file()
    ]
    return (
        files if any(path.suffix == ".sql" and path.is_relative_to(study / MODELS) for path in files) else []
    )
