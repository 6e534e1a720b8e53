"""Gives values to what code reads through `configparser`."""

import configparser
import re
from collections.abc import Iterator

from lineage_pipeline.formats.code.python.containers import pairs_of
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.libraries.settings import file_at, origin
from lineage_pipeline.formats.code.python.values import MISSING, Call, Thing, Unknown, Value, listed
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# A section's header, or a key with its value, which goes on over the lines that are indented deeper.
_INI_ENTRY = re.compile(
    r"^(?P<indent>[ \t]*+)(?:\[(?P<section>.+)\]|(?P<key>[^\s#;=:][^=:\n]*+)[=:]"
    r"(?P<value>.*+(?:\n(?:[ \t]*+(?:[#;].*+)?\n)*+(?P=indent)[ \t].*+)*+))",
    re.MULTILINE,
)
_INI_COMMENT = re.compile(r"\n[ \t]*[#;].*")
_REFERENCE = re.compile(r"%\((?P<key>\w+)\)s|\$\{(?:(?P<section>[\w -]+):)?(?P<extended>\w+)\}")
_DEFAULTS = "DEFAULT"


def rule(callee: Unknown, call: Call) -> Value:
    return IniFile() if callee.name.endswith("ConfigParser") else MISSING


class IniFile(Thing):
    def __init__(self) -> None:
        self._sections: dict[str, dict[str, Value]] = {}

    def method(self, name: str, call: Call) -> Value:
        if name in ("read", "read_file", "readfp"):
            for given in listed(call.get(0, "filenames")):
                if text := file_at(given, call) if name == "read" else content_of(given, call):
                    self._load(text, call)
        elif name == "sections" and self._sections:
            return [Text(section, call.place) for section in self._sections if section != _DEFAULTS]
        elif name == "items" and (values := self._section(call.as_text(call.get(0, "section")), call)):
            return pairs_of(values)
        elif name == "get" and (key := call.text(1, "option")) is not None:
            section = call.as_text(call.get(0, "section"))
            return self._section(section, call).get(key.lower(), Unknown(str(key), label=f"{section}_{key}"))
        return Unknown(name)

    def _section(self, name: str, at: Call) -> dict[Value, Value]:
        return {Text(key, at.place): self._filled(value, name) for key, value in self._sections.get(name, {}).items()}

    def _filled(self, value: Value, section: str, depth: int = 3) -> Value:
        """`%(key)s` and `${section:key}` stand for other values of the file."""
        if not isinstance(value, Text) or not depth:
            return value
        replacements = []
        for found in _REFERENCE.finditer(value):
            owner = found["section"] or section
            if isinstance(
                other := self._sections.get(owner, {}).get((found["key"] or found["extended"]).lower()), Text
            ):
                replacements.append((*found.span(), self._filled(other, owner, depth - 1)))
        return value.substituted(replacements)

    def item(self, key: Value, at: Call) -> Value:
        section = self._section(at.as_text(key), at)
        return (
            {**section, **{name.upper(): value for name, value in section.items()}} if section else Unknown("section")
        )

    def _load(self, text: Text, call: Call) -> None:
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(text)
        except configparser.Error:
            return
        written = dict(_ini_values(text))
        for section in (_DEFAULTS, *parser.sections()):
            for key, value in parser.items(section):
                place = (
                    written.get((section, key)) or written.get((parser.default_section, key)) or Text("", call.place)
                )
                setting = (
                    place.changed(value).weakened(CONSTANT_ELSEWHERE) if value.strip("'\"") else Unknown(key, label=key)
                )
                if isinstance(setting, Text) and text.whole_file:
                    setting.settings = origin(text.whole_file, (section, key))
                call.machine.store(self._sections.setdefault(section, {}), key, setting)


def _ini_values(text: Text) -> Iterator[tuple[tuple[str, str], Text]]:
    """Where each value is written, by its section and key, which configparser does not tell."""
    section = ""
    for entry in _INI_ENTRY.finditer(text):
        section = entry["section"] or section
        if entry["key"]:
            yield (section, entry["key"].strip().lower()), text.group(entry, "value").sub(_INI_COMMENT, lambda _: "")
