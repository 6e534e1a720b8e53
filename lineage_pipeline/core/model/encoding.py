"""The encoding in which a file was read, and how sure that is."""

import re

from msgspec import Struct

# What stands in the text for bytes that its encoding has no character for.
REPLACEMENT = "\ufffd"
# Letters that have the same bytes in the Western, Central European and Turkish code pages of Windows. Where one or two
# stand beside an ASCII letter, the word is in the Latin alphabet, so it is spelled the same whichever is right.
# `á` is left out, since its byte is the `ß` of DOS.
_SHARED = "[ßâäçéëíîóôöúüÁÂÄÇÉËÍÎÓÔÖÚÜ]"
_PLAIN_LATIN = re.compile(
    rf"(?<=[A-Za-z]){_SHARED}{{1,2}}+(?![^\x00-\x7f])|(?<![^\x00-\x7f]){_SHARED}{{1,2}}+(?=[A-Za-z])"
)


class Encoding(Struct, frozen=True, omit_defaults=True):
    """A file's encoding. `name` is a Python codec. If `is_damaged`, some bytes could not be decoded."""

    name: str = "utf-8"
    is_guessed: bool = False
    is_damaged: bool = False

    @property
    def is_doubtful(self) -> bool:
        return self.is_guessed or self.is_damaged

    def may_garble(self, name: str) -> bool:
        if not self.is_guessed:
            return REPLACEMENT in name
        return not (_PLAIN_LATIN.sub("", name) if self.name == "cp1252" else name).isascii()


UTF_8 = Encoding()
