"""`asch run`: materialise every asset, unless all are current, then print the summary."""

import shlex
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from rich.text import Text

from app.display.vocabulary import terms_in
from app.warehouse import connect
from orchestration.assets.dagster_home import dagster_home
from orchestration.calling import check_models, finished_steps
from orchestration.commands.terminal import console, printable
from orchestration.progress import Reporter, reporting
from orchestration.warehouse.fits import before_fits
from orchestration.warehouse.metrics import build_metrics
from orchestration.warehouse.refresh import only_labels_can_be_new, refresh
from orchestration.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from dagster import DagsterInstance

STARTED_HERE = {"asch/command": "run"}
DAGSTER_MODULES = (
    "orchestration.definitions",
    "orchestration.assets.event_log",
    "dagster._core.storage.runs",
)


def run_study(study: Path, retry_failed: bool) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs without it
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    errors = console(stderr=True)
    with open_workspace(study, on_wait=errors.print) as workspace:
        workspace.consent.require_own_models()  # a question cannot be asked once progress bars are drawn
        finished = finished_steps(workspace, retry_failed)
        waiting = [step for step in workspace.experiment.steps if step not in finished]
        check_models(workspace, waiting)
        if not (waiting or retry_failed) and only_labels_can_be_new(workspace):
            # Dagster would take seconds to record that each asset is as it was.
            workspace.begin_run(str(uuid4()))
            for step, usage in finished.items():
                workspace.store.record_usage(step, usage)
            refresh(workspace, errors.print)
        else:
            with reporting(errors) as progress:
                if not (waiting or retry_failed):
                    _build_while_dagster_loads(workspace, progress)
                _materialise(workspace, progress, retry_failed)
    _print_summary(study)


def _build_while_dagster_loads(workspace: Workspace, progress: Reporter) -> None:
    """Its assets then find these models current. One that fails is tried again there, and reported."""
    with ThreadPoolExecutor(1) as loader:
        for module in DAGSTER_MODULES:
            loader.submit(import_module, module)
        build_metrics(workspace, before_fits(workspace.project), progress.note)


def _materialise(workspace: Workspace, progress: Reporter, retry_failed: bool) -> None:
    import dagster as dg

    from orchestration.assets.common import Session
    from orchestration.assets.event_log import open_instance
    from orchestration.definitions import study_assets

    workspace.read_files()
    session = Session(workspace, progress, retry_failed)
    try:
        with open_instance(dagster_home(workspace.folder)) as instance:
            _close_killed_runs(instance)
            dg.materialize(
                study_assets(workspace.experiment, workspace.project, workspace.inputs_fingerprint),
                resources={"session": session, "io_manager": dg.mem_io_manager},  # no asset has a value
                instance=instance,
                tags=STARTED_HERE,
                run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
            )
    except dg.DagsterExecutionInterruptedError as error:
        raise KeyboardInterrupt from error


def _close_killed_runs(instance: "DagsterInstance") -> None:
    """This process holds the study's lock, so no other `asch run` is really still going."""
    import dagster as dg

    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED], tags=STARTED_HERE)):
        instance.report_run_failed(run, "The process was killed.")


def _print_summary(study: Path) -> None:
    with connect(study) as connection:
        summary = connection.execute("select question, answer from summary order by position").fetchall()
        [(calls, hits, seconds)] = connection.execute(
            "select calls, cache_hits, seconds from runs order by started_at desc limit 1"
        ).fetchall()
    output = console()
    output.print()
    for question, answer in summary:
        output.print(Text.assemble("- ", (printable(question), "bold"), f" {printable(answer)}"))
    if terms := terms_in(*(answer for _, answer in summary)):
        output.print(f"\nTerms. {' '.join(map(str, terms))}", style="dim")
    output.print(
        f"\nThis run made {calls:,} calls, found {hits:,} results in the store and took {seconds:,.0f} s."
    )
    output.print(f"For the detail and what to do next: {shlex.join([_command_name(), 'app', str(study)])}")


def _command_name() -> str:
    """As the user can type it: `make demo` runs an `asch` that is not on the PATH."""
    return "asch" if shutil.which("asch") else str(Path(sys.executable).with_name("asch"))
