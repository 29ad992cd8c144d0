"""The `asch` command."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.own_files import OWN_FILES, WAREHOUSE, LinkError, refuse_links
from generation.errors import InputError, RunError
from orchestration.commands.supported import require_supported_system

cli = typer.Typer(
    help="Measure how peers change a model's answers, and how much of that is the judge's own bias.\n\n"
    "Add --debug to any command to see a traceback.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Study = Annotated[Path, typer.Argument(metavar="STUDY", help="The folder that holds study.toml.")]
Host = Annotated[str, typer.Option(help="Address to listen on. The server has no login.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]
MOST_SIMULATED_QUESTIONS = 100_000
ERROR, BAD_INPUT = "Error: ", 2


def published(study: Path) -> Path:
    refuse_links(study / name for name in OWN_FILES)
    if not (study / WAREHOUSE).is_file():
        raise InputError(f"{study} has no {WAREHOUSE}. Make it with `asch run`.")
    return study


@cli.command()
def init(
    study: Study,
    more_files: Annotated[list[Path] | None, typer.Argument(metavar="[--from FILE...]", hidden=True)] = None,
    preset: Annotated[
        Literal["demo", "debate", "mitigation", "paper", "pairwise", "reference"] | None,
        typer.Option(help="By default, demo."),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="FILE...", help="Write the study around another harness's files."),
    ] = None,
) -> None:
    """Write a commented study.toml. Never overwrites one."""
    if files and preset:
        raise InputError("Give --from or --preset, not both.")
    if more_files and not files:
        raise InputError(f"Give one folder for the study. To read {more_files[0]}, put --from before it.")
    if files:
        from orchestration.commands.adopt import adopt_files

        adopt_files(study, [*files, *(more_files or ())])
    else:
        from orchestration.commands.create import init_study

        init_study(study, preset or "demo")


@cli.command()
def plan(
    study: Study,
    prompts: Annotated[bool, typer.Option("--prompts", help="Print one question's prompts instead.")] = False,
) -> None:
    """Check the study, and count the calls, tokens and cost still to come."""
    from orchestration.commands.plan import print_plan
    from orchestration.commands.prompts import print_prompts

    (print_prompts if prompts else print_plan)(study)


@cli.command()
def allow(study: Study) -> None:
    """Show what the study would send to which host, and its own dbt models, and agree to them."""
    from orchestration.commands.allow import allow_study

    allow_study(study)


@cli.command()
def check(
    study: Study,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask again for failed calls and unreadable replies.")
    ] = False,
) -> None:
    """Run the audits alone, before any generator is paid, and say which judges are fit."""
    from orchestration.commands.check import check_study

    check_study(study, retry_failed)


@cli.command()
def run(
    study: Study,
    retry_failed: Annotated[
        bool,
        typer.Option("--retry-failed", help="Ask again for failed calls and unreadable replies, and refit."),
    ] = False,
) -> None:
    """Run the study and print its summary. Resumes by itself."""
    from orchestration.commands.run import run_study

    run_study(study, retry_failed)


@cli.command(hidden=True)
def publish_labels(study: Study) -> None:
    from orchestration.commands.labels import publish_labels

    publish_labels(study)


@cli.command()
def ui(study: Study, port: Port = 3000, host: Host = "127.0.0.1") -> None:
    """Serve the Dagster UI."""
    from orchestration.commands.servers import serve_dagster

    serve_dagster(study, host, port)


@cli.command()
def app(study: Study, port: Port = 8501, host: Host = "127.0.0.1") -> None:
    """Serve the app that shows the results."""
    from orchestration.commands.servers import serve_app

    serve_app(published(study), host, port)


@cli.command()
def sql(
    study: Study,
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="Leave it out to list the tables.")
    ] = None,
    output_format: Annotated[Literal["table", "csv", "json"], typer.Option("--format")] = "table",
) -> None:
    """Query the results."""
    from orchestration.commands.sql import print_query

    print_query(published(study), query, output_format)


@cli.command()
def dbt(study: Study) -> None:
    """Write STUDY/dbt, a project in which to run dbt itself on a copy of the study's tables."""
    from orchestration.commands.dbt import write_dbt_project

    write_dbt_project(published(study))


@cli.command()
def report(study: Study) -> None:
    """Write one HTML file of results, with figures and tables beside it."""
    from app.report.document import write_report

    print(f"Wrote {write_report(published(study))}")


@cli.command()
def export(
    study: Study,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new .zip, .parquet or .jsonl file.")],
    keep_paths: Annotated[
        bool, typer.Option("--keep-paths", help="Write the zip even if a text names one of your folders.")
    ] = False,
) -> None:
    """Pack the study for a reviewer (.zip), or write its ratings or debates for another study to import."""
    if file.suffix.lower() == ".zip":
        from orchestration.commands.pack import pack_study

        pack_study(published(study), file, keep_paths)
    else:
        from orchestration.commands.export import export_ratings

        export_ratings(published(study), file)


@cli.command()
def simulate(
    study: Study,
    questions: Annotated[int, typer.Option(min=2, max=MOST_SIMULATED_QUESTIONS, help="In each dataset.")],
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    datasets: Annotated[int, typer.Option(min=1, max=10)] = 1,
    generators: Annotated[int, typer.Option(min=1, max=10)] = 2,
    judges: Annotated[int, typer.Option(min=1, max=10)] = 3,
    repeat_share: Annotated[
        float, typer.Option(min=0, max=0.99, help="Revisions that repeat Round 1.")
    ] = 0.3,
) -> None:
    """Write a study of simulated ratings, with the truth in truth.json."""
    from orchestration.commands.create import simulate_study

    simulate_study(
        study,
        questions,
        seed,
        datasets=datasets,
        generators=generators,
        judges=judges,
        repeat_share=repeat_share,
    )


def main() -> None:
    """Exit status: 0 done, 1 the run failed, 2 bad input."""
    require_supported_system()
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    # More than a batch makes. At the default of 700, a fifth of a run goes on looking for cycles.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)  # or Python would search all that is loaded for cycles as it exits
    sys.setswitchinterval(0.0005)  # by default, a thread that returns from DuckDB waits 5 ms for its turn
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # a tokenizer needs no PyTorch
    try:
        cli(arguments, prog_name="asch")
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        print(f"{ERROR}{_explain(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, InputError | LinkError) else 1)


def _explain(error: Exception) -> str:
    from app.warehouse import DamagedWarehouseError
    from orchestration.commands.terminal import printable

    message = printable(str(error))
    if any(
        sign in message for sign in ("No space left", "disk is full", "Disk quota exceeded", "File too large")
    ):
        return f"The disk is full. Stored replies are safe: free some space and run again. ({message})"
    if isinstance(error, InputError | RunError | OSError | DamagedWarehouseError):
        return message
    return f"{type(error).__name__}: {message} (--debug shows the traceback)"
