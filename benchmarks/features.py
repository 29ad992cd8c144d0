"""Each feature through the command, `import asch` and the Dagster UI, at a usual size and at ten times that.

python -m benchmarks.features [FEATURE...] [--questions 40 400] [--ways WAY...] [--keep FOLDER]

Filling a store is not timed, and every run starts from the store alone. benchmarks.pages times the app on
the studies that are kept.
"""

import argparse
import multiprocessing
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.feature_studies import DESIGNS, JUDGES, write_and_fill
from benchmarks.timing import measure, timed
from orchestration.trust.folders import PRIVATE
from orchestration.warehouse.project import built_in_nodes
from orchestration.workspace import STORE_FILE
from tests import planted
from tests.orchestration.test_dagster_ui import DagsterUI, eventually

WAYS = ("ui", "python-run", "run", "python-read", "report", "table", "zip")
RUN = "import asch, sys; asch.run(sys.argv[1])"
READ = """
import asch, sys
results = asch.open(sys.argv[1])
[results[table] for table in results.tables], [results.chart(chart) for chart in results.charts]
"""


def apart(work: Callable[..., object], *arguments: object) -> None:
    """In its own process, because a child's peak memory starts from its parent's."""
    process = multiprocessing.Process(target=work, args=arguments)
    process.start()
    process.join()
    assert process.exitcode == 0


def only_the_store(study: Path) -> Path:
    for made in [study / "warehouse.duckdb", *(study / PRIVATE).iterdir()]:
        if not made.name.startswith(STORE_FILE):
            shutil.rmtree(made) if made.is_dir() else made.unlink(missing_ok=True)
    return study


def materialise_in_the_ui(study: Path) -> None:
    ui = DagsterUI(study, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        print(f"asch ui, until it lists the assets: {timed(lambda: eventually(ui.assets))}")
        print(f"Materialize all: {timed(lambda: (ui.launch(), ui.outcome(runs=1)))}", flush=True)
        assert ui.outcome(runs=1) == "SUCCESS"
    finally:
        ui.stop()


def time_study(study: Path, ways: list[str]) -> None:
    if "ui" in ways:
        materialise_in_the_ui(only_the_store(study))
    if "python-run" in ways:
        measure("asch.run", "-c", RUN, only_the_store(study), program="python")
    if "run" in ways:
        measure("asch run", "run", only_the_store(study))
    if "python-read" in ways:
        measure("asch.open, every table and chart", "-c", READ, study, program="python")
    if "report" in ways:
        measure("asch report", "report", study)
    with tempfile.TemporaryDirectory() as scratch:
        if "table" in ways and not study.name.startswith("pairwise"):
            measure("asch export .parquet", "export", study, Path(scratch, "rows.parquet"))
        if "zip" in ways:
            measure("asch export .zip", "export", study, Path(scratch, "study.zip"))


def time_check(server: planted.PlantedServer, questions: int) -> None:
    design = planted.conformity(judges=JUDGES, more=f"audit_questions = {questions}")
    before = (server.calls + server.trials).total()
    with tempfile.TemporaryDirectory() as scratch:
        measure("asch check", "check", planted.write_study(Path(scratch), server.url, design, questions))
        print(f"It made {(server.calls + server.trials).total() - before:,} calls.")
        measure("asch check again", "check", scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help=f"of {', '.join(DESIGNS)} and check; by default, all")
    parser.add_argument("--questions", type=int, nargs="+", default=[40, 400])
    parser.add_argument("--ways", nargs="*", choices=WAYS, default=WAYS)
    parser.add_argument("--keep", type=Path, help="keep the studies here, and reuse their stores next time")
    options = parser.parse_args()
    multiprocessing.set_start_method("spawn")  # the server has a thread
    apart(built_in_nodes)  # dbt compiles once for each version of Asch, which is not timed
    with tempfile.TemporaryDirectory() as scratch, planted.PlantedServer() as server:
        for feature in options.features or [*DESIGNS, "check"]:
            for questions in options.questions:
                print(f"\n{feature}, {questions} questions", flush=True)
                if feature == "check":
                    time_check(server, questions)
                    continue
                study = (options.keep or Path(scratch)) / f"{feature}-{questions}"
                if not study.exists():
                    unfinished = study.with_suffix(".filling")  # half a store must not be reused
                    apart(write_and_fill, unfinished, feature, questions, server.url)
                    unfinished.rename(study)
                time_study(study, options.ways)


if __name__ == "__main__":
    main()
