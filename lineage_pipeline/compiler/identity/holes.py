"""Holes: the parts of a name that are only known at run time, written as in `sales_{region}`."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from glob import escape

_HOLE = re.compile(r"\{([^{}]*)\}")
_MOST_FILLED = 3


def hole(label: str) -> str:
    return "{" + re.sub(r"[{}]", "", " ".join(label.split()))[:80] + "}"


def has_hole(text: str) -> bool:
    return "{" in text and _HOLE.search(text) is not None


def holes_in(text: str) -> list[str]:
    """Their labels."""
    return _HOLE.findall(text)


def is_hole(text: str) -> bool:
    return text.startswith("{") and _HOLE.fullmatch(text) is not None


def without_holes(text: str) -> str:
    return _HOLE.sub("", text)


def fits_pattern(name: str, pattern: str) -> bool:
    """Whether the holes could be filled so as to give the name, in any letter case."""
    glob = "?*".join(map(escape, _HOLE.split(pattern.lower())[::2]))
    return fnmatchcase(name.lower(), glob)


def fillings(name: str, pattern: str) -> tuple[str, ...] | None:
    """What the holes stand for in a name that fits the pattern. Many holes could be filled in too many ways to try."""
    known = _HOLE.split(pattern)[::2]
    found = len(known) <= _MOST_FILLED + 1 and re.fullmatch("(.+?)".join(map(re.escape, known)), name, re.IGNORECASE)
    return found.groups() if found else None


def with_labels(text: str, rewrite: Callable[[str, str], str]) -> str:
    """Each hole becomes what `rewrite` makes of its label and of the text before it."""
    return _HOLE.sub(lambda found: rewrite(found[1], text[: found.start()]), text)


def is_of_the_run(text: str) -> bool:
    """Whether a hole is for the time or the id of a run, which comes from no column."""
    return text.startswith(("{run_started_at", "{invocation_id", "{datetime."))


def fill_holes(text: str, values: Mapping[str, str]) -> str:
    """`values` has lower-case keys."""
    return _HOLE.sub(lambda found: values.get(found[1].lower(), found[0]), text)
