"""Evaluates a Terragrunt file as far as it says which module is deployed, and with which inputs."""

from __future__ import annotations

import posixpath
from functools import cached_property

from lineage_pipeline.formats.deployment.terraform.expressions import Scope
from lineage_pipeline.formats.deployment.terraform.functions import Call, Run
from lineage_pipeline.formats.deployment.terraform.modules import Body, Module
from lineage_pipeline.formats.deployment.terraform.stacks import Stacks
from lineage_pipeline.formats.deployment.terraform.syntax import parse_file
from lineage_pipeline.formats.deployment.terraform.values import Invalid, Namespace, Object, Unknown, Value, as_mapping
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.text import Text

_DEEPEST = 6


class Configuration(Object):
    """One file, as evaluated for the unit in `folder`: its own, or that of the file which includes it."""

    def __init__(self, context: Context, stacks: Stacks, path: str, folder: str, depth: int = 0) -> None:
        self._context = context
        self._stacks = stacks
        self._path = path
        self._depth = depth
        self._run = Run(context.recorder, context.budget, folder, more_functions=self._function)
        text = context.tree.text(path) if depth < _DEEPEST else None
        self._body = Body(parse_file(path, text or ""), Scope(self._run, self._name), "terragrunt")

    @cached_property
    def source(self) -> Text:
        own = self._body.text("terraform", "source")
        return own or next(filter(None, (parent.source for parent in self._included.values())), own)

    @cached_property
    def module(self) -> Module | None:
        """None if its files are not in the source. A repository's address may be that of this very one."""
        address = self.source.partition("?")[0]
        is_remote = ":" in address or address.startswith("github.com")
        path = address.rpartition("//")[2] if is_remote else self._run.path(address)
        path = "" if path == "." else path
        if (is_remote and self._context.tree.source not in address) or not self._stacks.folder(path).files:
            return None
        run = Run(self._context.recorder, self._context.budget, path)
        return Module(run, self._stacks, path, inputs=lambda: self.member("inputs"))

    def member(self, name: str) -> Value:
        if name == "locals":
            return next(iter(self._body.inner("locals")), Unknown("local"))
        inherited = [parent.member("inputs") for parent in self._included.values()]
        layers = (*inherited, self._body.get("inputs")) if name == "inputs" else ()
        return {key: value for layer in layers for key, value in as_mapping(layer).items()}

    @cached_property
    def _included(self) -> dict[str, Configuration]:
        includes = (include for include in self._body.inner("include") if include.text("path"))
        return {"".join(body.block.labels): self._other(body.text("path"), self._run.folder) for body in includes}

    def _other(self, written: str, folder: str | None = None) -> Configuration:
        path = self._run.path(written)
        folder = posixpath.dirname(path) if folder is None else folder
        return Configuration(self._context, self._stacks, path, folder, self._depth + 1)

    def _name(self, name: str) -> Value:
        if name == "include":
            return self._included.get("") or self._included
        if name == "dependency":
            return Namespace(self._dependency)
        return self.member("locals") if name == "local" else Unknown(name)

    def _dependency(self, name: str) -> Value:
        paths = (body.text("config_path") for body in self._body.inner("dependency") if body.block.labels == [name])
        module = next((self._other(f"{path}/terragrunt.hcl").module for path in paths), None)
        return {"outputs": Namespace(module.output)} if module else Unknown(f"dependency.{name}")

    def _function(self, name: str, call: Call) -> Value:
        """Paths are given from the unit's folder."""
        folder, own = self._run.folder or ".", posixpath.dirname(self._path) or "."
        match name:
            case "find_in_parent_folders":
                file = call.text() if call.arguments else "terragrunt.hcl"
                paths = ("../" * up + file for up in range(1, folder.count("/") + 2))
                found = next((path for path in paths if call.run.recorder.has_file(self._run.path(path))), None)
                if found is None:
                    raise Invalid
                return Text(found, call.place)
            case "read_terragrunt_config":
                return self._other(call.text())
            case "get_env":
                return call.arguments[1] if call.arguments[1:] else Unknown(call.text())
            case "get_terragrunt_dir":
                return Text(".", call.place)
            case "get_parent_terragrunt_dir" | "path_relative_from_include":
                return Text(posixpath.relpath(own, folder), call.place)
            case "get_repo_root" | "get_path_to_repo_root":
                return Text(posixpath.relpath(".", folder), call.place)
        return Unknown(name)
