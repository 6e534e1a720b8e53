"""Writes the report: its data, its Markdown and its page."""

from pathlib import Path

from msgspec import Struct

from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs import vendor
from lineage_pipeline.outputs.flows import all_flows
from lineage_pipeline.outputs.json_files import one_line
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.outputs.report.markdown import full_report, short_summary
from lineage_pipeline.outputs.report.page import render_page
from lineage_pipeline.outputs.report.views import build_views
from lineage_pipeline.outputs.summary import summarise

_PAGE = "report.html"


class Reported(Struct, frozen=True):
    """`path` is where the page will be once the publication ends. `summary` is a few lines of Markdown."""

    path: Path
    summary: str
    cytoscape_inlined: bool


def write_report(generation: Generation, options: OutputOptions, publication: Publication) -> Reported:
    redacted = generation.whole
    summary, flows = summarise(generation), all_flows(redacted.graph.edges)
    views = build_views(redacted, summary, flows, options.views)
    views_json = one_line(views)
    libraries = vendor.load() if options.vendor else None
    publication.stage("views.json").write_bytes(views_json + b"\n")
    publication.stage("report.md").write_bytes(full_report(redacted, summary, flows).encode())
    publication.stage(_PAGE).write_bytes(render_page(views, views_json, libraries).encode())
    return Reported(publication.output_dir / _PAGE, short_summary(summary), cytoscape_inlined=libraries is not None)
