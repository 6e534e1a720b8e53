"""Bytes to text, for scanned files and settings files alike."""

import codecs
import re

# The first bytes of a file tell its encoding, and whether it is text at all.
_SAMPLE_BYTES = 8192

# UTF-32's marks come first, since the little-endian one starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]{0,60}encoding=["']([\w.-]{1,30})""")
# NUL padding, and the Ctrl-Z with which DOS tools end a file.
_PADDING = "\0\x1a"


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte order mark, else Windows-1252. Lines end in a newline."""
    encoding = _evident_encoding(data[:_SAMPLE_BYTES])
    try:
        text = data.decode(encoding, "replace") if encoding else data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode(_declared_encoding(data) or "cp1252", "replace")
    # Marks stand in mid-file too, where files were joined together.
    return text.replace("\ufeff", "").rstrip(_PADDING).replace("\r\n", "\n").replace("\r", "\n")


def _declared_encoding(data: bytes) -> str | None:
    """An XML file's. One that says UTF-8 or Latin-1 and is not UTF-8 is nearly always Windows-1252."""
    found = _XML_DECLARATION.match(data)
    try:
        name = codecs.lookup(found[1].decode()).name if found else ""
        is_usable = name and not name.startswith(("utf", "ascii")) and name != "iso8859-1"
        return name if is_usable and b"<?xml".decode(name, "replace") == "<?xml" else None
    except (LookupError, ValueError):
        return None


def is_binary(data: bytes) -> bool:
    """Text may hold a stray control character; binary formats are full of them."""
    sample = data[:_SAMPLE_BYTES]
    text = decode(sample)
    if not text:
        return b"\0" in sample
    return len(_CONTROL_CHARACTERS.findall(text)) * 50 > len(text)


def printable_name(name: bytes) -> str:
    """A file's name as text. Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.sql`."""
    return name.decode("utf-8", "backslashreplace")


def _evident_encoding(sample: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" not in sample:
        return None
    # Code is mostly ASCII, so in a wide encoding the high bytes of most characters are zero.
    match [_mostly_zero(sample[offset::4]) for offset in range(4)]:
        case [False, True, True, True]:
            return "utf-32-le"
        case [True, True, True, False]:
            return "utf-32-be"
        case [False, True, False, True]:
            return "utf-16-le"
        case [True, False, True, False]:
            return "utf-16-be"
    return None


def _mostly_zero(data: bytes) -> bool:
    return data.count(0) * 4 > len(data)
