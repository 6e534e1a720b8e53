"""Finds the jobs that code starts by their path: scripts, notebooks and packages."""

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.files.paths import code_file, match_basis
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_NOTEBOOK_SUFFIXES = ("", ".py", ".ipynb", ".sql", ".scala", ".Notebook/notebook-content.py")


def find_job(recorder: Recorder, place: Span, path: str, *, is_notebook: bool = False) -> str | None:
    suffixes = _NOTEBOOK_SUFFIXES if is_notebook else ("",)
    return next(filter(None, (code_file(recorder, path + suffix, place) for suffix in suffixes)), None)


def run_job(recorder: Recorder, place: Span, path: Text, *, is_notebook: bool = False) -> None:
    name = path.rpartition("/")[2]
    if found := find_job(recorder, place, path, is_notebook=is_notebook):
        recorder.relate(
            place,
            EdgeKind.EXECUTES,
            found,
            f"{name} is run, and was not read",
            path.basis.weakest(match_basis(path, found, place)),
        )
    else:
        recorder.report(place, GapCode.JOB_NOT_FOUND, f"{name} is run, and is not among the files")
