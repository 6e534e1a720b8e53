"""Power BI projects. A model's tables and a report's visuals are datasets, named after the model or the report."""

from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.bi.powerbi.model_jobs import read_model_file
from lineage_pipeline.formats.bi.powerbi.reports import read_report
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.program.recorder import Recorder as Recorder
from lineage_pipeline.sdk.tree import Tree as Tree


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    recorder.finds_unplaced = True
    if context.path.lower().endswith((".tmdl", ".bim")):
        read_model_file(text, recorder)
    else:
        read_report(recorder)
    return recorder.facts()
