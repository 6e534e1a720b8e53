"""The commands that show and control sweeps and their budgets."""

from typing import Annotated

import typer
from typer import Argument, BadParameter, Option

from lineage_pipeline.cli.answers import show
from lineage_pipeline.cli.flags import AsJson, Limit
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.workspace import workspace_here

budget = typer.Typer(name="budget", rich_markup_mode=None)

AnySource = Annotated[str | None, Argument(metavar="[SOURCE]", help="Default: all sources.")]
_OUTCOME = ("source", "ended_at", "origin", "status", "stop_reason", "spend", "queue_remaining", "scope", "sweep_id")
_CHANGE = ("at", "name", "change", "detail", "sources", "commits", "files")


def status(name: AnySource = None, as_json: AsJson = False) -> None:
    """Show where each source's sweep stands."""
    from lineage_pipeline.workspace.sweeps import sweep_control

    with sweep_control(workspace_here()) as control:
        answer = control.status(name) if name else list(map(control.status, control.workspace.sources))
    show(answer, as_json=as_json, columns=("source", "status", "stale", "budget_has_room_now", "scope"))


def history(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="A source, a table or table.column. Default: all sources.")
    ] = None,
    changes: Annotated[
        bool, Option("--changes", help="List all changes of lineage, or take NAME for a table though a source has it.")
    ] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List the outcomes of a source's cycles, or when a table's or a column's lineage changed. The newest first."""
    from lineage_pipeline.workspace.changes import lineage_history
    from lineage_pipeline.workspace.sweeps import sweep_control

    workspace = workspace_here()
    with sweep_control(workspace) as control:
        outcomes = control.history(name, limit)
    if not changes and (outcomes or name in (None, *workspace.sources)):
        show(outcomes, as_json=as_json, columns=_OUTCOME)
        return
    rows = lineage_history(workspace, name, limit)
    if not as_json:
        rows = [row | {"commits": [commit[:8] for commit in row["commits"]]} for row in rows]
    show(rows, as_json=as_json, columns=_CHANGE)


def queue(name: AnySource = None, limit: Limit = 50, as_json: AsJson = False) -> None:
    """List the objects that wait, and those that were dropped."""
    from lineage_pipeline.workspace.sweeps import sweep_control

    with sweep_control(workspace_here()) as control:
        answer = control.queue(name, limit) if name else [control.queue(n, limit) for n in control.workspace.sources]
    show(answer, as_json=as_json, columns=("source", "waiting", "leased", "backing_off", "dropped"))


def cancel(name: AnySource = None) -> None:
    """Stop a sweep. The next one goes on from there."""
    from lineage_pipeline.workspace.sweeps import sweep_control

    with sweep_control(workspace_here()) as control:
        cancelled = list(filter(control.cancel, [name] if name else control.workspace.sources))
    say(f"Cancelled {', '.join(cancelled)}" if cancelled else "Nothing is running or waiting.")


@budget.callback(invoke_without_command=True)
def _show_budget(context: typer.Context, as_json: AsJson = False) -> None:
    """Show the global token budget."""
    from lineage_pipeline.workspace.budgets import token_budget

    if context.invoked_subcommand is None:
        show(token_budget(workspace_here()), as_json=as_json)


@budget.command("set")
def set_(
    name: Annotated[str | None, Argument(metavar="[SOURCE]", help="Default: the global budget.")] = None,
    tokens: Annotated[str | None, Option(metavar="N", help="The cap on tokens; `null` lifts it.")] = None,
    window_hours: Annotated[str | None, Option(metavar="N", help="The global budget's rolling window.")] = None,
    objects: Annotated[str | None, Option(metavar="N", help="A source's cap on objects in one sweep.")] = None,
    seconds: Annotated[str | None, Option(metavar="N", help="A source's cap on seconds in one sweep.")] = None,
) -> None:
    """Change a budget in lineage.yaml."""
    from lineage_pipeline.workspace.budgets import set_budget

    given = {"tokens": tokens, "window_hours": window_hours, "objects": objects, "seconds": seconds}
    caps = {key: _cap(key, text) for key, text in given.items() if text is not None}
    if not caps:
        raise BadParameter("give at least one cap, such as --tokens 2000000.")
    workspace = set_budget(workspace_here(), name, caps)
    show(workspace.source(name).budget if name else workspace.budget, as_json=False)


def usage(
    name: AnySource = None,
    bucket: Annotated[str, Option(metavar="SPAN", help="hour, day or week.")] = "day",
    cursor: Annotated[str | None, Option(metavar="TEXT", help="The `next_cursor` of the page before.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Show the tokens that paid calls have used."""
    from lineage_pipeline.workspace import budgets

    show(budgets.usage(workspace_here(), name, bucket, cursor, limit), as_json=as_json)


def _cap(key: str, text: str) -> float | None:
    try:
        return None if text.lower() in ("null", "none") else float(text) if "." in text else int(text)
    except ValueError:
        raise BadParameter("it must be a number, or null.", param_hint=f"--{key.replace('_', '-')}") from None
