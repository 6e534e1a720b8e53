"""The commands `lineage source` and `lineage scope`, which manage the sources in `lineage.yaml`."""

from typing import Annotated

import typer
from typer import Argument, BadParameter, Option

from lineage_pipeline.cli.answers import show
from lineage_pipeline.cli.exit_codes import ExitCode
from lineage_pipeline.cli.flags import AsJson, Limit, SourceName
from lineage_pipeline.cli.terminal import complain, say
from lineage_pipeline.cli.workspace import workspace_here
from lineage_pipeline.core.model.sweeps import ScopeMode

source = typer.Typer(
    name="source", help="Edit the sources of lineage.yaml. Its comments are kept.", rich_markup_mode=None
)

Branch = Annotated[str | None, Option(metavar="NAME", help="The Git branch. Default: the remote's own.")]
Dialect = Annotated[str | None, Option(metavar="NAME", help="The SQL dialect.")]
Connection = Annotated[str | None, Option(metavar="NAME", help="A connection of lineage.yaml.")]
Owner = Annotated[str | None, Option(metavar="NAME", help="Who owns the source.")]


@source.command()
def add(
    locations: Annotated[
        list[str], Argument(metavar="LOCATION...", help="Folders, Git URLs, SQLite files, or a database's name.")
    ],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Default: the location's last part.")] = None,
    kind: Annotated[
        str | None, Option("--type", metavar="TYPE", help="folder, git, postgres, or another type.")
    ] = None,
    branch: Branch = None,
    dialect: Dialect = None,
    connection: Connection = None,
    url_env: Annotated[str | None, Option(metavar="VARIABLE", help="Makes a connection to the URL in it.")] = None,
    owner: Owner = None,
    as_json: AsJson = False,
) -> int:
    """Try each location out, and add those that can be read."""
    from lineage_pipeline.workspace.registry import add_sources

    if name and len(locations) > 1:
        raise BadParameter("it can name only one source.", param_hint="--name")
    keys = {"name": name, "type": kind, "branch": branch, "dialect": dialect, "connection": connection, "owner": owner}
    results = add_sources(workspace_here(), locations, keys, url_env)
    if as_json:
        show(results, as_json=True)
    for result in () if as_json else results:
        if result["error"]:
            complain(f"{result['location']}: {result['error']}")
        else:
            say(f"Added {result['name']}")
    return ExitCode.USAGE if any(result["error"] for result in results) else ExitCode.DONE


@source.command()
def update(
    name: SourceName,
    path: Annotated[str | None, Option(metavar="DIR", help="The folder.")] = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="The Git remote.")] = None,
    branch: Branch = None,
    dialect: Dialect = None,
    connection: Connection = None,
    owner: Owner = None,
    kind: Annotated[str | None, Option("--type", metavar="TYPE", help="Its type.")] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="Settings for a tree that you cannot write to.")] = None,
    aliases: Annotated[str | None, Option(metavar="FILE", help="Its aliases.")] = None,
    select: Annotated[list[str] | None, Option(metavar="NAME", help="What a connector reads. May be repeated.")] = None,
    warehouse: Annotated[str | None, Option(metavar="NAME", help="Where a connector's queries run.")] = None,
    history_days: Annotated[str | None, Option(metavar="N", help="The days of query history to read.")] = None,
    scanner: Annotated[str | None, Option(metavar="NAME", help="A custom source's scanner.")] = None,
    others: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Any key, with a YAML value: budget.seconds=600. May be repeated."),
    ] = None,
) -> None:
    """Change a source's keys. An empty value removes one."""
    from lineage_pipeline.core.config.editing import Document, parse_assignment
    from lineage_pipeline.workspace.registry import update_source

    keys: Document = {"type": kind, "path": path, "url": url, "branch": branch, "dialect": dialect, "owner": owner}
    keys |= {"connection": connection, "config": config, "aliases": aliases, "scanner": scanner, "warehouse": warehouse}
    keys["select"] = select and ([*filter(None, select)] or "")
    days = [] if history_days is None else [f"history_days={history_days}"]
    keys |= map(parse_assignment, [*days, *(others or ())])
    if all(value is None for value in keys.values()):
        raise BadParameter("give a key to change.")
    update_source(workspace_here(), name, keys)
    say(f"Updated {name}")


@source.command()
def remove(name: SourceName) -> None:
    """Remove a source. Its lineage goes at the next sweep."""
    from lineage_pipeline.workspace.registry import remove_source

    remove_source(workspace_here(), name)
    say(f"Removed {name}")


@source.command("test")
def test_(
    names: Annotated[list[str] | None, Argument(metavar="SOURCE...", help="Default: all.")] = None,
    as_json: AsJson = False,
) -> int:
    """Check that sources can be read, and name the grant that is missing."""
    from lineage_pipeline.workspace.registry import check_access

    workspace = workspace_here()
    results = [check_access(workspace, name) for name in names or workspace.sources]
    if as_json:
        show(results, as_json=True)
    for result in () if as_json else results:
        found = f"readable, with {result['objects']:,} object{'' if result['objects'] == 1 else 's'}"
        say(f"{result['source']}: {result['error'] or found}")
    return ExitCode.CHECK_FAILED if any(result["error"] for result in results) else ExitCode.DONE


@source.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the sources."""
    from lineage_pipeline.workspace.registry import list_sources

    show(list_sources(workspace_here()), as_json=as_json)


@source.command()
def branches(
    remote: Annotated[str, Argument(metavar="SOURCE_OR_URL", help="A Git source, or a remote.")],
    as_json: AsJson = False,
) -> None:
    """List a remote's branches."""
    from lineage_pipeline.workspace.registry import branches_of

    show(branches_of(workspace_here(), remote), as_json=as_json)


def scope(
    name: SourceName,
    mode: Annotated[ScopeMode | None, Option(help="Whether the patterns say what to read or what to leave.")] = None,
    add: Annotated[list[str] | None, Option(metavar="GLOB", help="A pattern to add; may be repeated.")] = None,
    remove: Annotated[list[str] | None, Option(metavar="GLOB", help="A pattern to remove; may be repeated.")] = None,
    clear: Annotated[bool, Option("--clear", help="Remove all patterns first.")] = False,
    preview: Annotated[bool, Option("--preview", help="Change nothing, and count what would be admitted.")] = False,
    audit: Annotated[bool, Option("--audit", help="List who changed the scope, and when.")] = False,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """Show or change which of a source's objects are read."""
    from lineage_pipeline.workspace.scopes import change_scope, scope_audit

    workspace = workspace_here()
    answer = change_scope(workspace, name, mode=mode, add=add or (), remove=remove or (), clear=clear, preview=preview)
    show(scope_audit(workspace, name, limit) if audit else answer, as_json=as_json)
