"""Checks a language model's answer, and keeps only the names that really occur in the lines that it cites."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from lineage_pipeline.core.model.sightings import Sighting, Sightings
from lineage_pipeline.core.redaction.languages import plain
from lineage_pipeline.core.redaction.vocabulary import with_known_words, word_parts
from lineage_pipeline.workspace.model_fallback.chunks import Chunk

_WIDEST_CITATION = 20
_NAME = re.compile(r"(?=.*[^\W\d_])[^\s'\"`*;,()]{1,300}")
_PART_OF_A_NAME = r"[\w$#@/\\-]"


class _Claim(Struct, frozen=True):
    name: str
    kind: Literal["table", "file"]
    direction: Literal["reads", "writes"]
    first_line: int
    last_line: int


class _Answer(Struct, frozen=True):
    findings: list[_Claim]


def checked(answer: str, chunk: Chunk, lines: Sequence[str]) -> Sightings:
    try:
        claims = msgspec.json.decode(re.sub(r"^```(?:json)?|```$", "", answer.strip()), type=_Answer).findings
    except (msgspec.DecodeError, RecursionError):
        return Sightings(unanswered=(chunk.first_line,))
    found = [_sighted(claim, chunk, lines) for claim in claims]
    return Sightings(tuple(sighting for sighting in found if sighting), found.count(None))


def _sighted(claim: _Claim, chunk: Chunk, lines: Sequence[str]) -> Sighting | None:
    first, last = max(claim.first_line, chunk.first_line), min(claim.last_line, chunk.last_line)
    if last - first >= _WIDEST_CITATION or not _NAME.fullmatch(claim.name):
        return None
    whole = re.compile(
        rf"(?<!{_PART_OF_A_NAME})(?<!\w\.){re.escape(claim.name)}(?!{_PART_OF_A_NAME}|\.\w)", re.IGNORECASE
    )
    for number in range(first, last + 1):
        if found := whole.search(line := lines[number - 1]):
            near = line[max(found.start() - 100, 0) : found.end() + 100].strip()
            snippet = with_known_words(near, plain(near), set(word_parts(claim.name)))
            return Sighting(number, found[0], claim.kind == "file", claim.direction == "writes", snippet)
    return None
