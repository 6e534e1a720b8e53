"""Shell scripts. They are read, and never run."""

from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.shell.script import run_script
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.program.recorder import Recorder as Recorder
from lineage_pipeline.sdk.program.text import running_from
from lineage_pipeline.sdk.tree import Tree as Tree


def read(text: str, context: Context) -> FileFacts:
    recorder = context.recorder
    run_script(recorder, running_from(text, recorder.here(1)))
    return recorder.facts()
