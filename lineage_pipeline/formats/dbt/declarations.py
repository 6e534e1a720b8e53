"""What dbt's files tell each other, and the work that waits for it. All text in these is masked."""

import re
from typing import Any

import msgspec
from msgspec import Raw, Struct

from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.plan.facts import Declaration, Unit
from lineage_pipeline.core.plan.snippets import Snippets
from lineage_pipeline.core.plan.steps import Step

Settings = dict[str, Any]

_ARGUMENT = r"""\s*(?:\w+\s*=\s*)?["']([^"'\n]+)["']\s*"""
_VERSION_IS = r"\s*v(?:ersion)?\s*="
_CALL = re.compile(
    rf"""\b(ref|source)\s*\({_ARGUMENT}(?:,(?!{_VERSION_IS}){_ARGUMENT})?(?:,{_VERSION_IS}\s*["']?([\w.]+)|[,)])"""
)
_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_VERSION = re.compile(r"_v\d+$")


class Key:
    PROJECTS = "dbt projects"
    PROFILES = "dbt profiles"
    GRAPH = "dbt graph"
    macro = "dbt macro {}".format
    doc = "dbt doc {}".format
    properties = "dbt properties {}".format
    source = "dbt source {}.{}".format
    node = "dbt node {}".format
    built = "dbt built {}.{} v{}".format
    measure = "dbt measure {}".format
    group = "dbt group {}".format


class Project(Struct, frozen=True):
    """`local_packages` are folders in the same source. `variables` are those of our own settings."""

    name: str
    folder: str
    settings: Settings
    local_packages: tuple[str, ...]
    dialect: str | None
    dialect_detected: bool
    variables: dict[str, str]


class Macro(Struct, frozen=True):
    """Only a manifest names the `package`. Otherwise the file's place does."""

    text: str
    package: str | None = None


class Built(Struct, frozen=True):
    """What a manifest says of a node whose file has not changed since."""

    database: str | None
    schema: str | None
    alias: str
    compiled: str | None


class Inlined(Struct, frozen=True):
    """An ephemeral model, as its readers take it in."""

    path: str
    steps: tuple[Step, ...]
    snippets: Snippets
    bases: tuple[tuple[tuple[str, ...], Basis], ...]


class Node(Struct, frozen=True):
    """What `ref()` finds. An ephemeral one has `inlined` models, itself last."""

    package: str
    job: str
    database: str | None
    schema: str | None
    identifier: str
    version: str | None = None
    is_latest: bool = True
    inlined: tuple[Inlined, ...] = ()


class Task(Struct, frozen=True, omit_defaults=True):
    """`folders` lead to it in the tree of configs."""

    kind: str
    name: str
    folders: tuple[str, ...] = ()
    line: int = 1
    text: str = ""
    columns: tuple[str, ...] = ()
    settings: Settings = {}


class LiteralCall(Struct, frozen=True):
    """A `ref` or a `source` whose names are literals."""

    function: str
    names: tuple[str, ...]
    line: int
    version: str | None


def declare(key: str, value: object) -> Declaration:
    return Declaration(key, Raw(msgspec.json.encode(value, enc_hook=str)))


def waiting_unit(task: Task, symbol: str = "") -> Unit:
    calls = literal_calls(task.text or str(task.settings))
    needs = tuple(dict.fromkeys(("dbt", call.names[-1]) for call in calls if call.function == "ref"))
    provides = (("dbt", task.name), ("dbt", unversioned(task.name)))
    kind = "model" if task.kind == "python" else task.kind
    body = Raw(msgspec.json.encode(task))
    return Unit(kind, body, symbol, task.line, provides=provides, needs=needs, waits=True)


def literal_calls(text: str) -> list[LiteralCall]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    return [
        LiteralCall(call[1], tuple(filter(None, call.group(2, 3))), text.count("\n", 0, call.start()) + 1, call[4])
        for call in _CALL.finditer(text)
    ]


def unversioned(name: str) -> str:
    return _VERSION.sub("", name)
