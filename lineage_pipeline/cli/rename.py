"""The command `lineage rename`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lineage_pipeline.cli import answers
from lineage_pipeline.cli.flags import AsJson, GraphDir, Limit, output_dir_here
from lineage_pipeline.cli.questions import Name, Offset, opened
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.layout import counted


def rename(
    name: Name,
    new_name: Annotated[str, Argument(metavar="NEW_NAME", help="The new name, without qualifiers.")],
    root: Annotated[
        Path | None, Option(metavar="PATH", help="The folder that was scanned, or that of lineage.yaml. Default: here.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Change the files, all or none.")] = False,
    propagate: Annotated[bool, Option("--propagate", help="Carry the new name down every plain copy.")] = False,
    dialect: Annotated[str | None, Option(metavar="NAME", help="The SQL dialect. Default: that of the scan.")] = None,
    graph: GraphDir = None,
    limit: Limit = 1000,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Print a checked patch that renames a column or a table."""
    if graph or output_dir_here().is_dir():
        with opened(graph) as queries:
            answer = queries.rename(name, new_name, root, write, propagate, limit, offset, dialect=dialect)
    else:
        from lineage_pipeline.graph.query.answers import Page
        from lineage_pipeline.graph.query.rename_request import RenameRequest
        from lineage_pipeline.workspace.renaming import rename_on_disk

        request = RenameRequest(name, new_name, root, write, propagate, dialect, Page(limit, offset))
        answer = rename_on_disk(request, None, output_dir_here())
    if as_json:
        answers.show(answer, as_json=True)
    else:
        _print_patches(answer["patches"])
        _print_summary(answer)


def _print_patches(patches: list[dict[str, Any]]) -> None:
    """Only the patch goes to standard output, and into a pipe byte for byte."""
    for patch in patches:
        text = (f"Source: {patch['source']}\n" if len(patches) > 1 else "") + patch["patch"]
        if sys.stdout.isatty():
            for line in text.expandtabs(4).splitlines():
                say(line, colour={"-": "red", "+": "green"}.get(line[:1]))
        else:
            sys.stdout.flush()
            sys.stdout.buffer.write(text.encode())
            sys.stdout.flush()


def _print_summary(answer: dict[str, Any]) -> None:
    size = f"{counted(answer['count'], 'edit')} in {counted(answer['files'], 'file')}"
    if not answer["count"]:
        say("Nothing was renamed: no place could be edited safely.", colour="yellow", err=True)
    elif answer["written"]:
        say(f"{size} written.", err=True)
    else:
        say(f"{size}, checked but not written. --write does that.", err=True)
    if others := [f"{place['dataset']}.{place['column']}" for place in answer["renamed"][1:] if place["column"]]:
        say(f"These get the new name too: {', '.join(others)}", err=True)
    if not answer["written"] and any(patch["masked"] for patch in answer["patches"]):
        say("A secret in the patch is masked, so it does not apply. Use --write.", colour="yellow", err=True)
    if answer["manual"]:
        say(f"Left for manual work: {counted(len(answer['manual']), 'place')}", colour="yellow", err=True)
    sources = {part["source"] for part in (*answer["patches"], *answer["manual"])}
    for entry in answer["manual"]:
        source = f"{entry['source']}/" if len(sources) > 1 else ""
        say(f"  {source}{entry['file']}:{entry['line']}: {entry['reason']}", err=True)
