"""The commands that work on whole graphs: `diff`, `export` and `import`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lineage_pipeline.cli.answers import show
from lineage_pipeline.cli.flags import AsJson, GraphDir, output_dir_here
from lineage_pipeline.cli.terminal import say


class ChangesFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    GITHUB = "github"
    SARIF = "sarif"


ChangeForm = Annotated[ChangesFormat, Option("--format", help="How changes are printed; github gives annotations.")]
Accept = Annotated[
    Path | None, Option(metavar="FILE", help="The breaking changes that are meant. Default: .lineage/accepted.yaml.")
]
AllowPartial = Annotated[bool, Option("--allow-partial", help="Compare scans even if one is PARTIAL.")]


def diff(
    base: Annotated[Path, Argument(metavar="BASE", help="An output folder, or an openlineage.json.")],
    head: Annotated[Path, Argument(metavar="HEAD", help="The later one.")],
    form: ChangeForm = ChangesFormat.TEXT,
    allow_partial: AllowPartial = False,
    accept: Accept = None,
    as_json: AsJson = False,
) -> int:
    """Compare two scans. Exit with 1 if something breaks, and with 2 if only jobs are removed."""
    from lineage_pipeline.core.config.accepted_file import accepted_file_of
    from lineage_pipeline.graph.changes import comparing

    answer = comparing.diff(base, head, allow_partial, accept or accepted_file_of(Path()))
    if as_json:
        show(answer, as_json=True)
    else:
        print_changes(answer, form)
    return int(answer["exit_code"])


def print_changes(answer: dict[str, Any], form: ChangesFormat) -> None:
    from lineage_pipeline.outputs.changes import FORMS

    for line in FORMS[form](answer):
        say(line)


def export(
    form: Annotated[str, Option("--format", metavar="FORMAT", help="json, neo4j or mermaid.")] = "json",
    around: Annotated[str | None, Option(metavar="NAME", help="The dataset whose neighbourhood Mermaid draws.")] = None,
    depth: Annotated[int, Option(metavar="N", min=1, help="The levels that Mermaid draws on each side.")] = 2,
    graph: GraphDir = None,
) -> None:
    """Write the graph to standard output."""
    from lineage_pipeline.stages.driver.transfer import export_graph

    sys.stdout.buffer.write(export_graph(graph or output_dir_here(), form, around, depth).encode())


def import_(
    file: Annotated[Path, Argument(metavar="FILE", help="What `lineage export` wrote.")],
    output_dir: Annotated[Path, Option(metavar="DIR", help="Where the outputs go.")] = Path("lineage-out"),
) -> None:
    """Write all the outputs of an exported graph."""
    from lineage_pipeline.stages.driver.transfer import import_graph

    import_graph(file, output_dir)
    say(f"Wrote {output_dir}")
