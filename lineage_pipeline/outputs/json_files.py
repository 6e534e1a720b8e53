"""The event files and the list of gaps."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.redaction import RedactedGraph
from lineage_pipeline.outputs.openlineage.spec import Json

# Legal inside a JSON string, but some readers of lines take them for line breaks.
_LINE_SEPARATORS = {character.encode(): rb"\u%04x" % ord(character) for character in "\x85\u2028\u2029"}
_BUFFER_BYTES = 2**20


def write_events(events: Iterable[Json], lines_path: Path, document_path: Path) -> int:
    """Encodes each event once for both files, holds only one at a time, and returns how many there were."""
    count = 0
    with lines_path.open("wb", _BUFFER_BYTES) as lines, document_path.open("wb", _BUFFER_BYTES) as document:
        document.write(b'{"events": [')
        for event in events:
            encoded = one_line(event)
            lines.writelines((encoded, b"\n"))
            document.writelines((b",\n" if count else b"\n", encoded))
            count += 1
        document.write(b"\n]}\n")
    return count


def write_gaps(redacted: RedactedGraph, path: Path) -> None:
    with path.open("wb") as lines:
        lines.writelines(one_line(_gap_record(gap)) + b"\n" for gap in redacted.graph.gaps)


def one_line(value: object) -> bytes:
    encoded = msgspec.json.encode(value)
    if not encoded.isascii():
        for separator, escape in _LINE_SEPARATORS.items():
            encoded = encoded.replace(separator, escape)
    return encoded


def _gap_record(gap: Gap) -> Json:
    return {
        "code": gap.code,
        "source": gap.source,
        "file": gap.file,
        "line": gap.line,
        "reason": gap.reason,
        "fix": gap.fix,
        "job": _name(gap.job),
        "dataset": _name(gap.dataset),
    }


def _name(node: NodeId | None) -> Json | None:
    return {"namespace": node.namespace, "name": node.name} if node else None
