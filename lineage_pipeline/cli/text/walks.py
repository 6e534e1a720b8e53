"""The text of `lineage upstream` and `lineage downstream`: a tree, or for a large answer one entry for each job."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import PurePosixPath
from typing import NamedTuple

from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.caveats import as_far_as_read
from lineage_pipeline.cli.text.layout import counted, listing, say_wrapped, shortened, width
from lineage_pipeline.cli.text.phrases import (
    Answer,
    columns_of,
    extent,
    grouped,
    lines_of,
    name_of,
    say_who_is_affected,
)

_DECIDE_ROWS = ("JOIN", "FILTER", "GROUP_BY", "SORT")
_COMPUTE = ("TRANSFORMATION", "AGGREGATION")
_LONGEST_TREE = 40
_DEEPEST_INDENT = 16
_MOST_JOBS, _MOST_DATASETS, _MOST_COLUMNS, _MOST_CONSTANTS = 15, 6, 4, 3


class _Line(NamedTuple):
    level: int
    text: str


def walk(answer: Answer, *, downstream: bool, in_full: bool = False) -> None:
    """Upstream, what only decides rows is the same for each column of a table, and soon is most of the estate."""
    rows, summary = answer["results"], answer["summary"]
    if not rows:
        say_wrapped(f"{name_of(answer)}: nothing{as_far_as_read(answer)}")
        return
    reach = f"{'goes to' if downstream else 'comes from'} {extent(summary)}, by {counted(summary['jobs'], 'job')}"
    say_wrapped(f"{name_of(answer)} {reach}{as_far_as_read(answer)}.")
    say_who_is_affected(summary, in_full=in_full)
    of_values = rows if downstream or in_full else _of_values(rows)
    if not (downstream or answer["truncated"] or answer["deeper"]):
        _say_origins(_of_values(rows))
    say()
    lines = list(_tree(of_values, folds_rows=not (downstream or in_full)))
    if in_full or len(lines) <= _LONGEST_TREE:
        for line in lines:
            say_wrapped(line.text, 2 * min(line.level, _DEEPEST_INDENT))
    else:
        _by_job(of_values, downstream)
    shown = {None, *(row["dataset"] for row in of_values)}
    if further := [row["dataset"] for row in rows if row["dataset"] not in shown]:
        say()
        say_wrapped(f"Further up, these bear only on its rows (--all shows how): {listing(further, 2)}")
    if answer["deeper"]:
        say("There is more beyond this depth.", colour="yellow")


def _of_values(rows: list[Answer]) -> list[Answer]:
    """Without what lies behind a join, a filter, a grouping or a sort, unless nothing else is there."""
    below, targets = grouped(rows, itemgetter("via")), set(map(name_of, rows))
    reached = [via for via, own in below.items() if own[0]["depth"] == rows[0]["depth"] or via not in targets]
    seen = set(reached)
    for via in reached:
        found = {name_of(row) for row in below.get(via, ()) if row["subtype"] not in _DECIDE_ROWS} - seen
        reached += found
        seen |= found
    return [row for row in rows if row["via"] in seen] if not _only_decide_rows(below[rows[0]["via"]]) else rows


def _only_decide_rows(rows: list[Answer]) -> bool:
    return all(row["subtype"] in _DECIDE_ROWS for row in rows)


def _say_origins(rows: list[Answer]) -> None:
    made = {row["via"] for row in rows}
    ends = (row for row in rows if row["dataset"] and row["subtype"] not in _DECIDE_ROWS and name_of(row) not in made)
    origins = [columns_of(own, _MOST_COLUMNS) for own in grouped(ends, itemgetter("dataset")).values()]
    if origins and rows[-1]["depth"] > 1:
        say_wrapped(f"Starts at: {listing(origins, _MOST_DATASETS)}")


def _tree(rows: list[Answer], *, folds_rows: bool) -> Iterator[_Line]:
    """A node's own neighbours are listed once, under its first appearance."""
    below = grouped(rows, itemgetter("via"))
    expanded, folded = set[str](), set[str]()
    folds_rows = folds_rows and not _only_decide_rows(below[rows[0]["via"]])
    while below:
        root = next(iter(below))
        pending: list[tuple[int, str, list[_Line]]] = [(0, root, [_Line(0, root)])]
        while pending:
            level, name, (first, *others) = pending.pop()
            yield first._replace(text=f"{first.text}, as above") if name in expanded else first
            yield from others
            if not (own := below.pop(name, None)):
                continue
            expanded.add(name)
            deciding = [row for row in own if folds_rows and row["subtype"] in _DECIDE_ROWS]
            # Each column of a table has the same ones.
            summaries = [text for text in _row_deciders(deciding) if text not in folded]
            folded.update(summaries)
            pending += ((level + 1, "", [_Line(level + 1, text)]) for text in reversed(summaries))
            neighbours = grouped((row for row in own if not (deciding and row["subtype"] in _DECIDE_ROWS)), name_of)
            for neighbour, edges in reversed(neighbours.items()):
                pending.append((level + 1, neighbour, list(_neighbour(edges, level + 1))))


