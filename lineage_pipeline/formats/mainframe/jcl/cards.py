"""Splits JCL into statements, with their continuation lines and in-stream data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined, separated

_STATEMENT = re.compile(r"//(\S*)\s+(\S+)\s*(.*)")
_OPERANDS = re.compile(r"(?:[^\s']++|'[^']*+'?)*+")
_PART = re.compile(r"'[^']*'?|[(),]")
_IN_STREAM = re.compile(r"(\*|DATA)(?:,|$)", re.IGNORECASE)
_DELIMITER = re.compile(r"\bDLM='?([^',]{2})", re.IGNORECASE)
_SEQUENCE_NUMBER = re.compile(r"(?<=^.{72})\w{0,3}\d{5,8}\s*$")
_LAST_COLUMN = 71


@dataclass
class Card:
    name: str
    operation: str
    operands: Text
    place: Span
    data: Text | None = None


def cards(text: Text) -> Iterator[Card]:
    lines, at = text.lines(), 0

    def data_until(*ends: str) -> Text:
        nonlocal at
        start = at
        while at < len(lines) and not lines[at].startswith(ends):
            at += 1
        kept = [line.sub(_SEQUENCE_NUMBER, lambda _: "") for line in lines[start:at]]
        return separated("\n", kept) if kept else Text("", lines[start - 1].place)

    while at < len(lines):
        line, place = lines[at], lines[at].place
        if line.strip(" \x1a") and not line.startswith("/") and at:
            yield Card("SYSIN", "DD", Text("*", place), place, data_until("/*", "//"))
            continue
        at += 1
        if line.startswith("//*") or not (found := _STATEMENT.match(line[:_LAST_COLUMN])):
            continue
        operands = _operands(line.group(found, 3))
        while operands.endswith(",") or operands.count("'") % 2:
            at = next((row for row in range(at, len(lines)) if not lines[row].startswith("//*")), len(lines))
            if at == len(lines) or not lines[at].startswith("// "):
                break
            operands, at = _operands(joined([operands, lines[at].part(2, _LAST_COLUMN).stripped()])), at + 1
        card = Card(found[1].upper(), found[2].upper(), operands, place)
        if card.operation == "DD" and (stream := _IN_STREAM.match(operands)):
            delimiter = _DELIMITER.search(operands)
            usual_ends = ("/*", "//") if stream[1] == "*" else ("/*",)
            card.data = data_until(delimiter[1]) if delimiter else data_until(*usual_ends)
            at += bool(delimiter)
        yield card


def parameters(operands: Text) -> tuple[list[Text], dict[str, Text]]:
    """The positional ones, and those with a keyword."""
    parts, start, depth = [], 0, 0
    for found in _PART.finditer(operands):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == "," and not depth:
            parts.append(operands.part(start, found.start()))
            start = found.end()
    positional, named = [], {}
    for part in (*parts, operands.part(start)):
        if keyword := re.match(r"([\w#$@.]+)=", part):
            value = part.part(keyword.end())
            named[keyword[1].upper()] = value.part(1, -1) if value.startswith("'") else value
        elif part:
            positional.append(part)
    return positional, named


def _operands(text: Text) -> Text:
    """What follows the first blank outside quotes is a comment."""
    found = _OPERANDS.match(text)
    return text.part(0, found.end() if found else 0)
