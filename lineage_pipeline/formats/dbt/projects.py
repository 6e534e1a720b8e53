"""Looks up macros, variables and configs in a file's own project, the root project and its packages."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from lineage_pipeline.formats.dbt.declarations import Key, Macro, Project, Settings
from lineage_pipeline.formats.dbt.documents import listed, load, mapping
from lineage_pipeline.formats.dbt.layout import is_within
from lineage_pipeline.formats.dbt.manifest import PACKAGE_FOLDERS
from lineage_pipeline.formats.dbt.storing import decode
from lineage_pipeline.formats.dbt.variables import loaded_variables
from lineage_pipeline.sdk.late_units import Found, Surroundings
from lineage_pipeline.sdk.model import Unparsable

T = TypeVar("T")

MISSING = object()
_APPENDED = ("tags", "pre_hook", "post_hook")
_MAPPINGS = ("meta", "quoting", "labels", "docs", "grants", "contract", "partition_by", "snapshot_meta_column_names")


class Projects:
    """`own` is the file's project, and `root` the one that builds it. With a `builder`, that is the root's folder."""

    def __init__(self, surroundings: Surroundings, builder: str | None = None) -> None:
        self.surroundings = surroundings
        found = surroundings.declared(Key.PROJECTS)
        self._all = [decoded(declared, Project) for declared in found if declared.source == surroundings.source]
        self._innermost_first = sorted(self._all, key=lambda project: -len(project.folder))
        folder = posixpath.dirname(surroundings.path)
        self._owners_by_folder: dict[str, list[Project]] = {}
        owners = self._owners(surroundings.path) or [Project("", folder, {}, (), None, True, {})]
        self.own = next((owner for owner in owners if owner.folder == builder), owners[0])
        self.root = next((project for project in self._all if project.folder == builder), self._root_of(self.own))
        self.variables_used: set[str] = set()
        self.visible = {project.name: project for project in self._all if self._uses(self.root, project)}
        self.visible |= {self.root.name: self.root, self.own.name: self.own}
        self.package_code: set[str] = set()  # The macros of packages that were looked up.

    def declared(self, key: str, kind: type[T]) -> list[tuple[str, T]]:
        """What the visible projects declare, by project: the file's own first, then the root, then the others."""
        found = [(owner.name, decoded(declaration, kind)) for owner, declaration in self._seen(key)]
        return sorted(found, key=lambda pair: (pair[0] != self.own.name, pair[0] != self.root.name))

    def visible_files(self, key: str) -> list[Found]:
        return [declaration for _, declaration in self._seen(key)]

    def _seen(self, key: str) -> Iterator[tuple[Project, Found]]:
        for declaration in self.surroundings.declared(key):
            owners = self._owners(declaration.path) if declaration.source == self.surroundings.source else ()
            if seen := [owner for owner in owners if self.visible.get(owner.name) is owner]:
                yield self.own if any(owner is self.own for owner in seen) else seen[0], declaration

    def builds(self, builder: str | None) -> bool:
        """Of a node that several projects build, each sees only its own."""
        return builder in (None, self.root.folder, self.own.folder)

    def configured(self, name: str) -> str | None:
        """The value that our own settings give a variable."""
        if name in self.root.variables:
            self.variables_used.add(str(name))
        return self.root.variables.get(name)

    def first(self, key: str, kind: type[T]) -> T | None:
        return next((value for _, value in self.declared(key, kind)), None)

    def macros(self, name: str) -> dict[str, str]:
        """By package. A manifest's copy counts only for a package that is not here."""
        found = self.declared(Key.macro(name), Macro)
        self.package_code.update(macro.text for owner, macro in found if (macro.package or owner) != self.root.name)
        copies = {
            macro.package: macro.text for _, macro in found if macro.package and macro.package not in self.visible
        }
        return copies | {package: macro.text for package, macro in found if not macro.package}

    def search_order(self, namespace: str) -> list[str]:
        rules = map(mapping, listed(self.root.settings.get("dispatch")))
        rule = next((rule for rule in rules if rule.get("macro_namespace") == namespace), {})
        return [*map(str, listed(rule.get("search_order")))] or [self.root.name, namespace]

    def variable(self, name: str) -> Any:
        if (configured := self.configured(name)) is not None:
            try:
                return load(f"value: {configured}").get("value")
            except Unparsable:
                return configured
        return self._variables.get(name, MISSING)

    def configs(self, section: str, path: Sequence[str]) -> tuple[Settings, Settings]:
        """What the node's own project says of it, and what the root says over that."""
        own, root = (merged(*_levels(project.settings.get(section), path)) for project in (self.own, self.root))
        return own, {} if self.root is self.own else root

    def profiles(self) -> list[Settings]:
        """The root project's profile in the nearest profiles.yml, and in any that is as near."""
        name, source = str(self.root.settings.get("profile")), self.surroundings.source
        files = [profiles for profiles in self.surroundings.declared(Key.PROFILES) if profiles.source == source]
        files.sort(key=lambda profiles: profiles.path.count("/"))
        by_nearness: dict[int, list[Settings]] = {}
        for file in files:
            if name in (found := decoded(file, Settings)):
                shared = posixpath.commonpath([f"/{file.path}", f"/{self.root.folder}"])
                by_nearness.setdefault(len(shared), []).append(mapping(found[name]))
        return by_nearness[max(by_nearness)] if by_nearness else []

    @cached_property
    def _variables(self) -> Settings:
        values: Settings = {}
        for project in self.own, self.root:
            given = loaded_variables(project.settings.get("vars", "{}"))
            values |= {name: value for name, value in given.items() if name not in self.visible}
            values |= mapping(given.get(self.own.name))
        return values

    def _owners(self, path: str) -> list[Project]:
        """The nearest project above a file, and those whose paths name its folder. The first has a use for it."""
        folder = path.rpartition("/")[0]
        if folder not in self._owners_by_folder:
            around = [project for project in self._innermost_first if is_within(path, project.folder)][:1]
            naming = [project for project in self._all if any(is_within(path, named) for named in project.paths)]
            others = sorted((project for project in naming if project not in around), key=attrgetter("folder"))
            is_used = len(others) < len(naming) or any(project.folder == folder for project in around)
            self._owners_by_folder[folder] = [*around, *others] if is_used else [*others, *around]
        return self._owners_by_folder[folder]

    def _root_of(self, project: Project) -> Project:
        """A package that just one project uses is built by that one, with its variables."""
        for _ in self._all:
            users = [other for other in self._all if other is not project and self._uses(other, project)]
            # A package's package is listed by both.
            users = [user for user in users if not any(self._uses(other, user) for other in users)]
            if len(users) != 1:
                break
            project = users[0]
        return project

    def _uses(self, user: Project, package: Project) -> bool:
        parent, holder = posixpath.split(posixpath.dirname(package.folder))
        return package.folder in user.local_packages or (holder in PACKAGE_FOLDERS and parent == user.folder)


def decoded(found: Found, kind: type[T]) -> T:
    value: T = _decoded(bytes(found.value), kind)  # type: ignore[arg-type]
    return value


def merged(*configs: Settings) -> Settings:
    """Later ones win, but tags and hooks add up, and mappings merge."""
    result: Settings = {}
    for config in configs:
        for written, value in config.items():
            key = written.lstrip("+").strip().replace("-", "_")
            if key in _APPENDED:
                value = [*result.get(key, ()), *listed(value)]
            elif key in _MAPPINGS and isinstance(value, dict):
                value = mapping(result.get(key)) | value
            result[key] = value
    return result


@lru_cache(maxsize=16_384)  # A macro that walks `graph.nodes` asks for every model.
def _decoded(value: bytes, kind: type[object]) -> Any:
    return decode(value, kind)


def _levels(tree: object, path: Sequence[str]) -> Iterator[Settings]:
    for name in (*path, None):
        level = mapping(tree)
        yield {k: v for k, v in level.items() if k.startswith("+") or k in _MAPPINGS or not isinstance(v, dict | None)}
        tree = level.get(name or "")
