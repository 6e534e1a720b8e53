"""Masks later copies of a file's secrets that no rule would spot: inside a name, in another case, or cut short."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lineage_pipeline.core.redaction.names import is_mixed
from lineage_pipeline.core.redaction.scan import find_secrets
from lineage_pipeline.core.redaction.secret import MASK, Secret

_RUN = re.compile(r"[A-Za-z0-9]{8,}")
_MOST_RUNS = 500
# A name may hold only the start of a long secret.
TELLING_START = 20
_LONGEST_SHORT_FILE = 100_000
_DIGIT = re.compile("[0-9]")


def without_echoes(found: bytes, texts: Sequence[str]) -> bytes:
    """`found` is JSON that was made from `texts`."""
    if len(found) < sum(map(len, texts)) and not could_echo(found.decode("latin-1")):
        return found  # The shorter text was enough to search.
    telling = sorted({run for text in texts for run in telling_runs(text)}, key=lambda run: (-len(run), run))
    # Right after a backslash, a replacement would spoil the JSON.
    pattern = rf"(?<!\\)(?:{'|'.join(map(_pattern, telling[:_MOST_RUNS]))})".encode()
    return re.sub(pattern, MASK.encode(), found, flags=re.IGNORECASE) if telling else found


def could_echo(text: str) -> bool:
    """False if no secret can have an echo here, so that none has to be looked for. `orders_2024.sql` has none."""
    return any(len(run) >= TELLING_START or _DIGIT.search(run) for run in _RUN.findall(text))


def _pattern(run: str) -> str:
    return run if len(run) <= TELLING_START else f"{run[:TELLING_START]}[A-Za-z0-9]*"


def telling_runs(text: str) -> frozenset[str]:
    """A password that is a plain word may be a name too, and stays."""
    runs = {run for secret in secrets_of_file(text) for run in _RUN.findall(text, secret.start, secret.end)}
    return frozenset(filter(is_mixed, runs))


def secrets_of_file(text: str) -> tuple[Secret, ...]:
    """A file is searched for several ends, and again for each file that imports it, so the result is remembered."""
    return _of_short_file(text) if len(text) <= _LONGEST_SHORT_FILE else _of_long_file(text)


def _secrets_in(text: str) -> tuple[Secret, ...]:
    return tuple(find_secrets(text))


_of_short_file = lru_cache(maxsize=256)(_secrets_in)
# Enough for a notebook with its saved output and its code, while it is being read.
_of_long_file = lru_cache(maxsize=2)(_secrets_in)
