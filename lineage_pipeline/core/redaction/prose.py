"""Decides whether a comment may be kept as a job's description, and masks the data in it."""

import re
from collections.abc import Iterator

from lineage_pipeline.core.redaction.personal import is_like_a_password, is_personal_value
from lineage_pipeline.core.redaction.secret import MASK

_NOT_PROSE = re.compile(
    r"copyright|licen[sc]e|;\s*$|\bselect\b.*\bfrom\b|\bvalues\s*\(|^[\s/*-]*[+!(]|^[\s/*-]*(?:noqa|sqlfluff|liquibase)",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"""(?<!\w)'(?P<quoted>[^'\n]+)'(?!\w)|[^\s,;:/()<>"'=*]+""")
_ABOUT_ACCESS = re.compile(r"log[io]n|sign.in|passw|pwd|credential|secret|token|\bkey\b", re.IGNORECASE)
_CODE = re.compile(r"\b(?:exec|execute|call|set|where|values)\b", re.IGNORECASE)


def is_prose(comment: str) -> bool:
    """It is no licence, no directive for a tool, and no code that was commented out."""
    return not _NOT_PROSE.search(comment)


def prose_without_data(text: str) -> Iterator[tuple[int, int]]:
    """The spans to mask: the strings of an example, personal values, and what looks like a password near a login."""
    for line in re.finditer(r"[^\n]+", text):
        is_code, is_about_access = _CODE.search(line[0]), _ABOUT_ACCESS.search(line[0])
        for word in _WORD.finditer(text, *line.span()):
            value = word["quoted"] or word[0].rstrip(".")
            has_digits = any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and len(value) > 5
            if (
                (word["quoted"] and (is_code or is_about_access))
                or is_personal_value(value)
                or is_like_a_password(value)
                or (is_about_access and has_digits)
            ):
                yield word.span("quoted") if word["quoted"] else (word.start(), word.start() + len(value))


def masked_prose(text: str) -> str:
    for start, end in reversed(list(prose_without_data(text))):
        text = text[:start] + MASK + text[end:]
    return text
