"""The DSX export as records whose values know their places."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text

_FENCE = r"=\+=\+=\+=[ \t]*+"
# `Key "value"`, `BEGIN KIND`, or a key whose value is the lines between two fences.
_ENTRY = re.compile(
    rf"^[ \t]*+(?P<key>\S++) (?:{_FENCE}\n(?P<block>(?s:.*?))(?:\n?^[ \t]*+{_FENCE}$|\Z)|(?P<value>.*\S))", re.MULTILINE
)
_ESCAPE = re.compile(r"\\\(([0-9A-Fa-f]{1,4})\)|\\(.)")
# In a setting that can repeat, character 1 starts a row, 3 gives its depth, and 2 ends its name and its value.
_ROW = re.compile("(?:^|\x01)[\x03 ]*+(?P<name>[^\x01\x02]*+)\x02(?P<value>[^\x01\x02]*+)")


@dataclass(eq=False)
class Record:
    """`parts` are its records, under the name of the list that they belong to, or under their kind.

    An export has far more values than matter, so each is only cut from the `document` when it is asked for.
    """

    document: Text
    start: int = 0
    entries: dict[str, re.Match[str]] = field(default_factory=dict)
    parts: dict[str, list[Record]] = field(default_factory=dict)

    @cached_property
    def place(self) -> Span:
        return self.document.place_at(self.start).generated()

    def get(self, *keys: str) -> Text:
        """The first that has a value."""
        values = (self._value(self.entries[key]) for key in keys if key in self.entries)
        return next(filter(None, values), None) or Text("", self.place)

    def all(self, name: str) -> list[Record]:
        return self.parts.get(name, [])

    def property(self, *names: str) -> Text:
        """A stage's or a link's setting, in either of the ways to store one."""
        return next((value for name, value in self._properties if name in names), None) or self.get(*names)

    def listed(self, name: str) -> list[Text]:
        """The values of a setting that can repeat."""
        value = self.property(name)
        if "\x02" not in value:
            return [value] if value else []
        return [
            value.group(row, "value") for row in _ROW.finditer(value) if row["name"].strip() == name and row["value"]
        ]

    @cached_property
    def _properties(self) -> list[tuple[str, Text]]:
        settings = ((setting.get("Name").strip(), setting.get("Value")) for setting in self.all("Properties"))
        return [(name, value) for name, value in settings if value.strip()]

    def _value(self, entry: re.Match[str]) -> Text:
        if entry["value"] is None:
            return self.document.group(entry, "block")
        start, end = entry.span("value")
        if entry["value"].startswith('"'):
            start, end = start + 1, end - entry["value"][1:].endswith('"')
        return self.document.part(start, end).sub(_ESCAPE, _character)


def parse(document: Text) -> Record:
    # Each open record, with its latest key. That names the list to which the following subrecords belong.
    open_records, latest_keys = [Record(document)], [""]
    for entry in _ENTRY.finditer(document):
        key, value = entry["key"], entry["value"]
        if key == "BEGIN":
            record = Record(document, entry.start("key"))
            open_records[-1].parts.setdefault(latest_keys[-1] if value == "DSSUBRECORD" else value, []).append(record)
            open_records.append(record)
            latest_keys.append("")
        elif key == "END" and len(open_records) > 1:
            del open_records[-1], latest_keys[-1]
        else:
            open_records[-1].entries[key], latest_keys[-1] = entry, key
    return open_records[0]


def _character(found: re.Match[str]) -> str:
    return found[2] or chr(int(found[1], 16)).encode("utf-8", "replace").decode()
