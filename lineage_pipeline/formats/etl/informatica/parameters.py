"""The values of `$$parameters` and `$variables`: from parameter files, and from their defaults."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from lineage_pipeline.formats.etl.informatica.repository import setting
from lineage_pipeline.sdk.datasets.queries import code_text, file_text
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_ANY = re.compile(r"\$\$?[A-Za-z_]\w*")
# Those that are PowerCenter's own. In SQL, `V$SESSION` is the database's.
_OWN = re.compile(r"\$\$\$?[A-Za-z_]\w*|(?<![\w$])\$(?:PM|Param|(?:Input|Output|Lookup)File)\w*", re.IGNORECASE)
# A heading, or a value. That of a mapplet's parameter follows the mapplet's name.
_ENTRY = re.compile(r"^[ \t]*+(?:\[(?P<heading>[^\]\n]++)\]|(?:\w++\.)?(?P<name>\$[\w$]++)[ \t]*+=(?P<value>.*))", re.M)
_PARAMETER_FILE = r"\.(?:prm|par|parms?|params?)$"
_CHANGE_OF_FOLDER = re.compile(r"\s*cd\s+([\w$/\\.-]+)\s*(?:;|&&)")
_DEEPEST_VALUE = 4

_Sections = dict[str, dict[str, Text]]


@dataclass(frozen=True)
class Parameters:
    """Those of one workflow or task. Names are in lower case.

    `headings` are the `sections` of the parameter file that apply, the narrowest last.
    An `assigned` one is set while the workflow runs, to the variable that is given with it.
    """

    recorder: Recorder
    sections: _Sections | None = None
    headings: tuple[str, ...] = ("global",)
    defaults: Mapping[str, Text] = field(default_factory=dict)
    assigned: Mapping[str, Text] = field(default_factory=dict)

    def within(self, owners: list[Element], *headings: str) -> Parameters:
        """For a workflow, a worklet or a session. A workflow's file replaces a session's, unless it asks to merge."""
        headings = tuple(heading.lower() for heading in headings)
        sections, merges = self.sections, (self._from_file("$pmmergesessparamfile") or "").upper() == "TRUE"
        if (sections is None or merges) and (path := setting(owners, "Parameter Filename")):
            own, outer = self._named_file(path), sections or {}
            sections = {heading: own.get(heading, {}) | outer.get(heading, {}) for heading in own | outer}
        elif owners[0].name == "WORKFLOW":
            sections = self._only_file_for(headings[0])
        service = [f"service:{name.lower()}"] if (name := owners[0].get("SERVERNAME")) else []
        return replace(self, sections=sections, headings=(*self.headings, *service, *headings))

    def declaring(self, variables: Iterable[Element]) -> Parameters:
        given = (variable for variable in variables if variable.get("DEFAULTVALUE"))
        defaults = {variable.get("NAME").lower(): variable.attribute("DEFAULTVALUE") for variable in given}
        return replace(self, defaults={**self.defaults, **defaults})

    def assigning(self, pairs: Iterable[Element]) -> Parameters:
        return replace(self, assigned={pair.get("NAME").lower(): pair.attribute("VALUE") for pair in pairs})

    def value(self, name: str) -> Text | None:
        """None for a secret, and for what the scan's own settings give."""
        label, key = name.lstrip("$"), name.lower()
        if classify(label) is Naming.SECRET or label in self.recorder.options.variables:
            return None
        if key in self.assigned:
            return self._from_file(self.assigned[key].lower())
        return self._from_file(key) or self.defaults.get(key)

    def is_blank(self, text: Text) -> bool:
        """Whether it is just a parameter, which the file leaves empty."""
        return self._from_file(text.lower()) == ""

    def is_unknown(self, text: Text) -> bool:
        """Whether it is just a parameter, which has no value here."""
        return _ANY.fullmatch(text) is not None and self.recorder.holes.is_whole(self.in_name(text))

    def in_name(self, text: Text) -> Text:
        """A path or a table's name, with a value or a hole for each parameter."""
        return self._filled(text, _ANY)

    def in_sql(self, sql: Text) -> Text:
        return self._filled(sql, _OWN)

    def run_command(self, command: Text) -> None:
        """A `$name` that has no value here and is not PowerCenter's own is left to the shell."""
        command = self._filled(command, _ANY, keeps_unknown=True)
        # The shell's reader ignores a `cd` out of the source, but the session's own files are in that folder.
        moved = _CHANGE_OF_FOLDER.match(command)
        folder = self.in_name(command.group(moved, 1)) if moved else None
        self.recorder.run_shell(command.part(moved.end()) if moved else command, folder=folder)

    def _filled(self, text: Text, pattern: re.Pattern[str], depth: int = 0, *, keeps_unknown: bool = False) -> Text:
        def replacement(found: re.Match[str]) -> str:
            if depth < _DEEPEST_VALUE and (value := self.value(found[0])):
                return self._filled(value, pattern, depth + 1, keeps_unknown=keeps_unknown).weakened(CONSTANT_ELSEWHERE)
            if keeps_unknown and not _OWN.fullmatch(found[0]):
                return found[0]
            return self.recorder.hole(found[0].lstrip("$"), text.span(*found.span()))

        return text.sub(pattern, replacement)

    def _from_file(self, name: str) -> Text | None:
        sections = ((self.sections or {}).get(heading, {}) for heading in reversed(self.headings))
        return next((section[name] for section in sections if name in section), None)

    def _named_file(self, path: Text) -> _Sections:
        if text := code_text(self.recorder, self.in_name(path), path.place):
            return _sections(text)
        name = re.split(r"[\\/]", path)[-1]
        self.recorder.report(path.place, GapCode.INCLUDE_NOT_FOUND, f"the parameter file {name} is not among the files")
        return {}

    def _only_file_for(self, workflow: str) -> _Sections | None:
        """A workflow that names no file is given one by `pmcmd`."""
        texts = (file_text(self.recorder, path) for path in self.recorder.tree.matching(_PARAMETER_FILE))
        fitting = [text for text in texts if text and re.search(rf"\[{re.escape(workflow)}[.\]]", text.lower())]
        return _sections(fitting[0]) if len(fitting) == 1 else None


def _sections(file: Text) -> _Sections:
    sections: _Sections = {}
    values: dict[str, Text] = {}
    for entry in _ENTRY.finditer(file):
        if entry["heading"]:
            values = sections.setdefault(entry["heading"].strip().lower(), {})
        else:
            value = file.group(entry, "value").stripped()
            values[entry["name"].lower()] = value.part(0, 0) if value.lower() == "<null>" else value
    return sections
