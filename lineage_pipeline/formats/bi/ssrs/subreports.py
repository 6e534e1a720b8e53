"""Follows a subreport to the report that it shows."""

from collections.abc import Iterator

from lineage_pipeline.formats.bi.ssrs.files import REPORTS, find_file, last_name
from lineage_pipeline.formats.bi.ssrs.layout import Layout
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.semantic import Dashboard, Visual
from lineage_pipeline.sdk.tree import Tree


def subreports_of(layout: Layout, context: Context) -> Iterator[Dashboard]:
    """Each has the columns of all that the other report and its subreports show. Its parameters filter it."""
    for subreport in layout.subreports:
        reference = subreport.text_at("ReportName")
        if find_file(reference, REPORTS, context.tree) is None:
            context.gap(
                f"the subreport {last_name(reference)} is not among the files", reference, GapCode.REFERENCE_NOT_FOUND
            )
        elif shown := [(reference.place, visual) for visual in _shown_by(reference, context.tree)]:
            name, passed = layout.item_name(subreport), layout.passed_to(subreport)
            yield Dashboard(layout.file.name, name, shown, layout.file.server, passed)


def _shown_by(reference: str, tree: Tree) -> Iterator[Visual]:
    pending, seen = [(reference, tree)], set[str]()
    while pending:
        reference, tree = pending.pop()
        if (file := find_file(reference, REPORTS, tree)) and file.tree.path not in seen:
            seen.add(file.tree.path)
            layout = Layout(file.root, file.named)
            yield from layout.visuals
            pending += ((inner.text_at("ReportName"), file.tree) for inner in layout.subreports)
