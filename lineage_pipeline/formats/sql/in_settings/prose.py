"""Tells a script with a few lines of prose above it from prose that quotes SQL."""

import re
from collections.abc import Sequence

from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.sql.detection import find_statement, looks_like_sql

_MOST_HEAD_LINES = 40
_LINES_OF_A_START = 200
_INTRODUCES_EXAMPLE = re.compile(r"\b(?:examples?|e\.g|for instance|like this|usage|tutorial|exercise)\b|```", re.I)
_NOT_CODE = re.compile(r"""--[^\n]*|/\*.*?\*/|(?<!\w)'[^']*'|"[^"]*\"""", re.DOTALL)
_SQL_WORD = re.compile(
    r"(?:select|insert|update|delete|merge|create|alter|drop|truncate|with|from|where|join|left|right|inner|group|"
    r"order|union|values|set|use|begin|end|declare|if|else|for|while|return|commit|rollback|grant|revoke|exec|"
    r"execute|call|copy|go|analyze|vacuum|refresh|comment|when|and|or|on|as|open|close|fetch|exception)\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?<![\w.])(?:the|your|you|please|this)[ \t]+[a-z]|[a-z]{2}[.!?][ \t]*$|```", re.M | re.I)


def script_start(lines: Sequence[str]) -> int | None:
    """The index of the line from which all the rest is SQL, if there is one."""
    for at, line in enumerate(lines[:_MOST_HEAD_LINES]):
        if _INTRODUCES_EXAMPLE.search(line) and not is_sql(line):
            return None
        if _SQL_WORD.match(line.lstrip()) and not _SENTENCE.search(_NOT_CODE.sub(" ", line)):
            start = "\n".join(lines[at : at + _LINES_OF_A_START])
            if looks_like_sql(start) or (is_sql(start) and find_statement(start) is not None):
                return at if _is_all_sql("\n".join(lines[at:])) else None
    return None


def _is_all_sql(text: str) -> bool:
    code = _NOT_CODE.sub(" ", text)
    after_statements = (part.strip() for part in re.split(r";[ \t]*\n", code))
    return not _SENTENCE.search(code) and all(
        not part[:1].isalpha() or _SQL_WORD.match(part) for part in after_statements
    )
