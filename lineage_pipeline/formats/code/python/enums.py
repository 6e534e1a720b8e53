"""Gives the members of an enum their `name` and `value`. One whose value is a string stays that string."""

from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.functions import Class, Function, Instance
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text


@dataclass
class _StringMembers:
    """The member that each string stands for, by the place at which its value is written."""

    by_place: dict[tuple[str, Span], Instance] = field(default_factory=dict)


def make_members(enum: Class, at: Call) -> None:
    for name, value in list(enum.members.items()):
        if name.startswith("_") or isinstance(value, Function | Class):
            continue
        written = at.as_text(name) if isinstance(name, Text) else Text(name, at.place)
        if isinstance(value, Unknown) and value.name == "auto" and enum.foreign_base.name == "StrEnum":  # type: ignore[union-attr]
            value = written.changed(written.lower())
        member = Instance(enum, {"name": written, "value": value})
        if (constructor := enum.member("__init__", member, at)) is not MISSING:
            at.invoke(constructor, *(value if isinstance(value, list) else [value]))
        if isinstance(value, Text):
            at.machine.state(_StringMembers).by_place[_key(value)] = member
        enum.members[name] = enum.constants[written] = value if isinstance(value, Text) else member


def member_of(text: Text, at: Call) -> Instance | None:
    members = at.machine.state(_StringMembers).by_place
    return members.get(_key(text)) if members else None


def _key(text: Text) -> tuple[str, Span]:
    return str(text), text.runs[0][1].spelling
