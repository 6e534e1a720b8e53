"""The asset `lineage_report`: the report as a page and as Markdown."""
