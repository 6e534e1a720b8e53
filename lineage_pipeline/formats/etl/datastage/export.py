"""The DSX export as records whose values know their lines."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lineage_pipeline.sdk.program.text import Place, Text, running_from

_FENCE = "=+=+=+="
_ESCAPE = re.compile(r"\\\(([0-9A-Fa-f]{1,4})\)|\\(.)")


@dataclass(eq=False)
class Record:
    """`parts` are its records, under the name of the list that they belong to, or under their kind."""

    place: Place
    values: dict[str, Text] = field(default_factory=dict)
    parts: dict[str, list[Record]] = field(default_factory=dict)

    def get(self, *names: str) -> Text:
        return next(filter(None, map(self.values.get, names)), Text("", self.place))

    def all(self, name: str) -> list[Record]:
        return self.parts.get(name, [])

    def property(self, *names: str) -> Text:
        """A stage's or a link's setting, in either of the ways to store one."""
        listed = (setting.get("Value") for setting in self.all("Properties") if setting.get("Name").strip() in names)
        return next((value for value in listed if value.strip()), self.get(*names))

    def listed(self, name: str) -> list[Text]:
        """The entries of a setting that can repeat. Marks 1 and 2 end its rows and its cells."""
        value = self.property(name)
        cells = (row.split("\x02") for row in value.split("\x01"))
        found = [Text(row[1], value.place) for row in cells if len(row) > 1 and row[0].strip("\x03 ") == name]
        return found if "\x02" in value else [value] * bool(value)


def parse(text: str, file: str) -> Record:
    lines, at, key = text.split("\n"), 0, ""
    open_records = [Record(Place(1, file=file))]
    lists = [""]
    while at < len(lines):
        place, at = Place(at + 1, file=file), at + 1
        key, _, value = lines[at - 1].strip().partition(" ")
        if key == "BEGIN":
            record = Record(place)
            open_records[-1].parts.setdefault(lists[-1] if value == "DSSUBRECORD" else value, []).append(record)
            open_records.append(record)
            lists.append("")
        elif key == "END" and len(open_records) > 1:
            del open_records[-1], lists[-1]
        elif value == _FENCE:
            end = next((row for row in range(at, len(lines)) if lines[row].strip() == _FENCE), len(lines))
            open_records[-1].values[key] = running_from("\n".join(lines[at:end]), Place(at + 1, file=file))
            at = end + 1
        elif value:
            bare = value[1:].removesuffix('"') if value.startswith('"') else value
            open_records[-1].values[key], lists[-1] = Text(_ESCAPE.sub(_character, bare), place), key
    return open_records[0]


def _character(found: re.Match[str]) -> str:
    return found[2] or chr(int(found[1], 16)).encode("utf-8", "replace").decode()
