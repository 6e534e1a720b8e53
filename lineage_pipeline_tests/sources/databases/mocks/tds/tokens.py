"""What a reply is made of."""

from struct import pack

from lineage_pipeline_tests.sources.databases.mocks.server import pieces

FAILED, COUNTED, CANCELLED = 0x02, 0x10, 0x20
# SQL_Latin1_General_CP1_CI_AS
COLLATION = bytes.fromhex("0904d00034")


def wide(text):
    return text.encode("utf-16-le")


def counted(text, width=1):
    return (len(wide(text)) // 2).to_bytes(width, "little") + wide(text)


def sized(token, body):
    return pack("<BH", token, len(body)) + body


def done(status=0, rows=0):
    return pack("<BHHQ", 0xFD, status, 0xC1 if status & COUNTED else 0, rows)


def error(number, severity, message):
    place = counted("mock") + counted("") + pack("<I", 1)
    return sized(0xAA, pack("<IBB", number, 1, severity) + counted(message, 2) + place)


def result(columns, rows):
    """Every column is a nullable int or nvarchar."""
    types = [_type_of(*column) for column in columns]
    described = b"".join(
        pack("<IH", 0, 1) + info + counted(name) for (info, _), (name, _) in zip(types, columns, strict=True)
    )
    lines = (b"\xd1" + b"".join(write(value) for (_, write), value in zip(types, row, strict=True)) for row in rows)
    return pack("<BH", 0x81, len(columns)) + described + b"".join(lines)


def _type_of(name, declared):
    """Its description, and what writes a value. SQLite names a column that it computes by its expression."""
    if name.startswith("COUNT(") or name == "schema_id":
        return b"\x26\x04", lambda number: pack("<Bi", 4, number)
    length, write = (0xFFFF, _in_chunks) if declared == "nvarchar(max)" else (8000, _bounded)
    return pack("<BH", 0xE7, length) + COLLATION, write


def _bounded(text):
    return b"\xff" * 2 if text is None else pack("<H", len(wide(text))) + wide(text)


def _in_chunks(text):
    if text is None:
        return b"\xff" * 8
    chunks = b"".join(pack("<I", len(chunk)) + chunk for chunk in [*pieces(wide(text), 4000), b""])
    return pack("<Q", len(wide(text))) + chunks
