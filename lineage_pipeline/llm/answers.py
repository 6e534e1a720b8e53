"""What a model's answer may add: names that stand in the lines that it cites, and nothing else."""

import re
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from lineage_pipeline.llm.chunks import Chunk
from lineage_pipeline.redaction.languages import plain
from lineage_pipeline.redaction.vocabulary import with_known_words, word_parts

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


class Sighting(Struct, frozen=True, order=True):
    line: int
    name: str
    is_file: bool
    writes: bool
    snippet: str


class Reading(Struct, frozen=True):
    """`unanswered` are the first lines of the chunks for which no usable answer came."""

    sightings: tuple[Sighting, ...] = ()
    rejected: int = 0
    unanswered: tuple[int, ...] = ()

    def __add__(self, other: "Reading") -> "Reading":
        """What two chunks both saw in their overlap counts once."""
        sightings = tuple(sorted({*self.sightings, *other.sightings}))
        return Reading(sightings, self.rejected + other.rejected, self.unanswered + other.unanswered)


def checked(answer: str, chunk: Chunk, lines: Sequence[str]) -> Reading:
    try:
        claims = msgspec.json.decode(re.sub(r"^```(?:json)?|```$", "", answer.strip()), type=_Answer).findings
    except (msgspec.DecodeError, RecursionError):
        return Reading(unanswered=(chunk.first_line,))
    found = [_sighted(claim, chunk, lines) for claim in claims]
    return Reading(tuple(each for each in found if each), found.count(None))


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
