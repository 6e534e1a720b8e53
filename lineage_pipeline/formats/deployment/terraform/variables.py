"""Gives a module's variables their values: from .tfvars files, and from the defaults in their types."""

import posixpath
import re
from collections.abc import Sequence

from tree_sitter import Node

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.formats.deployment.terraform.expressions import Scope
from lineage_pipeline.formats.deployment.terraform.functions import Run
from lineage_pipeline.formats.deployment.terraform.syntax import Expression, children, parse_file, word
from lineage_pipeline.formats.deployment.terraform.values import Unknown, Value
from lineage_pipeline.sdk.documents import load_json, section
from lineage_pipeline.sdk.files.globs import files_in
from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.tree import Tree

_ALWAYS_LOADED = re.compile(r"(?:.*/)?(?:terraform|.*\.auto)\.tfvars(?:\.json)?")
_NO_ENVIRONMENT = re.compile(r"example|sample|template|backend|secret", re.IGNORECASE)
_SHARED = re.compile(r"(?:.*/)?(?:common|global|shared|defaults?|base)\.tfvars(?:\.json)?")


def root_variables(run: Run) -> dict[str, Value]:
    """What Terraform loads by itself, and on top of that one environment's file: production's, or the only one.

    With several and none for production, a variable on which they differ is unknown.
    """
    tree = run.recorder.tree
    own = [path for suffix in (".tfvars", ".tfvars.json") for path in files_in(tree, run.folder, suffix)]
    always = sorted(filter(_ALWAYS_LOADED.fullmatch, own), key=lambda path: (".auto." in path, path))
    others = _environment_files(tree, run.folder, run.folder)
    if not others and run.folder:
        others = _environment_files(tree, posixpath.dirname(run.folder), run.folder)
    shared = list(filter(_SHARED.fullmatch, others))
    others = [path for path in others if path not in shared]
    values = {name: value for path in (*always, *shared) for name, value in _values_in(path, run).items()}
    production = [path for path in others if is_production(posixpath.relpath(path, run.folder or "."))]
    return values | _agreed([_values_in(path, run) for path in production or others])


def _environment_files(tree: Tree, top: str, root: str) -> list[str]:
    """Those below `top` that no other module is nearer to."""
    paths = [path for suffix in (".tfvars", ".tfvars.json") for path in tree.below(top, suffix)]
    modules = {posixpath.dirname(path) + "/" for path in tree.below(top, ".tf")} - {f"{root}/", "/"} if paths else ()
    return sorted(
        path
        for path in paths
        if not path.startswith(tuple(module for module in modules if not f"{root}/".startswith(module)))
        and not (posixpath.dirname(path) == root and _ALWAYS_LOADED.fullmatch(path))
        and not (posixpath.dirname(path) != root and f"{posixpath.dirname(path)}/" in modules)
        and not _NO_ENVIRONMENT.search(posixpath.basename(path))
    )


def _agreed(files: Sequence[dict[str, Value]]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for file in files:
        for name, value in file.items():
            values[name] = value if values.get(name, value) == value else Unknown(f"var.{name}")
    return values


def _values_in(path: str, run: Run) -> dict[str, Value]:
    text = run.recorder.tree.text(path) or ""
    if path.endswith(".json"):
        try:
            return section(load_json(text, path))
        except Unparsable:
            return {}
    scope = Scope(run, Unknown)
    return {name: scope.value(value, f"var.{name}") for name, value in parse_file(path, text).attributes.items()}


def with_type_defaults(value: Value, type_: Expression, scope: Scope) -> Value:
    """Fills in what `object({ path = optional(string, "raw") })` lets a caller leave out."""
    name, arguments = _constraint(type_.node)
    if not arguments:
        return value
    inner = Expression(arguments[0], type_.source)
    if name == "optional":
        if value is None and arguments[1:]:
            value = scope.value(Expression(arguments[1], type_.source), "optional")
        return with_type_defaults(value, inner, scope)
    if name in ("list", "set") and isinstance(value, list):
        return [with_type_defaults(item, inner, scope) for item in value]
    if name == "map" and isinstance(value, dict):
        return {key: with_type_defaults(item, inner, scope) for key, item in value.items()}
    if name != "object" or not isinstance(value, dict):
        return value
    filled = dict(value)
    for pair in (children(part) for part in children(_innermost(arguments[0])) if part.type == "object_elem"):
        key = word(pair[0]).strip('"')
        filled[key] = with_type_defaults(value.get(key), Expression(pair[-1], type_.source), scope)
    return filled


def _constraint(node: Node) -> tuple[str, list[Node]]:
    call = _innermost(node)
    parts = children(call)
    return (word(parts[0]), children(parts[1])) if call.type == "function_call" and parts[1:] else ("", [])


def _innermost(node: Node) -> Node:
    while node.type in ("expression", "collection_value") and children(node):
        node = children(node)[0]
    return node
