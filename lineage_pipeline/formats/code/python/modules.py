"""Evaluates imports. The estate's own modules are followed, and libraries are known by name."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Callable
from dataclasses import dataclass

from lineage_pipeline.formats.code.python.functions import Scope, loaded
from lineage_pipeline.formats.code.python.jvm_objects import JvmObject
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, dotted
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# A file of the tree that has one of these names is no module of that name.
_LIBRARIES = sys.stdlib_module_names | {
    "airflow", "boto3", "dagster", "duckdb", "google", "kafka", "mysql", "numpy", "pandas", "polars", "psycopg",
    "psycopg2", "pyspark", "redis", "requests", "snowflake", "sqlalchemy", "yaml", "delta", "databricks", "azure",
}  # fmt: skip


@dataclass(eq=False)
class Module(Thing):
    """One of the estate's own modules. `folder` holds its submodules. One with no `__init__.py` has no `scope`."""

    name: str
    folder: str
    scope: Scope | None
    modules: Modules

    def find(self, name: str, at: Call) -> Value:
        variables = self.scope.variables if self.scope else {}
        if name in variables and not isinstance(value := loaded(variables[name]), Unknown):
            return value.weakened(CONSTANT_ELSEWHERE) if isinstance(value, Text) else value
        if inner := self.modules.at(posixpath.join(self.folder, name), f"{self.name}.{name}"):
            return inner
        return loaded(variables[name]) if name in variables else starred(self.scope, name, at)

    def attribute(self, name: str, at: Call) -> Value:
        if (found := self.find(name, at)) is MISSING:
            found = self.modules.in_namesake(self, name, at)
        return dotted(f"{self.name}.{name}") if found is MISSING else found

    def set_attribute(self, name: str, value: Value, at: Call) -> None:
        if self.scope:
            at.machine.store(self.scope.variables, name, value)


def starred(scope: Scope | None, name: str, at: Call) -> Value:
    """A name from the modules of the tree that were imported with a star."""
    stars, found = scope.stars if scope else [], MISSING
    if scope and stars:
        scope.stars = []  # two modules may import each other so
        found = next(
            (
                value
                for star in reversed(stars)
                if isinstance(star, Module | JvmObject) and (value := star.find(name, at)) is not MISSING
            ),
            MISSING,
        )
        scope.stars = stars
    return found


class Modules:
    def __init__(self, recorder: Recorder, load: Callable[[str], Scope | None]) -> None:
        self._recorder = recorder
        self._load = load

    def named(self, name: str, level: int, importer: str) -> Value:
        """`level` counts the dots of a relative import."""
        path = name.replace(".", "/")
        if level:
            folder = posixpath.normpath(posixpath.join(importer, *[".."] * level, path)).removeprefix(".")
            return self.at(folder, name) or Module(name, folder, None, self)
        return self._found(name, path, importer) or dotted(name)

    def at(self, path: str, name: str) -> Module | None:
        file = next(
            (
                candidate
                for candidate in (f"{path}.py", f"{path}/__init__.py".lstrip("/"))
                if self._recorder.has_file(candidate)
            ),
            None,
        )
        return Module(name, path, self._load(file), self) if file else None

    def _found(self, name: str, path: str, importer: str) -> Module | None:
        """Below a folder above the importer; else in the nearest folder that could be on the search path."""
        is_library = name.partition(".")[0] in _LIBRARIES
        if is_library and "." not in name:
            return None
        roots = self._roots(path, importer)
        above = [stem for stem, root in roots.items() if importer.startswith(root)]
        apart = [
            stem for stem, root in roots.items() if not is_library and not self._recorder.has_file(f"{root}__init__.py")
        ]
        chosen = max(above, key=len) if above else nearest(apart or ([] if is_library else roots), importer)
        return self.at(chosen, name) if chosen else self._in_root_package(name, is_library)

    def _roots(self, path: str, importer: str) -> dict[str, str]:
        """Each module whose path ends so, with the folder that would have to be on the search path."""
        tree = self._recorder.tree
        files = [*tree.find(f"{path}.py"), *tree.find(f"{path}/__init__.py")]
        stems = {file.removesuffix(".py").removesuffix("/__init__") for file in files if file != importer}
        return {stem: stem.removesuffix(path) for stem in stems if stem.endswith(path)}

    def in_namesake(self, module: Module, name: str, at: Call) -> Value:
        """A name that the nearest module lacks, from another of that name which the importer could mean.

        With `jobs/utils/io.py` and `utils/io.py`, only the search path says which of them `utils.io` is.
        """
        if not module.name or name.startswith("__"):
            return MISSING
        roots = self._roots(module.name.replace(".", "/"), at.source.path)
        for stem in sorted(roots.keys() - {module.folder}, key=len, reverse=True):
            other = self.at(stem, module.name) if at.source.path.startswith(roots[stem]) else None
            if other and (found := other.find(name, at)) is not MISSING:
                return found
        return MISSING

    def _in_root_package(self, name: str, is_library: bool) -> Module | None:
        """The source's root may itself be the package, as a repository that is cloned into a folder of DAGs is."""
        package, _, inner = name.partition(".")
        if not inner or is_library:
            return None
        is_root = package.lower() == self._recorder.tree.source.replace("-", "_").lower()
        return self.at(inner.replace(".", "/"), name) if is_root or self._recorder.has_file("__init__.py") else None

    def member(self, module: str, level: int, name: str, at: Call) -> Value:
        """As `from module import name`. The module may be a mere folder."""
        owner = self.named(module, level, at.source.path)
        # A folder with no `__init__.py` is not found, or a file of its name elsewhere is found instead.
        is_folder = isinstance(owner, Unknown) or (not level and owner.find(name, at) is MISSING)
        if is_folder and module.partition(".")[0] not in _LIBRARIES:
            if isinstance(owner, Module) and (found := self.in_namesake(owner, name, at)) is not MISSING:
                return found
            return self.named(f"{module}.{name}", level, at.source.path)
        return owner.attribute(name, at)
