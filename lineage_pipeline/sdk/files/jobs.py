"""Finds the jobs that code starts: scripts and notebooks by their path, modules, entry points and main classes.

Each function records that the current job `executes` what it finds, or a gap. Where the `parameters` decide which data
the script uses, the current job also gets the script's edges.
"""

import re
from collections.abc import Sequence

from lineage_pipeline.core.model.confidence import BY_END_OF_PATH, Basis, Confidence
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.files.binding import run_script
from lineage_pipeline.sdk.files.entry_points import find_entry_point, module_file
from lineage_pipeline.sdk.files.jvm_classes import scala_file
from lineage_pipeline.sdk.files.paths import code_file, match_basis, nearest
from lineage_pipeline.sdk.parameters import NO_PARAMETERS, Parameters
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.text import Text

_NAMED_LIKE_THE_JOB = Basis(Confidence.INFERRED, "the script has the name of the job")
_NOTEBOOK_SUFFIXES = ("", ".py", ".ipynb", ".sql", ".scala", ".Notebook/notebook-content.py")
# Most programs have a file of such a name, so in `reports/main.py` it is the folder that tells which.
_COMMON_NAME = re.compile(r"[\w.-]*(?<!\.)/(?:main|__main__|cli)\.py")


def find_job(recorder: Recorder, place: Span, path: str, *, is_notebook: bool = False) -> str | None:
    suffixes = _NOTEBOOK_SUFFIXES if is_notebook else ("",)
    # Synapse's Git folder has all its notebooks side by side, whichever folder shows them.
    folder = "" if place.file.endswith(".json") and "/" not in place.file else "notebook/"
    if is_notebook and (in_synapse := recorder.tree.find(f"{folder}{path.rpartition('/')[2]}.json")):
        return nearest(in_synapse, place.file)
    found = next(filter(None, (code_file(recorder, path + suffix, place) for suffix in suffixes)), None)
    is_relative = _COMMON_NAME.fullmatch(path) and not path.startswith("/") and not recorder.holes.occurs_in(path)
    if found and is_relative and "/" in found and match_basis(path, found, place) is BY_END_OF_PATH:
        return found if f"/{found}".endswith(f"/{path}") else None
    return found


def run_job(
    recorder: Recorder, place: Span, path: Text, parameters: Parameters = NO_PARAMETERS, *, is_notebook: bool = False
) -> None:
    """A script, a notebook or a SQL file."""
    if found := find_job(recorder, place, path, is_notebook=is_notebook):
        run_script(recorder, place, found, parameters, path.basis.weakest(match_basis(path, found, place)))
    else:
        _report_missing(recorder, place, path.rpartition("/")[2])


def run_function(
    recorder: Recorder, place: Span, path: Text, name: str, parameters: Parameters = NO_PARAMETERS
) -> None:
    """One function of a file, such as a Lambda's handler. What it is called with is unknown."""
    if found := find_job(recorder, place, path):
        run_script(recorder, place, found, parameters, path.basis.weakest(match_basis(path, found, place)), str(name))
    else:
        _report_missing(recorder, place, path.rpartition("/")[2])


def run_module(recorder: Recorder, place: Span, module: Text, parameters: Parameters = NO_PARAMETERS) -> None:
    """As `python -m shop.load`."""
    if path := module_file(recorder.tree, module, place.file):
        run_script(recorder, place, path, parameters, module.basis)
    else:
        _report_missing(recorder, place, f"the module {module}")


def run_entry_point(
    recorder: Recorder, place: Span, name: Text, parameters: Parameters = NO_PARAMETERS, *, package: str = ""
) -> None:
    """A console script, or the entry point of a wheel. One that the wheel lacks is a function of its `package`."""
    entry = find_entry_point(recorder.tree, name, place.file, package)
    if entry and entry.path:
        run_script(recorder, place, entry.path, parameters, name.basis, entry.function)
    elif not entry and package and (path := module_file(recorder.tree, package, place.file, in_package="__init__")):
        run_script(recorder, place, path, parameters, name.basis, str(name))
    else:
        _report_missing(recorder, place, f"the entry point {name}")


def run_class(recorder: Recorder, place: Span, name: Text, parameters: Parameters = NO_PARAMETERS) -> None:
    """The `main` of a Java or Scala class, by its full name."""
    found = (code_file(recorder, name.replace(".", "/") + suffix, place) for suffix in (".scala", ".java"))
    package, _, own_name = name.rpartition(".")
    if path := next(filter(None, found), None) or scala_file(recorder, own_name, [package], place.file):
        run_script(recorder, place, path, parameters, name.basis, f"{own_name}.main")
    else:
        _report_missing(recorder, place, f"the class {name}")


def start_job(recorder: Recorder, place: Span, service: str, name: str) -> None:
    """A job that a service knows by its name, and that a file defines under the label `service:name`."""
    what = f"the {service} job {name}" if name else f"the {service} job that is started here"
    recorder.relate(place, EdgeKind.EXECUTES, f"{service}:{name}", f"no scanned file defines {what}")


def start_glue_job(recorder: Recorder, place: Span, name: Text, arguments: Sequence[Text]) -> None:
    """Where no Terraform can define it, its script is the one of its name. The job may have further arguments."""
    spellings = () if recorder.holes.occurs_in(name) else {name, name.replace("-", "_")}
    scripts = [path for spelling in spellings for path in recorder.tree.find(f"{spelling}.py")]
    if len(scripts) == 1 and not recorder.tree.below("", ".tf"):
        given = Parameters([*arguments, recorder.hole("arguments", place)]) if arguments else NO_PARAMETERS
        run_script(recorder, place, scripts[0], given, _NAMED_LIKE_THE_JOB)
    else:
        start_job(recorder, place, "glue", name)
        if arguments[1:] and spellings and not recorder.muted:
            recorder.run_code("terraform", EmbeddedCode(Text("", place), words=[name, *arguments]))


def _report_missing(recorder: Recorder, place: Span, what: str) -> None:
    recorder.report(place, GapCode.JOB_NOT_FOUND, f"{what} is run, and is not among the files")
