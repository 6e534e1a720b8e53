"""The command `lineage trace`, which cites each hop from a source column or a metric to the visuals."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lineage_pipeline.cli.exit_codes import ExitCode
from lineage_pipeline.cli.flags import AsJson
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.core.model.errors import LineageError


def trace(
    start: Annotated[str, Argument(metavar="START", help="schema.table.column, or the path of a metric contract.")],
    root: Annotated[Path, Option(metavar="DIR", help="The working tree.")] = Path(),
    as_json: AsJson = False,
    write: Annotated[bool, Option("--write", help="Also save the Markdown beside the table's mappings.")] = False,
) -> int:
    """Cite each hop from a source column or a metric to the visuals."""
    import json

    import msgspec

    from lineage_pipeline.graph.trace.markdown import as_markdown
    from lineage_pipeline.stages.driver.trace import trace as traced

    found = traced(start, root)
    markdown = as_markdown(found)
    if as_json:
        typer.echo(json.dumps(msgspec.to_builtins(found, enc_hook=str), indent=2))
    else:
        for line in markdown.splitlines():
            say(line)
    if write and found.file:
        _save(root, found.file, markdown)
    return ExitCode.CHECK_FAILED if found.blocker else ExitCode.DONE


def _save(root: Path, name: str, markdown: str) -> None:
    path = root / name
    if not path.resolve().is_relative_to(root.resolve()):
        raise LineageError(f"{path} leads out of the working tree, so it is not written.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(markdown.encode())
    except OSError as error:
        raise LineageError(f"Cannot write {path}: {error.strerror}.") from None
    say(f"Wrote {path}", err=True)
