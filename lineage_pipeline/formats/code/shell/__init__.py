"""Shell scripts. They are read, and never run."""

from lineage_pipeline.formats.code.shell.script import run_script
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.plans import FileFacts


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    run_script(recorder, recorder.text)
    return recorder.facts()
