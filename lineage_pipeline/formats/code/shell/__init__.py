"""Shell scripts. They are read, and never run."""

from lineage_pipeline.formats.code.shell.script import run_file
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.plans import FileFacts


def read(text: str, context: Context) -> FileFacts:
    run_file(context.recorder)
    return context.recorder.facts()
