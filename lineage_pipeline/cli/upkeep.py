"""The commands that say what to do about an estate: `unused`, `rebuild` and `gaps`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lineage_pipeline.cli import answers
from lineage_pipeline.cli.flags import AsJson, GraphDir
from lineage_pipeline.cli.questions import Baseline, IgnoredGaps, Name, Offset, opened, print_answer
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text import upkeep as text

_ROWS_IN_JSON = 1000
PageSize = Annotated[
    int | None, Option("--limit", metavar="N", min=1, help="The most rows. Default: a screenful, or 1,000 in JSON.")
]


def unused(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="Tables. Default: all.")] = None,
    prefix: Annotated[
        str | None, Option(metavar="TEXT", help="All tables with a name, or a tail, that starts so.")
    ] = None,
    sure: Annotated[bool, Option("--sure", help="List only what has no doubts.")] = False,
    ignore_gaps: IgnoredGaps = None,
    graph: GraphDir = None,
    limit: PageSize = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """List the tables and columns that nothing uses."""
    with opened(graph) as queries:
        limit = limit or (_ROWS_IN_JSON if as_json else 100)
        answer = queries.unused(names or (), prefix, sure, ignore_gaps or (), limit, offset)
    print_answer(answer, text.unused, as_json)


def rebuild(
    name: Name,
    downstream_only: Annotated[
        bool, Option("--downstream-only", help="It is mended already, so leave out the jobs that write it.")
    ] = False,
    graph: GraphDir = None,
    limit: PageSize = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Show what to run again after bad data, and in which order."""
    with opened(graph) as queries:
        answer = queries.rebuild(name, downstream_only, limit or (_ROWS_IN_JSON if as_json else 100), offset)
    print_answer(answer, text.rebuild, as_json)


def gaps(
    baseline: Baseline = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Accept all of today's gaps, in this file, for `check --baseline`.")
    ] = None,
    graph: GraphDir = None,
    limit: PageSize = None,
    offset: Offset = 0,
    as_json: AsJson = False,
) -> None:
    """Group what could not be read by its cause, with the fixes."""
    with opened(graph) as queries:
        if not write_baseline:
            answer = queries.gaps(limit or (_ROWS_IN_JSON if as_json else 10), offset, baseline=baseline)
            print_answer(answer, text.gaps, as_json)
        elif as_json:
            answers.show({"accepted": queries.write_baseline(write_baseline)}, as_json=True)
        else:
            say(f"Gaps accepted in {write_baseline}: {queries.write_baseline(write_baseline):,}")
