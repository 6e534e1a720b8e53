"""Modules and their resources. Nothing is evaluated until a job definition needs it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, Protocol

from lineage_pipeline.formats.deployment.terraform.computed import computed_attribute, registry_output
from lineage_pipeline.formats.deployment.terraform.expressions import Scope, items_of
from lineage_pipeline.formats.deployment.terraform.functions import Run, decoded
from lineage_pipeline.formats.deployment.terraform.syntax import Block, Expression, parse_file, word
from lineage_pipeline.formats.deployment.terraform.values import (
    WORKSPACE,
    Encoded,
    Invalid,
    Namespace,
    Object,
    Unknown,
    Value,
    as_document,
    as_text,
)
from lineage_pipeline.formats.deployment.terraform.variables import root_variables, with_type_defaults
from lineage_pipeline.sdk.files.globs import files_in
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text
from lineage_pipeline.sdk.tree import Tree

_META_ARGUMENTS = ("count", "for_each", "depends_on", "provider", "providers", "lifecycle", "tags")
_SWITCH = re.compile(r"enable|deploy|create")
_DEEPEST_MODULE = 12


class Folder:
    """The declarations in the .tf files of one folder. `blocks` are keyed by their type and labels."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self.files = {file: parse_file(file, tree.text(file) or "") for file in files_in(tree, path, ".tf")}
        self.blocks: dict[tuple[str, ...], Block] = {}
        self.locals: dict[str, Expression] = {}
        for block in (block for file in self.files.values() for block in file.blocks):
            if block.type == "locals":
                self.locals |= block.attributes
            elif block.type != "provider" or "alias" not in block.attributes:
                self.blocks.setdefault((block.type, *block.labels), block)


def source_of(call: Block) -> str:
    """A module's address, which Terraform wants to be a literal."""
    return word(call.attributes["source"].node).strip('"') if "source" in call.attributes else ""


def local_folder(caller: str, source: str) -> str | None:
    """None for a module from a registry or a repository."""
    if not source.startswith(("./", "../")) and source != "..":
        return None
    folder = posixpath.normpath(posixpath.join(caller, source))
    return "" if folder == "." else folder


class Estate(Protocol):
    """What a module needs from outside its own folder."""

    def folder(self, path: str) -> Folder: ...

    def published(self, source: Resource, name: str) -> Value: ...


class Body(Object):
    """A block's arguments and inner blocks, for one of its `count` or `for_each`."""

    def __init__(self, block: Block, scope: Scope, label: str) -> None:
        self.block = block
        self.scope = scope
        self.label = label
        self._values: dict[str, Value] = {}

    def names(self) -> Iterable[str]:
        inner = (block.labels[0] if block.labels else block.type for block in self.block.blocks)
        return [name for name in dict.fromkeys((*self.block.attributes, *inner)) if name not in _META_ARGUMENTS]

    def member(self, name: str) -> Value:
        value = self.get(name)
        return Unknown(f"{self.label}.{name}") if value is None else _from_elsewhere(value)

    def get(self, *names: str) -> Value:
        """What is stated, or None. Inner blocks are a list, of which a further name takes the first."""
        value: Value = self
        for name in names:
            value = value[0] if isinstance(value, list) and value else value
            if isinstance(value, Body):
                value = _once(
                    value._values, name, f"{value.label}.{name}", partial(value._stated, name), self.scope.run
                )
            else:
                value = value.get(name) if isinstance(value, dict) else None
        return value

    def text(self, *names: str) -> Text:
        """Empty where nothing is stated."""
        try:
            return as_text(self.get(*names), self.block.place, self.scope.run.recorder)
        except Invalid:
            return Text("", self.block.place)

    def inner(self, *names: str) -> list[Body]:
        value = self.get(*names)
        return [body for body in value if isinstance(body, Body)] if isinstance(value, list) else []

    def document(self, *names: str) -> Any:
        return self._as_document(self.get(*names))

    def json(self, *names: str) -> Any:
        """The document in a string of JSON or YAML. None if it is unknown or does not parse."""
        text = self.get(*names)
        try:
            is_yaml = isinstance(text, Text) and not text.lstrip().startswith(("{", "["))
            return self._as_document(decoded(text, is_yaml=is_yaml)) if isinstance(text, Text) else None
        except Unparsable:
            return None

    def _as_document(self, value: Value) -> Any:
        run = self.scope.run
        return as_document(value, self.block.place, run.recorder, run.budget.spend)

    def _stated(self, name: str) -> Value:
        label = f"{self.label}.{name}"
        if name in self.block.attributes:
            return self.scope.value(self.block.attributes[name], label)
        bodies = []
        for block in self.block.blocks:
            if block.type == name:
                bodies.append(Body(block, self.scope, label))
            elif block.type == "dynamic" and block.labels == [name]:
                bodies += self._dynamic(block, label)
        return bodies or None

    def _dynamic(self, block: Block, label: str) -> Iterator[Body]:
        iterator = word(block.attributes["iterator"].node) if "iterator" in block.attributes else block.labels[0]
        collection = Body(block, self.scope, label).get("for_each")
        for key, value in items_of(collection) if isinstance(collection, list | dict | Unknown) else ():
            scope = self.scope.binding({iterator: {"key": key, "value": value}})
            yield from (Body(content, scope, label) for content in block.blocks if content.type == "content")


