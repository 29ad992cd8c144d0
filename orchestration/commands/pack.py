"""`asch export STUDY FILE.zip`: a study that a reviewer can read, and run again with no model."""

import shutil
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path
from uuid import uuid4

import pyarrow.parquet as pq

from app.freshness import staleness
from app.own_models import own_files
from app.report.document import write_report
from app.results import open_results
from app.warehouse import FILE_NAME, connect
from generation.errors import InputError, RunError
from generation.stages import STAGES, step_title
from orchestration import packing
from orchestration.commands.export import new_file, refuse_existing
from orchestration.commands.terminal import console, printable
from orchestration.packing.inputs import copy_inputs
from orchestration.packing.leaks import known_keys, local_paths, members_holding
from orchestration.packing.local_names import LocalNames
from orchestration.packing.store import copy_store
from orchestration.trust.folders import PRIVATE, private_folder
from orchestration.warehouse import packed_fits
from orchestration.warehouse.fits import OUTPUTS
from orchestration.warehouse.project import BUILD_FILE
from orchestration.warehouse.raw_tables import collect
from orchestration.warehouse.refresh import refresh
from orchestration.warehouse.stamps import BATCH_SETTINGS, COLLECTED, COLLECTED_BUT_LABELS
from orchestration.workspace import STORE_FILE, Workspace, open_workspace

README = Path(packing.__file__).with_name("README.txt")
OWN_MODELS = """
The study has dbt models of its own, in models/ and tests/. They can do whatever a program can, so read
them first. The run asks before it builds them; outside a terminal, agree with `asch allow .`
"""


def pack_study(study: Path, target: Path, keep_paths: bool = False) -> None:
    """The tables and the report are made from the packed files, which proves that those are enough."""
    refuse_existing(target)
    note = console(stderr=True).print
    with tempfile.TemporaryDirectory(prefix="asch-") as scratch:
        copy = Path(scratch, "packed", target.stem.replace("?", "").strip(".") or "study")
        copy.mkdir(parents=True)
        store = private_folder(copy) / STORE_FILE
        with open_workspace(study, on_wait=note) as workspace:
            _require_finished(workspace, study)
            keys, names = known_keys(workspace.study), LocalNames()
            outside = copy_inputs(workspace, copy, names)
            copy_store(workspace, store, names)
        # So that only what the new names reach is built again, and no fit. Neither file is packed.
        build = workspace.private / BUILD_FILE
        for file in filter(Path.exists, (build, build.with_suffix(".seal"))):
            shutil.copyfile(file, store.with_name(file.name))
        note("Making the tables and the report from the packed files")
        _make_results(copy)
        members = _members(copy, store)
        if leak := next(members_holding(keys, members, store), None):
            raise InputError(f"{leak.relative_to(copy)} would hold an API key, so nothing was written.")
        paths = local_paths([workspace.folder, Path.home(), copy.resolve()], own_files(copy))
        if not keep_paths and (leak := next(members_holding(paths, members, store), None)):
            raise InputError(
                f"{leak.relative_to(copy)} would name a folder of this machine, so nothing was written. "
                "Take the path out and run the study again, or pass --keep-paths if it belongs there."
            )
        _write_zip(target, copy, members)
    for file in sorted(outside):
        print(printable(f"From outside the study's folder: {file}"))
    print(f"Wrote {target} ({target.stat().st_size / 1e6:,.1f} MB). Its README.txt says what to run.")


def _require_finished(workspace: Workspace, study: Path) -> None:
    workspace.consent.require_own_models()
    with connect(study) as connection:
        if sentence := staleness(study, connection):
            raise InputError(sentence)
    for step, tally in collect(workspace).items():
        if tally.not_run:
            way_out = ", or set audit_questions = 0" if STAGES[step.stage].is_optional else ""
            raise InputError(
                f"{step_title(step)}: some calls have not been made. Run `asch run` first{way_out}."
            )


def _make_results(copy: Path) -> None:
    with open_workspace(copy, on_wait=None) as workspace:
        with workspace.build_database() as database:  # these stamps cannot see that a stored text has changed
            database.stamps.clear([BATCH_SETTINGS, COLLECTED, COLLECTED_BUT_LABELS])
        if any(tally.unanswered for tally in collect(workspace).values()):
            raise RunError("The packed store does not answer the packed study, so nothing was written.")
        # The user agreed to these same models in the study's own folder.
        agreement = workspace.consent.give() if workspace.consent.own_files else None
        try:
            workspace.begin_run(str(uuid4()))
            refresh(workspace, lambda line: None)
            with workspace.build_database() as database:
                was_cut = packed_fits.cut_quoted_errors(database)
            if was_cut:
                refresh(workspace, lambda line: None)
        finally:
            if agreement:
                agreement.unlink()
        with workspace.build_database() as database:
            for name, tables in OUTPUTS.items():
                packed_fits.write_packed_fit(database, workspace.private, name, tables)
    write_report(copy)
    (copy / "tables").mkdir(exist_ok=True)
    with open_results(copy) as results:
        for table in results.values("show tables"):
            rows = results.connection.table(f'"{table}"').to_arrow_table()
            pq.write_table(rows, copy / "tables" / f"{table}.parquet")
    consent = OWN_MODELS if own_files(copy) else ""
    (copy / README.name).write_text(README.read_text().format(version=version("asch")) + consent)


def _members(copy: Path, store: Path) -> list[Path]:
    files = [path for path in copy.rglob("*") if not path.is_relative_to(copy / PRIVATE)]
    files += [store, *(copy / PRIVATE / packed_fits.FOLDER).rglob("*")]
    kept = sorted(path for path in files if path.is_file() and path != copy / FILE_NAME)
    # Inputs first, so that a leak is reported in the file that it comes from.
    return sorted(kept, key=lambda path: path.relative_to(copy).parts[0] in ("report", "tables"))


def _write_zip(target: Path, copy: Path, members: list[Path]) -> None:
    with new_file(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for member in members:
            archive.write(member, member.relative_to(copy))
