"""Finds the jobs that code starts: scripts and notebooks by their path, modules, entry points and main classes."""

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.files.paths import code_file, match_basis
from lineage_pipeline.sdk.parameters import NO_PARAMETERS, Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_NOTEBOOK_SUFFIXES = ("", ".py", ".ipynb", ".sql", ".scala", ".Notebook/notebook-content.py")


def find_job(recorder: Recorder, place: Span, path: str, *, is_notebook: bool = False) -> str | None:
    suffixes = _NOTEBOOK_SUFFIXES if is_notebook else ("",)
    return next(filter(None, (code_file(recorder, path + suffix, place) for suffix in suffixes)), None)


def run_job(
    recorder: Recorder, place: Span, path: Text, parameters: Parameters = NO_PARAMETERS, *, is_notebook: bool = False
) -> None:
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


def run_module(recorder: Recorder, place: Span, module: Text, parameters: Parameters = NO_PARAMETERS) -> None:
    """As `python -m shop.load`."""
    found = (code_file(recorder, module.replace(".", "/") + end, place) for end in (".py", "/__main__.py"))
    if path := next(filter(None, found), None):
        recorder.relate(place, EdgeKind.EXECUTES, path)
    else:
        recorder.report(place, GapCode.JOB_NOT_FOUND, f"the module {module} is run, and is not among the files")


def run_entry_point(
    recorder: Recorder, place: Span, name: Text, parameters: Parameters = NO_PARAMETERS, *, package: str = ""
) -> None:
    """A console script, or the entry point of a wheel of that `package`."""
    recorder.report(place, GapCode.JOB_NOT_FOUND, f"the entry point {name} is run, and is not among the files")


def run_class(recorder: Recorder, place: Span, name: Text, parameters: Parameters = NO_PARAMETERS) -> None:
    """The `main` of a Java or Scala class, by its full name."""
    found = (code_file(recorder, name.replace(".", "/") + end, place) for end in (".scala", ".java"))
    target = f"{next(filter(None, found), '')}#{name.rpartition('.')[2]}.main"
    recorder.relate(place, EdgeKind.EXECUTES, target, f"the class {name} is not among the files")