class Resource(Body):
    """One instance of a resource, a data source or a module call. Its `address` is unique in the root module."""

    def __init__(self, block: Block, scope: Scope, module: Module, key: str) -> None:
        label = ".".join(block.labels if block.type == "resource" else (block.type, *block.labels))
        super().__init__(block, scope, label)
        self.module = module
        self.type = block.labels[0]
        self.address = module.prefix + label + key

    def member(self, name: str) -> Value:
        if self.block.type == "module":
            value = self.called.output(name) if self.called else registry_output(source_of(self.block), name, self)
            return Unknown(f"{self.label}.{name}") if value is None and not self.called else value
        value = self.get(name)
        if value is None or name == "id":
            value = computed_attribute(self.type, name, self)
        if value is None and self.block.type == "data":
            value = self.module.estate.published(self, name)
        return Unknown(f"{self.label}.{name}") if value is None else _from_elsewhere(value)

    def names(self) -> Iterable[str]:
        if self.called:
            return [key[1] for key in self.called.folder.blocks if key[0] == "output" and key[1:]]
        return super().names()

    @cached_property
    def called(self) -> Module | None:
        """The module that this call makes, if its files are in the source."""
        path = local_folder(self.module.folder.path, source_of(self.block)) if self.block.type == "module" else None
        if path is None or len(list(self.module.outwards())) > _DEEPEST_MODULE:
            return None
        return Module(self.module.run, self.module.estate, path, self)


