"""A value that a Jinja template asks for and nobody gave."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.tracing import NOWHERE
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.text.source_text import SourceText

_GETS = r"""\(\s*['"](?P<name>[\w.-]+)['"]\s*(?:,[^()]*)?\)"""
_ENVIRONMENT_VARIABLE = re.compile(rf"(?:env_var|(?:\w+\.)*(?:getenv|environ\.get)){_GETS}")
_AIRFLOW_VARIABLE = re.compile(rf"var\.value\.get{_GETS}")
_DAY_OF_THE_RUN = re.compile(r"macros\.ds_add\([^()]*\)")
_TIME_OF_THE_RUN = re.compile(
    r"(?:dag_run\.)?(?:logical_date|execution_date|data_interval_\w+)\.(?:strftime|isoformat|date)\([^()]*\)"
)
_TAKE_A_DEFAULT = ("dag_run.conf.get", "params.get", "var.value.get", "env_var")


class Default(NamedTuple):
    """A value that a run may replace. It is printed, but decides no test."""

    text: str


def hole_label(expression: str) -> str:
    """One variable has one label, however it is asked for: `env_var('REGION')` is `REGION`, as it is in Python."""
    if found := _ENVIRONMENT_VARIABLE.fullmatch(expression):
        return found["name"]
    if found := _AIRFLOW_VARIABLE.fullmatch(expression):
        return f"var.value.{found['name']}"
    if _DAY_OF_THE_RUN.fullmatch(expression):
        return "ds"
    return "date" if _TIME_OF_THE_RUN.fullmatch(expression) else expression


@dataclass
class Assumptions:
    """The conditions with unknown values that one rendering takes as true. `asked` collects all that came up."""

    holes: Holes
    variables: Mapping[str, Any]
    true: frozenset[str] = frozenset()
    asked: dict[str, None] = field(default_factory=dict)

    def value(self, label: str) -> Any:
        if label not in self.variables and (label := hole_label(label)) not in self.variables:
            return Unknown(label, self)
        value = self.variables[label]
        return Unknown(label, self, _put_in(value.text)) if isinstance(value, Default) else _put_in(value)


def _put_in(value: Any) -> Any:
    return SourceText(value, value.runs).cited_at(NOWHERE) if isinstance(value, SourceText) else value


def _stays_unknown(self: Unknown, *_: object) -> Unknown:
    return self


def _comparison(symbol: str) -> Callable[[Unknown, object], Any]:
    return lambda self, other: Unknown(f"{self!r} {symbol} {other!r}", self._assumptions)


class Unknown:
    """An undefined value. It prints as a hole or as its `default`, and whatever is computed from it is unknown too."""

    def __init__(self, label: str, assumptions: Assumptions, default: str = "") -> None:
        self._label = label
        self._default = default
        self._assumptions = assumptions

    def __repr__(self) -> str:
        return self._label

    def __str__(self) -> str:
        return self._default or self._assumptions.holes.add(self._label)

    def __bool__(self) -> bool:
        self._assumptions.asked[self._label] = None
        return self._label in self._assumptions.true

    def __hash__(self) -> int:
        return hash(self._label)

    def __iter__(self) -> Iterator[Unknown]:
        yield self

    def __contains__(self, item: object) -> bool:
        return bool(Unknown(f"{item!r} in {self!r}", self._assumptions))

    def __getitem__(self, key: object) -> Any:
        return self._assumptions.value(f"{self!r}.{key}" if isinstance(key, str) else f"{self!r}[{key!r}]")

    def __call__(self, *arguments: object, **named: object) -> Any:
        shown = [*map(repr, arguments), *(f"{name}={value!r}" for name, value in named.items())]
        value = self._assumptions.value(f"{self!r}({', '.join(shown)})")
        if not isinstance(value, Unknown) or self._label not in _TAKE_A_DEFAULT or not arguments:
            return value
        if self._label == "params.get":
            value = self._assumptions.value(f"params.{arguments[0]}")
        has_default = arguments[1:] and classify(str(arguments[0])) is not Naming.SECRET
        if has_default and isinstance(value, Unknown) and isinstance(arguments[1], str):
            value._default = value._default or arguments[1]
        return value

    def __add__(self, other: object) -> object:
        return str(self) + other if isinstance(other, str) else self

    def __radd__(self, other: object) -> object:
        return other + str(self) if isinstance(other, str) else self

    __eq__, __ne__, __lt__ = _comparison("=="), _comparison("!="), _comparison("<")
    __le__, __gt__, __ge__ = _comparison("<="), _comparison(">"), _comparison(">=")
    __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __floordiv__ = _stays_unknown
    __rfloordiv__ = __mod__ = __rmod__ = __pow__ = __rpow__ = __neg__ = __pos__ = _stays_unknown
