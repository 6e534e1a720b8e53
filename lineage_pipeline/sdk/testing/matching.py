"""Compares a set of expected items with the set that was found."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_SEPARATOR = re.compile(r" -> | (?=(?:reads|writes) )")


@dataclass(frozen=True)
class Difference:
    right: int
    missing: list[str]
    extra: list[str]


def fits(wanted: str, found: str) -> bool:
    """Whether each name in `wanted` is a tail, at a dot or a slash, of its counterpart in `found`."""
    tails, names = _SEPARATOR.split(wanted.lower()), _SEPARATOR.split(found.lower())
    return len(tails) == len(names) and all(map(_is_tail, tails, names))


def _is_tail(tail: str, name: str) -> bool:
    for verb in ("reads ", "writes "):
        if tail.startswith(verb):
            return name.startswith(verb) and _is_tail(tail.removeprefix(verb), name.removeprefix(verb))
    return f"/{name}".endswith((f".{tail}", f"/{tail.strip('/')}"))


def compare(wanted: Iterable[str], allowed: Iterable[str], found: Iterable[str]) -> Difference:
    """Each expected item accounts for one found item at most, so a dataset under two names is a fault."""
    left = sorted(set(found))

    def take(item: str) -> bool:
        match = next((candidate for candidate in left if fits(item, candidate)), None)
        if match is not None:
            left.remove(match)
        return match is not None

    # Longer names choose first, so that `t` does not take the only partner of `raw.t`.
    required = sorted(set(wanted), key=lambda item: (-len(item), item))
    missing = [item for item in required if not take(item)]
    for item in sorted(allowed, key=len, reverse=True):
        take(item)
    return Difference(len(required) - len(missing), sorted(missing), left)
