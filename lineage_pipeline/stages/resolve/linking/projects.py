"""Tells which project of its source a file belongs to."""

import posixpath

from lineage_pipeline.compiler.identity.written import Project
from lineage_pipeline.stages.extract.extracted import ExtractedSource

_PROJECT_FILES = (
    *("/dbt_project.yml", "/databricks.yml", "/talend.project", ".sqlproj", ".dtproj"),
    *("/pyproject.toml", "/setup.py", "/pom.xml", "/build.gradle", "/build.gradle.kts", "/build.sbt"),
    *("/package.json", "/composer.json", "/go.mod", "/Cargo.toml", "/Gemfile"),
)


class Projects:
    """A project file at the root marks nothing, since it does not tell one part of the source from another."""

    def __init__(self, source: ExtractedSource) -> None:
        self.marked = {
            posixpath.dirname(record.path) for record in source.records if record.path.endswith(_PROJECT_FILES)
        }
        self._source = source
        self._by_folder: dict[str, Project] = {}

    def of(self, path: str) -> Project:
        folder = path.rpartition("/")[0]
        if folder not in self._by_folder:
            self._by_folder[folder] = self._of_folder(folder)
        return self._by_folder[folder]

    def _of_folder(self, folder: str) -> Project:
        name = self._source.source.name
        if self._source.is_catalog:
            return Project(name, is_live=True)
        top = folder.partition("/")[0]
        while folder and folder not in self.marked:
            folder = posixpath.dirname(folder)
        return Project(name, folder or top, is_marked=bool(folder))
