"""Power BI projects. A model's tables and a report's visuals are datasets, named after the model or the report."""

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.bi.powerbi.model_jobs import read_model_file
from lineage_pipeline.formats.bi.powerbi.reports import read_report
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.tree import Tree


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    recorder = Recorder(text, options, tree, finds_unplaced=True)
    if tree.path.lower().endswith((".tmdl", ".bim")):
        read_model_file(text, recorder)
    else:
        read_report(recorder)
    return recorder.facts()
