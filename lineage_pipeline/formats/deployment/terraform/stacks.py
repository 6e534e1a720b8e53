"""Follows the values that one root module publishes for another: by its remote state, or as an SSM parameter."""

import posixpath
from collections.abc import Iterator

from lineage_pipeline.formats.deployment.terraform.functions import Run
from lineage_pipeline.formats.deployment.terraform.modules import Body, Folder, Module, Resource
from lineage_pipeline.formats.deployment.terraform.values import Namespace, Value
from lineage_pipeline.sdk.budget import Budget
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify

# The root modules around one are looked at only up to this many files, so that a large estate stays linear.
_MOST_FILES = 400
_STATE_KEYS = ("key", "prefix")


class Stacks:
    """The root modules that are evaluated for one file, and the folders that they have loaded."""

    def __init__(self, recorder: Recorder, budget: Budget) -> None:
        self._recorder = recorder
        self._budget = budget
        self._folders: dict[str, Folder] = {}
        self._roots: dict[str, Module] = {}
        self._parameters: dict[str, dict[str, Resource]] = {}

    def folder(self, path: str) -> Folder:
        if path not in self._folders:
            self._folders[path] = Folder(self._recorder.tree, path)
        return self._folders[path]

    def root(self, path: str) -> Module:
        if path not in self._roots:
            self._roots[path] = Module(Run(self._recorder, self._budget, path), self, path)
        return self._roots[path]

    def published(self, source: Resource, name: str) -> Value:
        """An attribute of a data source. None unless exactly one root module gives it."""
        if (source.type, name) == ("terraform_remote_state", "outputs"):
            found = self._owners_of_state(source)
            return Namespace(found[0].output) if len(found) == 1 else None
        key = source.text("name") if source.type == "aws_ssm_parameter" and name.endswith("value") else ""
        if not key or classify(posixpath.basename(key)) is Naming.SECRET:
            return None
        known = (self._parameters_of(root).get(key) for root in self._roots_around(source.module.run.folder))
        values = [parameter.get("value") or parameter.get("insecure_value") for parameter in known if parameter]
        return values[0] if values and values.count(values[0]) == len(values) else None

    def _parameters_of(self, root: Module) -> dict[str, Resource]:
        if root.folder.path not in self._parameters:
            known = self._parameters[root.folder.path] = {}
            for parameter in root.resources_below("aws_ssm_parameter"):
                if parameter.block.type == "resource":
                    known[parameter.text("name")] = parameter
        return self._parameters[root.folder.path]

    def _owners_of_state(self, source: Resource) -> list[Module]:
        """By the state's key. A backend that is configured elsewhere has none, and then the folder's name counts."""
        folder = source.module.run.folder
        roots = [root for root in self._roots_around(folder) if root.folder.path != folder]
        if path := source.text("config", "path"):
            return [root for root in roots if root.folder.path == posixpath.dirname(source.module.run.path(path))]
        wanted = next(filter(None, (source.text("config", name) for name in _STATE_KEYS)), "")
        keys = [(root, _state_key(root)) for root in roots]
        words = wanted.removesuffix(".tfstate").split("/")
        return [root for root, key in keys if key and key == wanted] or [
            root for root, key in keys if not key and posixpath.basename(root.folder.path) in words
        ]

    def _roots_around(self, folder: str) -> Iterator[Module]:
        """Those with a backend or a provider, one or two folders up."""
        files: list[str] = []
        for _ in range(2):
            folder = posixpath.dirname(folder)
            wider = [file for file in self._recorder.tree.below(folder, ".tf") if "/modules/" not in f"/{file}"]
            files = wider if len(wider) <= _MOST_FILES else files
        for path in sorted({posixpath.dirname(file) for file in files}):
            root = self.root(path)
            if _backend(root) or any(key[0] == "provider" for key in root.folder.blocks):
                yield root


def _backend(root: Module) -> Body | None:
    settings = (block for file in root.folder.files.values() for block in file.blocks if block.type == "terraform")
    blocks = (inner for block in settings for inner in block.blocks if inner.type == "backend")
    return next((Body(block, root.scope, "backend") for block in blocks), None)


def _state_key(root: Module) -> str:
    backend = _backend(root)
    return next(filter(None, map(backend.text, _STATE_KEYS)), "") if backend else ""
