"""`asch dbt`: the study as a plain dbt project, with a database of its own to build in."""

import shlex
import shutil
from pathlib import Path

from app.own_files import refuse_links
from app.own_models import MODELS, TESTS
from generation.errors import InputError
from orchestration.warehouse.project import lay_out
from orchestration.warehouse.stamps import StaleError
from orchestration.workspace import BUILD_FILE, open_workspace

MARKER = "written-by-asch.txt"


def write_dbt_project(study: Path) -> None:
    target = study / "dbt"
    refuse_links([target])
    if target.exists() and not (target / MARKER).is_file():
        raise InputError(f"{target} exists, and Asch did not write it. Move it away.")
    with open_workspace(study, on_wait=None) as workspace:
        workspace.consent.require_own_models()
        with workspace.build_database() as database:
            if not database.stamps.read().get("raw.fits"):
                raise StaleError(f"There are no tables to build on yet. Make them with `asch run {study}`.")
        if target.exists():
            shutil.rmtree(target)
        target.mkdir()
        (target / MARKER).write_text(f"`asch dbt` replaces this folder. Keep your models in ../{MODELS}.\n")
        lay_out(target)
        for folder in (MODELS, TESTS):
            (target / folder).symlink_to(f"../{folder}")
        # Under the same name, which is part of the SQL of its views.
        shutil.copyfile(workspace.build_path, target / BUILD_FILE)
    print(f"Wrote {target}, with a copy of the last run's tables.")
    print(f"To use it: cd {shlex.quote(str(target))} && dbt build")
