"""Reads Power BI projects and files. A model's tables and a report's visuals become datasets."""

from lineage_pipeline.formats.bi.powerbi import packed, scripts
from lineage_pipeline.formats.bi.powerbi.model import load_model
from lineage_pipeline.formats.bi.powerbi.model_file import read_model_file
from lineage_pipeline.formats.bi.powerbi.reports import read_report
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.semantic import lower


def read(text: str, context: Context) -> None:
    path = context.path.lower()
    if path.endswith(packed.SUFFIXES):
        packed.read_packed(text, context)
    elif path.endswith(scripts.SUFFIXES):
        scripts.read_script(text, context)
    elif not path.endswith((".tmdl", ".bim")):
        read_report(context.recorder)
    elif "/tmdlscripts/" not in path:
        file = read_model_file(text, context.path)
        if file.tables or file.relationships or file.usages or file.mentions:  # Otherwise it needs no other file.
            model = load_model(context.path, context.tree)
            lower(context.recorder, model.semantic, model, mentions=file.mentions)
