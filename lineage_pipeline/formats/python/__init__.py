"""Python scripts, modules and DAG files. They are followed by a bounded evaluator, and never run or imported."""

import posixpath
import re

from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.python.program import Program
from lineage_pipeline.formats.python.source import python_source
from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.plan.facts import FileFacts

_TEST_NAME = re.compile(r"test_.*|.*_tests?\.py|tests\.py|conftest\.py")
_TEST_CODE = re.compile(r"^\s*(?:def test|(?:import|from) (?:pytest|unittest)\b)", re.MULTILINE)


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    """A test would fill the functions that it calls with made-up names."""
    if _TEST_NAME.fullmatch(posixpath.basename(tree.path).lower()) and _TEST_CODE.search(text):
        return FileFacts(unread=Unread("a test"))
    program = Program(Recorder(text, options, tree))
    program.run(python_source(text, tree.path))
    return program.facts()
