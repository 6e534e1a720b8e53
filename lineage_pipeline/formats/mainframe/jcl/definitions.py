"""Reads a file of CICS resource definitions."""

from lineage_pipeline.formats.mainframe.jcl.datasets import Datasets
from lineage_pipeline.formats.mainframe.jcl.expansion import JclStep
from lineage_pipeline.formats.mainframe.jcl.utilities import define_cics_files
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.plans import FileFacts


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    definitions = recorder.text
    define_cics_files(Datasets(recorder, JclStep("", definitions, definitions.place), {}), definitions)
    return recorder.facts()
