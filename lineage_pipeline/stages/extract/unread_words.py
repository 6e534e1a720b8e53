"""Records which words occur in unread code, so that a check can tell whether that code could use a table.

Only checksums are stored, of text whose secrets are masked. The graph gets just the words that are in the names of
datasets and columns.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.spelling import MARKS, checksum, marks_of, words_of
from lineage_pipeline.core.model.gaps import ONE_STATEMENT_CODES, UNREAD_TEXT_CODES, Gap, GapCode
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.core.model.packed import Packed
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.text.decoding import decode, is_binary
from lineage_pipeline.core.workers.pool import Ask, Failure
from lineage_pipeline.formats.claims import HEAD_BYTES
from lineage_pipeline.formats.versions import reader_key
from lineage_pipeline.sources.locations import open_object
from lineage_pipeline.stages.extract.extracted import ExtractedSource, Words

_WHOLE_FILE = 0
_END_OF_CALL = -1  # No checksum is negative.
# A semicolon that closes its line, what opens a block with semicolons of its own, and what may hide either.
_SQL_MARK = re.compile(
    r"(?P<end>;[ \t]*$)|(?P<block>\$\w*\$|\bbegin\b|\bdeclare\b)|'[^']*'?|--[^\n]*|/\*.*?(?:\*/|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_PLACEHOLDER = re.compile(r"\{[{%]|\$[{(]|&\w")
_ESCAPED_BLANK = re.compile(r"\\[nrt]")
# The words of further unread statements of a file stay unknown, which keeps the work linear.
_MOST_STATEMENTS = 200


class UnreadFile(Struct, frozen=True, array_like=True):
    """Where a file's text can be read. `version` changes with its content."""

    location: bytes
    version: str
    encoding: str | None


class _Request(Struct, frozen=True, array_like=True):
    text: UnreadFile
    lines: tuple[int, ...]
    max_bytes: int

    @property
    def key(self) -> str:
        return reader_key(None, "words", self.text.version, repr((self.text.encoding, self.lines, self.max_bytes)))


def unread_words(
    facts: ExtractedSource, texts: Mapping[str, UnreadFile], resources: StageResources
) -> dict[str, Words]:
    """For each file that has unread code. One that is binary, too large or cannot be opened has none.

    The names that a line gives to a library are kept under the negative of its number, call by call.
    """
    lines: defaultdict[str, set[int]] = defaultdict(set)
    names: defaultdict[str, Words] = defaultdict(dict)
    for gap in facts.gaps:
        if gap.code in UNREAD_TEXT_CODES:
            lines[gap.file].add(_WHOLE_FILE)
    for file in facts.files:
        for note in file.facts.notes:
            # SQL that a program builds may have its names from anywhere.
            is_built = note.code in ONE_STATEMENT_CODES and file.format != "sql"
            if note.names:
                names[file.path].setdefault(-note.line, []).extend((*note.names, _END_OF_CALL))
            elif note.code in UNREAD_TEXT_CODES and not note.file and not is_built:
                lines[file.path].add(_line_of(note.code, note.line))
    requests = {
        path: _Request(texts[path], tuple(sorted(found)[:_MOST_STATEMENTS]), resources.limits.file_bytes)
        for path, found in lines.items()
        if path in texts
    }
    keys = {path: request.key for path, request in requests.items()}
    known = resources.cache.get_many(sorted(set(keys.values())))
    waiting = [path for path in requests if keys[path] not in known]
    results = resources.work_on_files(read_words, [requests[path] for path in waiting]) if waiting else ()
    fresh = {keys[waiting[index]]: result for index, result in results if not isinstance(result, Failure)}
    resources.cache.put_many(fresh)
    known |= fresh
    words = {path: msgspec.json.decode(known[key], type=Words) for path, key in keys.items() if key in known}
    return {path: words.get(path, {}) | names.get(path, {}) for path in sorted({*words, *names})}


