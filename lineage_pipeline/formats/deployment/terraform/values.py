"""The values of Terraform's language, and their conversion to text and to documents.

A value is a `Text`, a number, a truth value, None, a list, a dict, an `Object` or an `Unknown`.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from lineage_pipeline.formats.deployment.environments import is_production
from lineage_pipeline.sdk.documents import PlacedMapping
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

Value = Any

WORKSPACE = "terraform.workspace"
_ENVIRONMENT = re.compile(r".*[._](?:env|environment|stage|workspace)(?:_name)?")


class Invalid(Exception):
    """Terraform would stop with an error here, unless `try` or `can` catches it."""


@dataclass(frozen=True)
class Unknown:
    """What only the cloud or the person who deploys knows. Its `label`, such as `var.bucket`, names the hole."""

    label: str

    @property
    def is_environment(self) -> bool:
        return _ENVIRONMENT.fullmatch(self.label) is not None


class Object(ABC):
    """A mapping whose members are worked out when they are asked for: a resource, a module's outputs, `local`."""

    @abstractmethod
    def member(self, name: str) -> Value: ...

    def names(self) -> Iterable[str]:
        return ()


class Namespace(Object):
    """What stands before the dot in `var.x` or `aws_s3_bucket.raw`."""

    def __init__(self, find: Callable[[str], Value]) -> None:
        self._find = find

    def member(self, name: str) -> Value:
        return self._find(name)


class Encoded(Text):
    """What `jsonencode` gives. It keeps the `value`, so that one unknown part does not weaken the others."""

    __slots__ = ("value",)

    value: Value


def member(value: Value, key: Value) -> Value:
    """`value[key]` or `value.key`. An unknown environment as the key picks the production entry."""
    if isinstance(value, Unknown):
        return Unknown(f"{value.label}.{key}") if isinstance(key, str) and key.isidentifier() else value
    if isinstance(key, Unknown):
        names = [name for name in value if is_production(name)] if isinstance(value, dict) else []
        return value[names[0]] if key.is_environment and len(names) == 1 else key
    if isinstance(value, Object):
        return value.member(str(key))
    try:
        return value[int(key)] if isinstance(value, list) else value[str(key)]
    except (LookupError, TypeError, ValueError):
        raise Invalid from None


def as_mapping(value: Value) -> dict[str, Value]:
    """Empty for what is no mapping."""
    if isinstance(value, Object):
        return {name: value.member(name) for name in value.names()}
    return value if isinstance(value, dict) else {}


def as_text(value: Value, place: Span, recorder: Recorder) -> Text:
    if isinstance(value, Text):
        return value
    if isinstance(value, Unknown):
        return recorder.hole(value.label, place)
    if isinstance(value, bool):
        return Text(str(value).lower(), place)
    if isinstance(value, str | int | float):
        return Text(str(value), place)
    raise Invalid


def as_document(value: Value, place: Span, recorder: Recorder, spend: Callable[[], None]) -> Any:
    """The value as `load_yaml` would give it."""
    spend()
    if isinstance(value, list):
        return [as_document(item, place, recorder, spend) for item in value]
    if isinstance(value, dict | Object):
        pairs = as_mapping(value).items()
        mapping = PlacedMapping((key, as_document(item, place, recorder, spend)) for key, item in pairs)
        mapping.place = place
        return mapping
    return value if value is None or isinstance(value, bool) else as_text(value, place, recorder)