class Module:
    """A root module, or what one `call` makes of a folder. A root's `inputs` stand in for its .tfvars files."""

    def __init__(
        self,
        run: Run,
        estate: Estate,
        path: str,
        call: Resource | None = None,
        inputs: Callable[[], Mapping[str, Value]] | None = None,
    ) -> None:
        self.run = run
        self.estate = estate
        self.folder = estate.folder(path)
        self.call = call
        self._inputs = inputs
        self.prefix: str = f"{call.address}." if call else ""
        self.scope = Scope(run, self._name)
        self._values: dict[str, Value] = {}

    def outwards(self) -> Iterator[Module]:
        """This one and those that call it."""
        module: Module | None = self
        while module:
            yield module
            module = module.call.module if module.call else None

    def instances(self, block: Block) -> list[Resource]:
        value = self._declared(block.type, *block.labels)
        found = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        return [resource for resource in found if isinstance(resource, Resource)]

    def resources(self, *types: str) -> Iterator[Resource]:
        """Its own resources and data sources of these types."""
        for key, block in self.folder.blocks.items():
            if len(key) == 3 and key[1] in types:
                yield from self.instances(block)

    def resources_around(self, *types: str) -> Iterator[Resource]:
        """Those of this module, and then those of its callers."""
        return (resource for module in self.outwards() for resource in module.resources(*types))

    def resources_below(self, *types: str) -> Iterator[Resource]:
        yield from self.resources(*types)
        for key, block in self.folder.blocks.items():
            for call in self.instances(block) if key[0] == "module" and key[1:] else ():
                yield from call.called.resources_below(*types) if call.called else ()

    def provider(self, name: str) -> Body | None:
        for module in self.outwards():
            if block := module.folder.blocks.get(("provider", name)):
                return Body(block, module.scope, name)
        return None

    def output(self, name: str) -> Value:
        label = f"{self.prefix}{name}"
        if (block := self.folder.blocks.get(("output", name))) is None:
            return Unknown(label)
        return self._once(f"output.{name}", lambda: Body(block, self.scope, label).get("value"))

    def _name(self, name: str) -> Value:
        match name:
            case "var":
                return Namespace(lambda key: self._once(f"var.{key}", partial(self._variable, key)))
            case "local":
                return Namespace(lambda key: self._once(f"local.{key}", partial(self._local, key)))
            case "module":
                return Namespace(partial(self._declared, "module"))
            case "data" | "resource":
                return Namespace(lambda type_: Namespace(partial(self._declared, name, type_)))
            case "terraform":
                return {"workspace": Unknown(WORKSPACE)}
            case "path":
                own = posixpath.relpath(self.folder.path or ".", self.run.folder or ".")
                place = self.run.recorder.here(1)
                return {"module": Text(own, place), "root": Text(".", place), "cwd": Text(".", place)}
        return Namespace(partial(self._declared, "resource", name))

    def _once(self, label: str, work: Callable[[], Value]) -> Value:
        return _once(self._values, label, label, lambda: _from_elsewhere(work()), self.run)

    def _local(self, name: str) -> Value:
        label = f"local.{name}"
        is_open = name in self.folder.locals and classify(name) is not Naming.SECRET
        return self.scope.value(self.folder.locals[name], label) if is_open else Unknown(label)

    def _variable(self, name: str) -> Value:
        unknown, block = Unknown(f"var.{name}"), self.folder.blocks.get(("variable", name))
        declaration = Body(block, self.scope, unknown.label) if block else None
        if classify(name) is Naming.SECRET or (declaration and declaration.get("sensitive") is True):
            return unknown
        if self.call and name in self.call.block.attributes:
            value = self.call.get(name)
        elif not self.call and name in self._given:
            value = self._given[name]
        elif declaration and "default" in declaration.block.attributes:
            value = declaration.get("default")
            if value is False and not self.call and _SWITCH.search(name):
                return unknown  # Whoever deploys turns it on, or the code would not be there.
        else:
            return unknown
        if declaration and value is None and declaration.get("nullable") is False:
            value = declaration.get("default")
        type_ = block.attributes.get("type") if block else None
        return with_type_defaults(value, type_, self.scope) if type_ and "optional" in word(type_.node) else value

    @cached_property
    def _given(self) -> Mapping[str, Value]:
        return self._inputs() if self._inputs else root_variables(self.run)

    def _declared(self, *key: str) -> Value:
        """A resource, or the list or the mapping of its instances."""
        label = ".".join(key).removeprefix("resource.")
        block = self.folder.blocks.get(key)
        return self._once(label, partial(self._expanded, block, label)) if block and block.labels else Unknown(label)

    def _expanded(self, block: Block, label: str) -> Value:
        """Where the count or the collection is unknown, there is one instance."""

        def instance(bound: Mapping[str, Value], key: str) -> Resource:
            self.run.budget.spend(10)
            return Resource(block, self.scope.binding(bound), self, key)

        if "count" in block.attributes:
            count = self.scope.value(block.attributes["count"], label)
            count = int(count) if isinstance(count, int) or (isinstance(count, str) and count.isdecimal()) else 1
            return [instance({"count": {"index": at}}, f"[{at}]" if count > 1 else "") for at in range(count)]
        if "for_each" not in block.attributes:
            return instance({}, "")
        collection = self.scope.value(block.attributes["for_each"], label)
        instances = {}
        for key, value in items_of(collection) if isinstance(collection, list | dict | Unknown) else ():
            key = value if isinstance(collection, list) and isinstance(value, Text | Unknown) else key
            name = as_text(key, block.place, self.run.recorder)
            instances[name] = instance({"each": {"key": _from_elsewhere(name), "value": value}}, f"[{name}]")
        return instances


def _once(values: dict[str, Value], key: str, label: str, work: Callable[[], Value], run: Run) -> Value:
    """A value that needs itself is unknown. It is the same whether or not a `try` is the first to ask for it."""
    if key not in values:
        values[key] = Unknown(label)
        trying, run.trying = run.trying, 0
        try:
            values[key] = work()
        finally:
            run.trying = trying
    return values[key]


def _from_elsewhere(value: Value) -> Value:
    is_plain = isinstance(value, Text) and not isinstance(value, Encoded)
    return value.weakened(CONSTANT_ELSEWHERE) if is_plain else value
