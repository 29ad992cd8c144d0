"""A study opened for work: locked, with its store and its models' revisions."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import distributions, version
from pathlib import Path
from typing import TYPE_CHECKING

from app.freshness import StudyFile, snapshot
from app.own_models import own_files
from generation.calls.runner import Runner
from generation.design.models import ModelSettings
from generation.design.study_file import read_study
from generation.engines.opening import resolve_dtype, resolve_revision
from generation.errors import InputError, RunError
from generation.experiment import Experiment
from generation.inputs.files.journal import ANSWER_RATINGS, PAIR_LABELS
from generation.inputs.study_files import file_digest, study_files
from orchestration.store.calls import Store
from orchestration.store.file import refuse_lost_store
from orchestration.store.locking import study_lock
from orchestration.trust.consent import Consent
from orchestration.trust.folders import PRIVATE, private_folder
from orchestration.trust.key_marks import remember_keys
from orchestration.trust.seals import sealed_database
from orchestration.warehouse.build_database import BuildDatabase, BuildFile
from orchestration.warehouse.project import BUILD_FILE, Project

if TYPE_CHECKING:
    from generation.inputs.tables import Tables

AUTO_DTYPE = "dtype:auto"  # pinned among the revisions, none of which can hold a colon
STORE_FILE = "store.duckdb"
RECORDED_PACKAGES = ("asch", "dagster", "dbt-core", "duckdb", "torch", "transformers")


@contextmanager
def about_model(name: str) -> Iterator[None]:
    """Say which table of the study file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"study.toml, [models.{name}]: {error}") from error


class Workspace:
    def __init__(self, experiment: Experiment, store: Store, files: list[StudyFile]) -> None:
        self.experiment, self.store, self.files = experiment, store, files
        self.study, self.folder = experiment.study, experiment.folder
        self.private = self.folder / PRIVATE
        self.build_file = BuildFile(self.private / BUILD_FILE)
        self._project = Project(self.folder)  # before the consent, which then covers all that it read
        self.consent = Consent(self.study, self.folder)
        self._files_are_read = False
        self._opened_at = datetime.now(UTC)
        # Taken before the files are read: a label saved in between then shows as a change next time.
        self.inputs_fingerprint = experiment.fingerprint()
        self.labels_fingerprint = [file_digest(self.folder / name) for name in (PAIR_LABELS, ANSWER_RATINGS)]

    @cached_property
    def models(self) -> dict[str, ModelSettings]:
        pinned = {}
        for name, model in self.study.used_models().items():
            with about_model(self.study.model_name(name)):
                pinned[name] = self._pinned(model)
        return pinned

    @cached_property
    def project(self) -> Project:
        self.consent.require_own_models()
        return self._project

    @cached_property
    def runner(self) -> Runner:
        return Runner(self.models, self.store)

    def read_files(self) -> None:
        """Read all that the study names, once, so that no later edit reaches this run."""
        if not self._files_are_read:
            self.experiment.check()
            self._require_unchanged_files()
            self._files_are_read = True

    def read_tables(self) -> "Tables":
        """People's labels and the imported tables. Unlike `read_files`, it plans no call."""
        tables = self.experiment.inputs
        if not self._files_are_read:
            self._require_unchanged_files()
        return tables

    def build_database(self) -> AbstractContextManager[BuildDatabase]:
        return self.build_file.use()

    def begin_run(self, run_id: str) -> None:
        remember_keys(self.study)
        if run_id == self.store.run_id:  # each of its assets says so
            return
        versions = {name: version(name) for name in RECORDED_PACKAGES if any(distributions(name=name))}
        # Left out in case it is the key itself, pasted by mistake.
        settings = self.study.model_dump(exclude={"models": {"__all__": {"api_key_env"}}})
        self.store.begin_run(run_id, self._opened_at, (settings, versions, self.revisions()))

    def revisions(self) -> dict[str, str | None]:
        return {name: model.revision for name, model in self.models.items()}

    def as_loaded(self, name: str) -> ModelSettings:
        """`auto` stays at the precision first used, so that a study that moves never mixes two."""
        model, known_as = self.models[name], self.study.model_of(name).model
        if model.dtype != "auto" or not model.can.fit_the_hardware:
            return model
        dtype = self.store.pinned_revision(known_as, AUTO_DTYPE)
        if dtype not in ("bfloat16", "float32"):
            self.store.pin_revision(known_as, AUTO_DTYPE, dtype := resolve_dtype(model))
        return model.model_copy(update={"dtype": dtype})

    def _require_unchanged_files(self) -> None:
        if self.experiment.fingerprint() != self.inputs_fingerprint:
            raise RunError("A file of the study was saved while it was being read. Run it again.")

    def _pinned(self, model: ModelSettings) -> ModelSettings:
        """A hub model stays at the revision first used, or an edit to its page would repeat every call."""
        if not model.can.name_its_weights:
            return model
        name, requested = model.model, model.revision
        pinned = self.store.pinned_revision(name, requested)
        # A folder is read anew each time. Its last fingerprint serves once the weights are gone.
        is_folder = (path := self.folder / Path(name).expanduser()).is_dir()
        if is_folder:
            model = model.model_copy(update={"model": str(path.resolve())})
        revision = resolve_revision(model) if is_folder or pinned is None else pinned
        if revision and revision != pinned:
            self.store.pin_revision(name, requested, revision)
        return model.model_copy(update={"revision": revision})


@contextmanager
def open_workspace(folder: Path, on_wait: Callable[[str], None] | None) -> Iterator[Workspace]:
    folder = folder.resolve()
    read_study(folder)  # before anything is written; read again below, as the wait for the lock may be long
    private = private_folder(folder)
    store_path = private / STORE_FILE
    with study_lock(private, on_wait):
        refuse_lost_store(store_path, folder)
        with closing(Store(store_path)) as store, sealed_database(private / BUILD_FILE):
            files = snapshot(folder, study_files(read_study(folder), folder) + own_files(folder))
            workspace = Workspace(Experiment(folder), store, files)
            with closing(workspace.build_file):
                yield workspace
