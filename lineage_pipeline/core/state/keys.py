"""Computes SHA-256 digests and cache keys."""

import hashlib
from functools import cache
from pathlib import Path

from lineage_pipeline.version import VERSION

_PACKAGE = Path(__file__).parents[2]


def digest(*parts: str | bytes) -> str:
    """SHA-256 over the parts. Each is framed by its length, so ("ab", "c") and ("a", "bc") differ."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8, "big"))
        hasher.update(data)
    return hasher.hexdigest()


def cache_key(*parts: str | bytes) -> str:
    """A digest of the parts and of the code that works on them."""
    return digest(code_version(), *parts)


@cache
def code_version() -> str:
    """Covers our own source as well as the release, so that an edited checkout never reads stale entries."""
    from importlib.metadata import version  # Slow to import, and workers do not need it.

    source = (path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    return digest(VERSION, version("sqlglot"), *source)
