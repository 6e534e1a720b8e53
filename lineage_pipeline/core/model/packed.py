"""Holds a value or its encoded bytes, and converts between the two only on demand."""

import hashlib
from functools import cache
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

_encode = msgspec.msgpack.Encoder().encode


class Packed(Generic[T]):
    """Made from a frozen value, or from the bytes of one. A rescan passes most of these on without opening them."""

    __slots__ = ("_digest", "_encoded", "_kind", "_value")

    def __init__(
        self, kind: type[T], value: T | None = None, encoded: bytes | None = None, digest: bytes | None = None
    ) -> None:
        self._kind, self._value, self._encoded, self._digest = kind, value, encoded, digest

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Packed) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def value(self) -> T:
        if self._value is None:
            self._value = _decoder(self._kind).decode(self.encoded)  # type: ignore[arg-type]
        return self._value

    @property
    def encoded(self) -> bytes:
        if self._encoded is None:
            self._encoded = _encode(self._value)
        return self._encoded

    @property
    def digest(self) -> bytes:
        """Equal values have equal digests, in any process."""
        if self._digest is None:
            self._digest = hashlib.sha256(self.encoded).digest()[:16]
        return self._digest


@cache
def _decoder(kind: type) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(kind)
