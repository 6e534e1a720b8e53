"""Fills `${name}` in a workflow or a coordinator from its own defaults and the `.properties` files near it."""

import posixpath
import re

from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.documents import Element, load_properties
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

# A property's name, `wf:conf('name')`, or any other expression, whose value is known only at run time.
_EXPRESSION = re.compile(
    r"""\$\{\s*+(?:(?P<name>[\w.-]++)|wf:conf\(['"](?P<key>[\w.-]+)['"]\)|(?:\w++:)?(?P<other>\w*+)[^{}]*+)\s*+\}"""
)
_NOT_OF_THE_JOB = re.compile(r"log4j|test|sample|example|\bdev\b")
_LONGEST_VALUE = 10_000


class Properties:
    def __init__(self, root: Element, recorder: Recorder) -> None:
        self._recorder = recorder
        defaults = ((item.text_at("name"), item.text_at("value")) for item in root.find_all("parameters/property"))
        self._written: dict[str, Text | None] = {name: value for name, value in defaults if value}
        self._written |= _from_nearest_files(recorder)
        self._values: dict[str, Text | None] = {}

    def filled(self, text: Text) -> Text:
        def value(found: re.Match[str]) -> Text:
            name = found["name"] or found["key"]
            known = self._value(name) if name else None
            return known or self._recorder.hole(name or found["other"] or "value", text.span(*found.span()))

        return text.sub(_EXPRESSION, value)

    def _value(self, name: str) -> Text | None:
        if name not in self._values:
            self._values[name] = None  # for a property that refers to itself
            is_ours = name not in self._recorder.options.variables and classify(name) is not Naming.SECRET
            if is_ours and (written := self._written.get(name)) and len(value := self.filled(written)) < _LONGEST_VALUE:
                self._values[name] = value.weakened(CONSTANT_ELSEWHERE)
        return self._values[name]


def _from_nearest_files(recorder: Recorder) -> dict[str, Text | None]:
    """Those of the nearest folder that has any. A property on which its files differ has no value."""
    values: dict[str, Text | None] = {}
    for path in _nearest_files(recorder):
        text = file_text(recorder, path)
        for name, value in dict(load_properties(text) if text else ()).items():
            values[name] = value if values.get(name, value) == value else None
    return values


def _nearest_files(recorder: Recorder) -> list[str]:
    paths = [
        path for path in recorder.tree.below("", ".properties") if not _NOT_OF_THE_JOB.search(posixpath.basename(path))
    ]
    folder = recorder.tree.path
    while folder:
        folder = posixpath.dirname(folder)
        if found := [path for path in paths if posixpath.dirname(path) == folder]:
            return found
    return []
