"""Shell scripts. They are read, and never run."""

from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.program.text import running_from
from lineage_pipeline.formats.shell.script import run_script
from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.plan.facts import FileFacts


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    recorder = Recorder(text, options, tree)
    run_script(recorder, running_from(text, recorder.here(1)))
    return recorder.facts()
