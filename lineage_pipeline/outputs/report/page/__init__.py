"""report.html: its template, styles and scripts, and the code that joins them into one file."""

from lineage_pipeline.outputs.report.page.assemble import render_page

__all__ = ["render_page"]
