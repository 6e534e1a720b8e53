"""Reads the small pieces of syntax that many statements share."""

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import Item, Ref, Select
from lineage_pipeline.core.plan.steps import MentionQuery


def target_path(cursor: Cursor, reading: Reading) -> tuple[str, ...]:
    """A variable to assign to, with its fields. An index is passed over, as all elements share their sources."""
    cursor.accept(":")
    parts = [reading.column_of(cursor.take())]
    while cursor.key in (".", "[") or (cursor.key == "(" and reading.family == "oracle"):
        if cursor.accept("."):
            field = reading.ref(cursor.take())
            parts += field.parts
            _mention_field(Ref(tuple(parts), field.line, field.spans), reading)
        else:
            cursor.group()
    return tuple(parts)


def _mention_field(field: Ref, reading: Reading) -> None:
    """A record's field may be named after a column. Setting one of a trigger's new row writes that column."""
    signature = reading.draft.signature
    role = ReferenceRole.WRITE if signature and field.parts[0] in signature.new_rows else ReferenceRole.READ
    reading.mentions.append(MentionQuery(field.line, Select(None, (Item("", field, "", field.line),)), role))


def option(tokens: Tokens, reading: Reading, *names: str) -> list[str]:
    """The strings that follow an option's name, at any depth: `LOCATION 'a'`, `uris = ['a', 'b']`."""
    for at, token in enumerate(tokens):
        if token.key not in names and not (token.kind is Kind.STRING and token.text[1:-1].upper() in names):
            continue
        cursor = Cursor(tokens, at + 1)
        cursor.accept_any("=", "IS", "=>")
        values = cursor.group() if cursor.key in ("[", "(") else [cursor.token]
        if found := [reading.string(value) for value in values if value.kind is Kind.STRING or value.key[:1] == "@"]:
            return found
    return []


def description(tokens: Tokens, reading: Reading) -> str | None:
    texts = option(tokens, reading, "COMMENT", "DESCRIPTION")
    return reading.prose(texts[0]) if texts else None


def pass_existence(cursor: Cursor) -> bool:
    """IF EXISTS or IF NOT EXISTS."""
    return cursor.accept("IF", "NOT", "EXISTS") or cursor.accept("IF", "EXISTS")
