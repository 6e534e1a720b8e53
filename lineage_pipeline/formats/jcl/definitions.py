"""CICS resource definitions in a file of their own."""

from lineage_pipeline.formats.jcl.datasets import Datasets
from lineage_pipeline.formats.jcl.expansion import Step
from lineage_pipeline.formats.jcl.utilities import define_cics_files
from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.program.text import running_from
from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.plan.facts import FileFacts


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    recorder = Recorder(text, options, tree)
    definitions = running_from(text, recorder.here(1))
    define_cics_files(Datasets(recorder, Step("", definitions, definitions.place), {}), definitions)
    return recorder.facts()
