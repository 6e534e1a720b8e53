"""Bytes to text, for scanned files and settings files alike. charset_normalizer tells the encoding."""

import codecs
import re
from contextlib import suppress

from lineage_pipeline.core.model.encoding import REPLACEMENT, UTF_8, Encoding

_UNICODE = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# With more to choose from, the library takes Windows-1252 for one of its neighbours.
_CODE_PAGES = ["cp1252", "cp1251", "gb18030", "cp932", "cp037"]
# XML and Python files declare UTF-8 whatever they hold, and Latin-1 where they hold Windows-1252.
_MEANT: dict[str | None, str | None] = {"latin_1": "cp1252", **dict.fromkeys(("ascii", "utf_8", "utf_16", "utf_32"))}
_SAMPLE_BYTES = 8192
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# NUL padding, and the Ctrl-Z with which DOS tools end a file.
_PADDING = "\0\x1a"
_CARD_COLUMNS = 80


def decode(data: bytes, stated: str | None = None) -> str:
    return decoded(data, stated)[0]


def decoded(data: bytes, stated: str | None = None) -> tuple[str, Encoding]:
    """The text, with lines that end in a newline. `stated` is the encoding to use unless the bytes are Unicode."""
    encoding = _encoding_of(data, stated)
    # Marks stand in mid-file too, where files were joined together.
    text = data.decode(encoding.name, "replace").replace("\ufeff", "").rstrip(_PADDING)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if encoding is not UTF_8 and " ".encode(encoding.name) == b"@":
        text = _mainframe_lines(text)
    return text, Encoding(encoding.name, encoding.is_guessed, is_damaged=REPLACEMENT in text)


def codec_name(name: str) -> str:
    """The one spelling of an encoding's name. Raises ValueError for what is not an encoding of files."""
    try:
        if "a\\u00e9".encode(name).decode(name, "replace") == "a\\u00e9" and "escape" not in name.lower():
            return codecs.lookup(name).name
    except (LookupError, ValueError):
        pass
    raise ValueError(f"unknown encoding {name!r}; use a name such as utf-8, cp1252, cp1251, gbk, cp932 or cp037")


def is_binary(data: bytes, stated: str | None = None) -> bool:
    """Text may hold a stray control character; binary formats are full of them."""
    sample = data[:_SAMPLE_BYTES]
    text = decode(sample, stated)
    if not text:
        return b"\0" in sample
    return len(_CONTROL_CHARACTERS.findall(text)) * 50 > len(text)


def printable_name(name: bytes) -> str:
    """A file's name as text. Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.sql`."""
    return name.decode("utf-8", "backslashreplace")


def _encoding_of(data: bytes, stated: str | None) -> Encoding:
    may_be_wide = b"\0" in data
    with suppress(UnicodeDecodeError):
        if not may_be_wide and (data.isascii() or data.decode()):
            return UTF_8
    from charset_normalizer import from_bytes, utils  # A scan of UTF-8 files never loads it.

    declared = utils.any_specified_encoding(data, search_zone=128) if data.startswith((b"<?xml", b"#")) else None
    given = stated or _MEANT.get(declared, declared)
    # The library looks at a few pieces of what it is given, and in code those would be mostly ASCII.
    sample = data if may_be_wide else b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    candidates = [*(_UNICODE if may_be_wide else ()), *([given] if given else _CODE_PAGES)]
    matches = from_bytes(sample, cp_isolation=candidates)
    # One accented word fits several code pages equally well, and most such files are in Windows-1252.
    tied = (match.could_be_from_charset for match in matches if match.chaos <= matches[0].chaos)
    is_western = not may_be_wide and any("cp1252" in names for names in tied)
    name = codecs.lookup("cp1252" if is_western else matches[0].encoding if matches else given or UTF_8.name).name
    return Encoding(name, is_guessed=not given and name not in _UNICODE)


def _mainframe_lines(text: str) -> str:
    """EBCDIC text ends its lines in NEL, or is a row of fixed records with nothing between them."""
    text = text.replace("\x85", "\n")
    if "\n" in text.rstrip("\n"):
        return text
    return "".join(text[at : at + _CARD_COLUMNS].rstrip() + "\n" for at in range(0, len(text), _CARD_COLUMNS))
