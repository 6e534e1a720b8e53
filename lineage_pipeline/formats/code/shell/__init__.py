"""Shell scripts. They are read, and never run."""

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.shell.script import run_script
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import running_from
from lineage_pipeline.sdk.tree import Tree


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    recorder = Recorder(text, options, tree)
    run_script(recorder, running_from(text, recorder.here(1)))
    return recorder.facts()
