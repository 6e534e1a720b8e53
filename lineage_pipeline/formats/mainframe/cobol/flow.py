"""The result of following a program: where data enters and leaves it, and which field feeds which."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from lineage_pipeline.formats.mainframe.cobol.source import Problem
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text


class RecordField(NamedTuple):
    """One that `is_alternative` shares its bytes with fields before it.

    `uses` are the places where the program names it, and `assignments` those where it gives it a value.
    """

    name: str
    start: int
    end: int
    type: str = ""
    is_alternative: bool = False
    uses: tuple[Text, ...] = ()
    assignments: tuple[Text, ...] = ()


@dataclass(frozen=True, eq=False)
class Layout:
    fields: tuple[RecordField, ...] = ()
    size: int = 0

    @property
    def is_blank(self) -> bool:
        """Whether it says nothing of what the bytes hold."""
        return all(field.start == 0 and field.end >= self.size for field in self.fields)

    def at(self, start: int, end: int, name: str = "") -> list[RecordField]:
        """The field of just these bytes, by this name if there are several; else those that overlap them."""
        overlapping = [field for field in self.fields if field.start < end and start < field.end]
        if exact := [field for field in overlapping if (field.start, field.end) == (start, end)]:
            return [field for field in exact if field.name == name] or exact[:1]
        return [field for field in overlapping if not field.is_alternative] or overlapping


class Medium(Enum):
    FILE = auto()
    CICS_FILE = auto()
    QUEUE = auto()
    SQL = auto()


class FieldOrigin(NamedTuple):
    """A field that came in by a port. `place` is where code first names it, and `text` what last changed it."""

    port: Port
    column: str
    role: Role = Role.IDENTITY
    place: Span | None = None
    text: str = ""


@dataclass(eq=False)
class Port:
    """A read, a write or an SQL statement. `name` is a DD, a path, a CICS file, a queue's URL, or the SQL.

    `taken` is what goes out in each field or host variable, and `filters` what decides whether it does.
    A query has as many `results` as it fills variables.
    """

    medium: Medium
    program: str
    name: Text
    place: Span
    is_write: bool = False
    is_path: bool = False
    layout: Layout = field(default_factory=Layout)
    taken: dict[str, set[FieldOrigin]] = field(default_factory=lambda: defaultdict(set))
    filters: set[FieldOrigin] = field(default_factory=set)
    results: int = 0


@dataclass
class ProgramFlow:
    """All that a program reads, writes and calls. `calls` and `problems` are by the program that has them."""

    ports: list[Port] = field(default_factory=list)
    calls: dict[str, dict[str, Text]] = field(default_factory=lambda: defaultdict(dict))
    problems: dict[str, dict[Problem, None]] = field(default_factory=lambda: defaultdict(dict))
