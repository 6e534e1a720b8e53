"""Python scripts, modules and DAG files. They are followed by a bounded evaluator, and never run or imported."""

from lineage_pipeline.formats.code.python.libraries.sqlmesh import Loading
from lineage_pipeline.formats.code.python.program import Program
from lineage_pipeline.formats.code.python.source import python_source
from lineage_pipeline.formats.code.python.testing import is_test
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.model import A_TEST
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder


def read(text: str, context: Context) -> FileFacts:
    """A test would fill the functions that it calls with made-up names."""
    if is_test(text, context.path):
        return FileFacts(unread=A_TEST)
    program = Program(context.recorder)
    program.run(python_source(context.text))
    # Nothing in the text of a module that only calls a factory says that it has models.
    may_be_loaded = "/models/" in f"/{context.path}"
    if may_be_loaded and program.machine.state(Loading).makes_models and (facts := context.hand_over("sqlmesh")):
        return facts
    program.finish()
    return context.recorder.facts()


def follow(recorder: Recorder) -> None:
    if recorder.received and is_test(recorder.text, recorder.tree.path):
        return
    program = Program(recorder)
    program.run(python_source(recorder.text))
    program.finish()
