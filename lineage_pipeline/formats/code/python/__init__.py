"""Python scripts, modules and DAG files. They are followed by a bounded evaluator, and never run or imported."""

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import A_TEST
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.code.python.program import Program
from lineage_pipeline.formats.code.python.source import python_source
from lineage_pipeline.formats.code.python.testing import is_test
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.tree import Tree


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    """A test would fill the functions that it calls with made-up names."""
    if is_test(text, tree.path):
        return FileFacts(unread=A_TEST)
    program = Program(Recorder(text, options, tree))
    program.run(python_source(text, tree.path))
    return program.facts()
