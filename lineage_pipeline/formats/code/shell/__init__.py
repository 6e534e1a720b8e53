"""Shell scripts. They are read, and never run."""

from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.shell.script import run_script
from lineage_pipeline.sdk.context import Context


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    run_script(recorder, recorder.text)
    return recorder.facts()
