"""SQL*Loader's control files, which say which fields of a file go to which columns of Oracle's tables."""

import re
from collections.abc import Iterator

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.model import Connection, GapCode
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.text import Text

_ORACLE = Connection("oracle")
_COMMENT = re.compile(r"""('[^'\n]*'|"[^"\n]*")|--[^\n]*""")
_INLINE_DATA = re.compile(r"^\s*begindata\b", re.IGNORECASE | re.MULTILINE)
_INFILE = re.compile(r"""\binfile\s+["']?([^\s"']+)""", re.IGNORECASE)
_TABLE = re.compile(r"""\binto\s+table\s+([\w$#."]+)""", re.IGNORECASE)
_PUNCTUATION = re.compile(r"""'[^']*'|"[^"]*"|[(),]""")
_FIELD = re.compile(r"""\s*"?([^\W\d][\w$#]*)"?(?=\s|$)(?!\s*[=!<>])\s*(\w*)""")
_NOT_FROM_THE_FILE = ("CONSTANT", "EXPRESSION", "SYSDATE", "SEQUENCE", "RECNUM")


def read(text: str, context: Context) -> FileFacts:
    _load(context.recorder, context.recorder.text, None)
    return context.recorder.facts()


def follow(recorder: Recorder) -> None:
    _load(recorder, recorder.text, recorder.received.value("data") if recorder.received else None)


def run_embedded(recorder: Recorder, code: EmbeddedCode) -> None:
    _load(recorder, code.text, (code.variables or {}).get("data"))


def _load(recorder: Recorder, control: Text, data: Text | None) -> None:
    """The file that the command line gives as `data` takes the place of the first INFILE."""
    if inline := _INLINE_DATA.search(control):
        control = control.part(0, inline.start())
    control = control.substituted((*found.span(), " ") for found in _COMMENT.finditer(control) if not found[1])
    paths = [control.group(found, 1) for found in _INFILE.finditer(control) if found[1] != "*"]
    paths[: bool(data)] = [data] if data else []
    tables = list(_TABLE.finditer(control))
    if not tables:
        recorder.report(control.place, GapCode.STATEMENT_UNREADABLE, "the control file names no table")
    for found in tables:
        name = control.group(found, 1)
        transfers = Transfers(recorder, name.place)
        table, columns = transfers.table(name, connection=_ORACLE), _columns(control.part(found.end()))
        if inline and not paths:
            transfers.touch(table)
        for path in paths or ([] if inline else [recorder.hole("data", name.place)]):
            source = Transfers(recorder, path.place if path is not data else name.place)
            transfers.write(table, source.frame(source.file(path)), columns=columns)


def _columns(clause: Text) -> list[str]:
    """For each field of the file. A FILLER goes to no column. The brackets of a WHEN hold no names of fields."""
    for items in _bracketed_lists(clause):
        fields = [(item.group(found, 1), found[2].upper()) for item in items if (found := _FIELD.match(item))]
        if len(fields) == len(items):
            read_from_file = ((name, kind) for name, kind in fields if kind not in _NOT_FROM_THE_FILE)
            return ["" if kind.endswith("FILLER") else name.changed(name.upper()) for name, kind in read_from_file]
    return []


def _bracketed_lists(clause: Text) -> Iterator[list[Text]]:
    items: list[Text] = []
    depth = start = 0
    for found in _PUNCTUATION.finditer(clause):
        if depth == 1 and found[0] in (",", ")"):
            items.append(clause.part(start, found.start()))
        depth += (found[0] == "(") - (found[0] == ")")
        if depth == 1 and found[0] in ("(", ","):
            start = found.end()
        elif depth == 0 and items:
            yield items
            items = []
