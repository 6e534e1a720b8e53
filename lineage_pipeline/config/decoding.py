"""Bytes to text, for scanned files and settings files alike. charset_normalizer tells the encoding."""

import codecs
import re
from itertools import islice

from lineage_pipeline.model.encoding import REPLACEMENT, UTF_8, Encoding

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_EBCDIC = "cp037"
# Handicaps, which are added to the library's "chaos": the share of unlikely characters in a reading.
_CODE_PAGES = {"cp1252": 0.01, "cp1251": 0.1, "gb18030": 0.1, "cp932": 0.11}
_CODE_PAGES |= dict.fromkeys(("cp1250", "cp949", "cp950", "cp866"), 0.16)
_MOST_CHAOS = 1.2
_SAMPLE_WORDS = 300
_SAMPLE_BYTES = 8192
_ASCII = bytes(range(128))
# As XML and Python declare it.
_DECLARATION = re.compile(rb"""(?:\s*<\?xml[^>]{0,60}|(?:#.*\n)?#.*?)coding[:=][ "']*([\w.-]{1,30})""")
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# NUL padding, and the Ctrl-Z with which DOS tools end a file.
_PADDING = "\0\x1a"
_CARD_COLUMNS = 80


def decode(data: bytes, stated: str | None = None) -> str:
    return decoded(data, stated)[0]


def decoded(data: bytes, stated: str | None = None) -> tuple[str, Encoding]:
    """The text, with lines that end in a newline. `stated` is the encoding to use unless the bytes are Unicode."""
    encoding = UTF_8 if data.isascii() and b"\0" not in data else _detected(data, stated or _declared(data))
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


def _detected(data: bytes, stated: str | None) -> Encoding:
    from charset_normalizer import from_bytes  # A scan of ASCII files never loads it.

    # The library looks at a few pieces of what it is given, and in code those would be mostly ASCII.
    has_nul, has_ebcdic_spaces = b"\0" in data, data.count(b"@") > data.count(b" ")
    sample = data if has_nul or has_ebcdic_spaces else _words_outside_ascii(data)
    legacy = [stated] if stated else [*([_EBCDIC] if has_ebcdic_spaces else ()), *_CODE_PAGES]
    candidates = [UTF_8.name, *legacy, *(_WIDE if has_nul else ())]
    matches = from_bytes(sample, cp_isolation=candidates, threshold=_MOST_CHAOS if has_nul else float("inf"))
    chaos = {codecs.lookup(name).name: match.chaos for match in matches for name in match.could_be_from_charset}
    if UTF_8.name in chaos and not has_nul:  # Other text is hardly ever valid UTF-8, whereas code often looks chaotic.
        return UTF_8
    scores = {name: chaos[name] + _CODE_PAGES.get(name, 0) for name in candidates if name in chaos}
    best = min(scores, key=scores.__getitem__, default=stated or UTF_8.name)
    return Encoding(best, is_guessed=best in legacy and not stated)


def _words_outside_ascii(data: bytes) -> bytes:
    """From the lines that have the most such bytes, so that a stray one in a comment does not decide."""
    counts = {line: len(line.translate(None, _ASCII)) for line in data.splitlines() if not line.isascii()}
    most = max(counts.values(), default=0)
    words = (word for line, count in counts.items() if 2 * count > most for word in line.split() if not word.isascii())
    return b" ".join(islice(words, _SAMPLE_WORDS))


def _declared(data: bytes) -> str | None:
    """Files say UTF-8 whatever they hold, and Latin-1 where they hold Windows-1252."""
    found = _DECLARATION.match(data, endpos=256)
    try:
        name = codec_name(found[1].decode()) if found else None
    except ValueError:
        return None
    if name is None or name.startswith(("utf", "ascii")) or b"coding".decode(name, "replace") != "coding":
        return None
    return "cp1252" if name == "iso8859-1" else name


def _mainframe_lines(text: str) -> str:
    """EBCDIC text ends its lines in NEL, or is a row of fixed records with nothing between them."""
    text = text.replace("\x85", "\n")
    if "\n" in text.rstrip("\n"):
        return text
    return "".join(text[at : at + _CARD_COLUMNS].rstrip() + "\n" for at in range(0, len(text), _CARD_COLUMNS))
