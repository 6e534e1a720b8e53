"""The encoding in which a file was read, and how sure that is."""

from msgspec import Struct

# What stands in the text for bytes that its encoding has no character for.
REPLACEMENT = "\ufffd"


class Encoding(Struct, frozen=True, omit_defaults=True):
    """`name` is a Python codec's. Text that `is_damaged` holds replacement characters."""

    name: str = "utf-8"
    is_guessed: bool = False
    is_damaged: bool = False

    @property
    def is_doubtful(self) -> bool:
        return self.is_guessed or self.is_damaged

    def may_garble(self, name: str) -> bool:
        return REPLACEMENT in name or (self.is_guessed and not name.isascii())


UTF_8 = Encoding()
