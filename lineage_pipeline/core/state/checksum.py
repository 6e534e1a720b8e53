"""Adds a checksum to stored values, because SQLite notices a broken page but not a changed byte."""

import zlib


def sealed(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(4, "big") + value


def unsealed(stored: object) -> bytes | None:
    """None if the value is damaged."""
    if not isinstance(stored, bytes):
        return None
    value = stored[4:]
    return value if zlib.crc32(value).to_bytes(4, "big") == stored[:4] else None