def _neighbour(edges: list[Answer], level: int) -> Iterator[_Line]:
    """All the edges between two nodes, in one line. Constants count as one node, and so do bare queries."""
    first = min(edges, key=lambda edge: edge["kind"] != "direct")
    is_constant = first["constant"]
    how = "" if is_constant else listing(edge["subtype"].lower() for edge in edges if edge["subtype"])
    name = "constant" if is_constant else name_of(first)
    expressions = dict.fromkeys(
        edge["expression"] for edge in (first, *edges) if edge["subtype"] not in (None, "IDENTITY")
    )
    if expressions:
        room = max(width() // 2, 30)
        shown = listing((shortened(text, room) for text in expressions), _MOST_CONSTANTS if is_constant else 1, "; ")
        how = f"{how}: {shown}" if how else shown
    yield _Line(level, "  ".join(filter(None, (name, how, f"({_cited(edges)})"))))
    passed = (
        f"through {_passed(point)}: {shortened(point['expression'], width() // 2)}  ({lines_of([point['evidence']])})"
        for edge in edges
        for point in edge["through"]
    )
    yield from (_Line(level + 1, text) for text in dict.fromkeys(passed))


def _row_deciders(rows: list[Answer]) -> Iterator[str]:
    for own in grouped(rows, itemgetter("dataset")).values():
        roles = listing(row["subtype"].lower() for row in own)
        yield f"rows by {columns_of(own, _MOST_COLUMNS)}  {roles}  ({_cited(own)})"


def _by_job(rows: list[Answer], downstream: bool) -> None:
    """The nearest first. Each job has what it takes upstream, and what it makes downstream."""
    jobs = list(grouped(rows, itemgetter("job")).items())
    for job, own in jobs[:_MOST_JOBS]:
        say_wrapped(f"{job}  (step {own[0]['depth']})", colour="cyan")
        computed = (row["expression"] for row in own if row["depth"] == 1 and row["subtype"] in _COMPUTE)
        if not downstream and (expressions := listing((shortened(text, width() - 20) for text in computed), 1, "; ")):
            say_wrapped(f"as {expressions}", 2)
        carrying = (row for row in own if row["dataset"] and (downstream or row["subtype"] not in _DECIDE_ROWS))
        datasets = list(grouped(carrying, itemgetter("dataset")).values())
        for taken in datasets[:_MOST_DATASETS]:
            say_wrapped(f"{'to' if downstream else 'from'} {columns_of(taken, _MOST_COLUMNS)}", 2)
        if len(datasets) > _MOST_DATASETS:
            say_wrapped(f"and {counted(len(datasets) - _MOST_DATASETS, 'more dataset')}", 2)
        if constants := sum(row["constant"] for row in own):
            say_wrapped(f"from {counted(constants, 'constant')}", 2)
        listed = {taken[0]["dataset"] for taken in datasets}
        if deciding := [row["dataset"] for row in own if row["dataset"] and row["dataset"] not in listed]:
            say_wrapped(f"rows by {listing(deciding, 2)}", 2)
    more = f"And {counted(len(jobs) - _MOST_JOBS, 'more job')}. " if len(jobs) > _MOST_JOBS else ""
    say_wrapped(f"{more}--all shows each column and expression, and --depth fewer steps.", colour="yellow")


def _cited(edges: list[Answer]) -> str:
    tiers = {edge["confidence"] for edge in edges}
    doubt = next((f", {tier}" for tier in ("speculative", "inferred") if tier in tiers), "")
    files = grouped((edge["evidence"] for edge in edges), itemgetter("file"))
    return listing(map(lines_of, files.values()), 2, " ") + doubt


def _passed(waypoint: Answer) -> str:
    """A routine by its own name, and an ephemeral model by that of its file."""
    path, _, routine = waypoint["job"].partition("#")
    return routine or ".".join(filter(None, (PurePosixPath(path).stem, waypoint["column"])))
