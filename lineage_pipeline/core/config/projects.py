"""Default settings that a project file, such as a `.sqlproj`, implies for the files in its folder."""

import posixpath
from collections.abc import Sequence

from msgspec import structs

from lineage_pipeline.core.config.rules import FileSettings


def project_settings(paths: Sequence[str]) -> dict[str, FileSettings]:
    """By folder. A SQL Server database project is named after its file, and so is the database that it builds."""
    projects: dict[str, list[str]] = {}
    for path in paths:
        if path.lower().endswith(".sqlproj"):
            folder, name = posixpath.split(path)
            projects.setdefault(folder, []).append(name.rpartition(".")[0])
    return {
        folder: FileSettings(dialect="tsql", database=names[0], variables={"DatabaseName": names[0]})
        for folder, names in projects.items()
        if len(names) == 1
    }


def within_project(path: str, projects: dict[str, FileSettings], stated: FileSettings) -> FileSettings:
    """The nearest project fills in what the settings leave open."""
    folder = path
    while projects and folder:
        folder = posixpath.dirname(folder)
        if folder in projects:
            return structs.replace(projects[folder].overridden(stated), database_is_assumed=stated.database is None)
    return stated
