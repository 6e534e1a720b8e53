"""Java and Scala. Both become Python's syntax tree, so that one evaluator knows JDBC and Spark for all three."""

import re

from lineage_pipeline.formats.jvm.sources import jvm_source
from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.python.program import Program
from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.plan.facts import FileFacts

_TEST = re.compile(r"(?:^|/)src/(?:test|it)/")


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    if _TEST.search(tree.path):
        return FileFacts(unread=Unread("a test"))
    program = Program(Recorder(text, options, tree), jvm_source)
    program.run(jvm_source(text, tree.path))
    return program.facts()
