"""Puts a bundle's files together for one target, and fills in its `${...}` references."""

import posixpath
import re
from contextlib import suppress
from functools import reduce
from typing import Any

from lineage_pipeline.formats.deployment.databricks.resources import Workspace
from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.formats.deployment.jobs import scalar
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import PlacedMapping, dig, load_yaml, section, text_at, texts
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.files.paths import ROOT, project_of
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_ROOT_FILES = ("databricks.yml", "databricks.yaml", "bundle.yml")
_REFERENCE = re.compile(r"\$\{([\w.-]+(?:\[\d+\][\w.-]*)*)\}")
_KEYS_OF_LISTS = {"tasks": "task_key", "job_clusters": "job_cluster_key", "parameters": "name"}


class Bundle:
    """The bundle to which the file being read belongs. With no `target`: production, else the default."""

    def __init__(self, context: Context, own: PlacedMapping, target: str = "") -> None:
        self._context = context
        self._known: dict[str, Any] = {}
        self._folder, self._files = _files(context, own)
        whole = reduce(_merged, self._files.values())
        targets = section(whole, "targets") or section(whole, "environments")
        self.target = target or _chosen_target(targets)
        self._overrides = section(targets, self.target)
        self._whole = _merged(whole, PlacedMapping({**self._overrides, "variables": None}))
        self.workspace = Workspace(context.recorder, self._located, self._job_named)

    def resources(self, kind: str) -> PlacedMapping:
        return section(self._whole, "resources", kind)

    def resource(self, kind: str, key: str) -> PlacedMapping:
        resource = section(self._filled(self.resources(kind)[key]))
        resource["name"] = text_at(resource, "name") or key
        return resource

    def place_of(self, kind: str, key: str) -> Span | None:
        """None unless the resource is a job of the file being read: the first that states it.

        Several bundles may include a file from outside their folders. Its resources are jobs of each one's root file.
        """
        own, ways = self._context.path, (("resources", kind), ("targets", self.target, "resources", kind))
        stated = ((path, section(file, *keys)) for keys in ways for path, file in self._files.items())
        path, resources = next(((path, resources) for path, resources in stated if key in resources), ("", None))
        if path == own:
            return section(resources, key).place
        if own != next(iter(self._files)) or not path or project_of(path, [own]) is not None:
            return None
        self._context.recorder.builder.absorb(f"{path}#*")
        return next((pattern.place for pattern in texts(self._files[own], "include") if ".." in pattern), None)

    def _job_named(self, name: str) -> PlacedMapping | None:
        keys = (
            key for key, job in self.resources("jobs").items() if name == (self._filled(text_at(job, "name")) or key)
        )
        return next((self.resource("jobs", key) for key in keys), None)

    def _located(self, path: Text) -> Text:
        """A relative path starts beside the file that has it."""
        if ROOT in path:
            return path.changed(f"{ROOT}/{posixpath.normpath(path.rpartition(ROOT)[2].lstrip('/'))}")
        if re.match(r"/|\w+:|zqhole", path):
            return path
        inside = posixpath.normpath(posixpath.join(posixpath.dirname(path.place.file), path))
        return path.changed(f"{ROOT}/{inside}")

    def _filled(self, value: Any) -> Any:
        self._context.budget.spend()
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        if isinstance(value, PlacedMapping):
            mapping = PlacedMapping((key, self._filled(item)) for key, item in value.items())
            mapping.place = value.place
            return mapping
        if not isinstance(value, Text) or "${" not in value:
            return value
        if (whole := _REFERENCE.fullmatch(value)) and isinstance(found := self._referred(whole[1]), dict | list):
            return found

        def filled(reference: re.Match[str]) -> Text:
            known = scalar(self._referred(reference[1]), value.place)
            return self._context.recorder.hole(reference[1], value.place) if known is None else known

        references = _REFERENCE.finditer(value)
        return value.substituted([(*found.span(), filled(found)) for found in references], CONSTANT_ELSEWHERE)

    def _referred(self, reference: str) -> Any:
        if reference not in self._known:
            self._known[reference] = None  # It may refer to itself.
            self._known[reference] = self._looked_up(reference)
        return self._known[reference]

    def _looked_up(self, reference: str) -> Any:
        """None for what only the workspace knows. A resource's id is its name here, by which it is then found."""
        place, keys = self._context.recorder.here(1), re.findall(r"[\w-]+", reference)
        match keys:
            case ["var", name, *rest] | ["variables", name, "value", *rest]:
                value = self._variable(name)
            case ["bundle", "target" | "environment"]:
                return Text(self.target, getattr(self.target, "place", place)) if self.target else None
            case ["workspace", "file_path"]:
                return Text(f"{ROOT}/{self._folder}".rstrip("/"), place)
            case ["resources", "jobs" | "pipelines" as kind, key, "id"] if key in self.resources(kind):
                value, rest = text_at(self.resources(kind), key, "name") or Text(key, place), []
            case _:
                value, rest = self._whole, keys
        for key in rest:
            value = (
                dict(enumerate(value)).get(int(key)) if isinstance(value, list) and key.isdecimal() else dig(value, key)
            )
        return None if value is self._whole else self._filled(value)

    def _variable(self, name: str) -> Any:
        if classify(name) is Naming.SECRET:
            return None
        for value in dig(self._overrides, "variables", name), dig(self._whole, "variables", name):
            if isinstance(value, dict) and value.keys() & {"default", "description", "lookup", "type"}:
                value = value.get("default", dig(value, "lookup", "job") or dig(value, "lookup", "pipeline"))
            if value is not None:
                return value
        return None


def _files(context: Context, own: PlacedMapping) -> tuple[str, dict[str, PlacedMapping]]:
    """The bundle's folder, and its documents by their paths. A file that no bundle includes joins the one above it."""
    tree = context.tree
    roots = [path for name in _ROOT_FILES for path in tree.find(name)]
    if (folder := project_of(context.path, roots)) is None:
        return posixpath.dirname(context.path), {context.path: own}

    def load(path: str) -> PlacedMapping:
        with suppress(Unparsable):  # That file has the gap.
            return own if path == context.path else section(load_yaml(tree.text(path) or "", path))
        return PlacedMapping()

    root = next(path for path in roots if posixpath.dirname(path) == folder)
    files = {root: load(root)}
    for pattern in texts(files[root], "include"):
        files |= {
            path: load(path) for path in matching_files(tree, posixpath.join(folder, pattern)) if path not in files
        }
    return folder, files if context.path in files else {root: files[root], context.path: own}


def _chosen_target(targets: PlacedMapping) -> str:
    def rank(name: str) -> tuple[bool, bool, bool]:
        return is_production(name), dig(targets, name, "mode") == "production", dig(targets, name, "default") is True

    return max(targets, key=rank, default="")


def _merged(base: Any, override: Any, key: str = "") -> Any:
    """As Databricks merges: mappings by key, tasks by their `task_key`, and other lists end to end."""
    if isinstance(base, PlacedMapping) and isinstance(override, PlacedMapping):
        merged = PlacedMapping(base)
        merged.place = base.place
        merged.update((name, _merged(base.get(name), value, name)) for name, value in override.items())
        return merged
    if not (isinstance(base, list) and isinstance(override, list)):
        return base if override is None else override
    items: dict[object, Any] = {}
    for at, item in enumerate([*base, *override]):
        name = text_at(item, _KEYS_OF_LISTS.get(key, "")) or at
        items[name] = _merged(items.get(name), item)
    return list(items.values())
