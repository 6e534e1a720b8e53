"""The list of commands, and how their errors become messages and exit codes."""

import atexit
import gc
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from lineage_pipeline.cli import graphs, questions, sources, statement, sweeps, workspace
from lineage_pipeline.cli.analyze import analyze
from lineage_pipeline.cli.exit_codes import ExitCode
from lineage_pipeline.cli.installation import doctor, vendor
from lineage_pipeline.cli.terminal import complain
from lineage_pipeline.cli.trace import trace
from lineage_pipeline.cli.validate import validate
from lineage_pipeline.core.model.errors import LineageError, SettingsError
from lineage_pipeline.core.workers.collector import collecting_seldom
from lineage_pipeline.version import VERSION

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for command in (
    *(analyze, statement.sql, workspace.init, workspace.sweep, workspace.ui, sources.scope),
    *(questions.impact, questions.upstream, questions.downstream, questions.show, questions.stats, questions.producers),
    *(
        questions.references,
        trace,
        questions.pii,
        questions.check,
        questions.search,
        questions.mcp,
        graphs.diff,
        graphs.export,
    ),
    *(sweeps.status, sweeps.history, sweeps.queue, sweeps.cancel, sweeps.usage, validate, doctor, vendor),
):
    app.command()(command)
app.command("import")(graphs.import_)
app.add_typer(sources.source, name="source")
app.add_typer(sweeps.budget, name="budget")


@app.callback(invoke_without_command=True)
def _lineage(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the release and exit.")] = False,
) -> None:
    """Cited column lineage, read from source and emitted as OpenLineage."""
    if version:
        typer.echo(f"lineage {VERSION}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(ExitCode.USAGE)


# Or the interpreter would search every module for cycles as it ends.
atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with collecting_seldom():
            return int(app(arguments, prog_name="lineage", standalone_mode=False) or ExitCode.DONE)
    except typer.TyperException as error:
        complain(f"{error.format_message()}\nSee `lineage --help`, or `lineage COMMAND --help`.")
        return ExitCode.USAGE
    except LineageError as error:
        complain(str(error))
        return ExitCode.USAGE if isinstance(error, SettingsError) else ExitCode.ERROR
    except Exception as error:
        from lineage_pipeline.core.workers.pool import describe_exception

        if sys.flags.dev_mode:
            raise
        complain(f"{describe_exception(error)}. This is a bug; PYTHONDEVMODE=1 shows its traceback.")
        return ExitCode.ERROR
