"""Finds the models that a command such as `dbt run -s orders` executes."""

import posixpath
import re
from collections.abc import Sequence

from lineage_pipeline.formats.dbt.layout import local_packages
from lineage_pipeline.formats.dbt.manifest import PACKAGE_FOLDERS
from lineage_pipeline.sdk.files.paths import code_file, nearest, project_of
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_DBT_KINDS = {"run": ("model",), "seed": ("seed",), "snapshot": ("snapshot",), "build": ("model", "seed", "snapshot")}


def _project_file(recorder: Recorder, place: Span, folder: Text | None, projects: Sequence[str]) -> str | None:
    """The one in the folder where dbt is run; else the one above the script."""
    if folder and (named := code_file(recorder, f"{folder}/dbt_project.yml", place)):
        return named
    if not folder and (around := project_of(place.file, projects)) is not None:
        return posixpath.join(around, "dbt_project.yml")
    return nearest(projects, place.file)


def _package_folders(recorder: Recorder, folder: str, projects: Sequence[str]) -> list[str]:
    """The folders of a project's local and installed packages, whose models dbt runs with its own."""
    holders = [posixpath.join(folder, name) for name in PACKAGE_FOLDERS]
    installed = (package for package in map(posixpath.dirname, projects) if posixpath.dirname(package) in holders)
    return [*local_packages(recorder.tree, folder), *installed]


def run_command(recorder: Recorder, command: EmbeddedCode) -> None:
    """A selector's graph operators and methods are not followed."""
    place, words = command.text.place, (command.words or ())[1:]
    kinds = next((_DBT_KINDS[word] for word in words if word in _DBT_KINDS), ())
    projects = recorder.tree.find("dbt_project.yml")
    project = _project_file(recorder, place, command.folder, projects)
    if kinds and projects and not project:
        recorder.ambiguity_at(place)(f"dbt is run, and its project could be {projects[0]} or {projects[-1]}")
        return
    prefix = f"dbt:{posixpath.dirname(project)}:" if project else "dbt:*:"
    packages = _package_folders(recorder, posixpath.dirname(project), projects) if project and kinds else []
    selectors, is_selecting = [], False
    for word in words:
        is_selecting = word in ("-s", "--select", "-m", "--models") if word.startswith("-") else is_selecting
        selectors += word.split() if is_selecting and not word.startswith("-") else []
    for selector in selectors if kinds else ():
        name = re.split(r"[./]", selector.strip("+@*./").removesuffix(".sql").removeprefix("path:"))[-1]
        recorder.relate(
            place,
            EdgeKind.EXECUTES,
            prefix + name,
            f"the dbt selector {selector} is not followed",
            is_group=True,
            fallbacks=tuple(f"dbt:{package}:{name}" for package in packages),
        )
        if "+" in selector:
            recorder.report(
                place, GapCode.OPERATION_UNSUPPORTED, f"the relatives that {selector} selects are not listed"
            )
    for kind in () if selectors else kinds:
        missing = "dbt is run, and its project is not among the files" if kind == "model" and not packages else ""
        for package in packages:
            recorder.relate(place, EdgeKind.EXECUTES, f"dbt:{package}:every {kind}", "", is_group=True)
        recorder.relate(place, EdgeKind.EXECUTES, f"{prefix}every {kind}", missing, is_group=True)