def read_words(request: bytes, _: Ask) -> bytes:
    """The task in a worker."""
    asked = msgspec.json.decode(request, type=_Request)
    with open_object(asked.text.location) as file:
        data = file.read(asked.max_bytes + 1)
    if len(data) > asked.max_bytes or is_binary(data[:HEAD_BYTES], asked.text.encoding):
        return msgspec.json.encode({})
    text = decode(data, asked.text.encoding)
    parts = {line: _statement_at(text, line) if line else text for line in asked.lines}
    return msgspec.json.encode(
        {line: _checksums(part) for line, part in parts.items() if not (line and _PLACEHOLDER.search(part))}
    )


def with_spelled_words(
    gaps: Sequence[Gap], datasets: Mapping[NodeId, Packed[Dataset]], words: Mapping[NodeId, Words]
) -> tuple[Gap, ...]:
    """Gives each gap of unread text the words of known names that the text spells. `words` are by file."""
    if not words:
        return tuple(gaps)
    columns = {column.name for dataset in datasets.values() for column in dataset.value.schema.columns}
    vocabulary = _words_by_checksum(frozenset(columns.union(dataset.name for dataset in datasets)))
    spelled = {
        place: {line: _known_words(checksums, vocabulary) for line, checksums in found.items()}
        for place, found in words.items()
    }

    def described(gap: Gap) -> Gap:
        by_line = spelled.get(NodeId(gap.source, gap.file), {}) if gap.code in UNREAD_TEXT_CODES else {}
        return replace(gap, spells=by_line.get(_line_of(gap.code, gap.line))) if by_line else gap

    has_calls = any(gap.code is GapCode.LIBRARY_NOT_SCANNED for gap in gaps)
    tables = _names_by_checksum(datasets) if has_calls else {}

    def settled(gap: Gap) -> Gap | None:
        given = words.get(NodeId(gap.source, gap.file), {}).get(-gap.line)
        if gap.code is not GapCode.LIBRARY_NOT_SCANNED or given is None:
            return described(gap)
        calls = ({tables[name] for name in call if name in tables} for _, call in groupby(given, _END_OF_CALL.__eq__))
        spells = words_of(" ".join(name for named in calls if len(named) > 1 for name in named))
        return replace(gap, spells=tuple(sorted(spells))) if spells else None

    return tuple(filter(None, map(settled, gaps)))


@lru_cache(maxsize=1)  # Most edits bring no new name.
def _words_by_checksum(names: frozenset[str]) -> dict[int, list[str]]:
    vocabulary = defaultdict(list)
    for word in MARKS | words_of(" ".join(names)):
        vocabulary[checksum(word)].append(word)
    return dict(vocabulary)


def _names_by_checksum(datasets: Iterable[NodeId]) -> dict[int, str]:
    """Code may call `shop.hr.staff` that, or `hr.staff`, or `staff`."""
    names = (dataset.name.split(".") for dataset in datasets if "/" not in dataset.name)
    endings = {".".join(parts[start:]).casefold() for parts in names for start in range(len(parts))}
    return {checksum(name): name for name in sorted(endings)}


def _line_of(code: GapCode, line: int) -> int:
    return line if code in ONE_STATEMENT_CODES else _WHOLE_FILE


def _statement_at(text: str, line: int) -> str:
    """From that line to the end of its statement, or of the file if the statement opens a block."""
    rest = text.split("\n", line - 1)[-1]
    mark = next((mark for mark in _SQL_MARK.finditer(rest) if mark.lastgroup), None)
    return rest[: mark.end()] if mark and mark.lastgroup == "end" else rest


def _checksums(text: str) -> list[int]:
    masked = mask(text)
    # In a JSON string, `FROM\nstaff` spells `staff`.
    unescaped, escapes = _ESCAPED_BLANK.subn(" ", masked)
    return sorted(map(checksum, words_of(masked) | words_of(unescaped if escapes else "") | marks_of(text)))


def _known_words(checksums: Iterable[int], vocabulary: Mapping[int, list[str]]) -> tuple[str, ...]:
    return tuple(sorted(word for checksum in checksums for word in vocabulary.get(checksum, ())))
