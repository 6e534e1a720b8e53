"""CICS resource definitions in a file of their own."""

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.mainframe.jcl.datasets import Datasets
from lineage_pipeline.formats.mainframe.jcl.expansion import Step
from lineage_pipeline.formats.mainframe.jcl.utilities import define_cics_files
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import running_from
from lineage_pipeline.sdk.tree import Tree


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    recorder = Recorder(text, options, tree)
    definitions = running_from(text, recorder.here(1))
    define_cics_files(Datasets(recorder, Step("", definitions, definitions.place), {}), definitions)
    return recorder.facts()
