"""A statement's tokens, nested by their brackets and CASE expressions."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from lineage_pipeline.compiler.sql.tokens import QUOTED, WORD, Token, Tokens, keywords

DEEPEST = 100
_CLOSERS = {"(": ")", "[": "]", "CASE": "END"}
_MARKS = keywords("( [ CASE ) ] END")
_STARTS_QUERY = keywords("SELECT SEL WITH VALUES INSERT UPDATE DELETE MERGE EXECUTE FROM")


@dataclass(slots=True)
class Group:
    """What stands in brackets, or between CASE and END. `function` is the word before an opening bracket."""

    key: str
    function: str
    items: list[Item]
    kind: None = None

    @property
    def is_query(self) -> bool:
        first = self.items[0] if self.items and self.key == "(" else None
        if isinstance(first, Group):  # as in `((SELECT 1) UNION SELECT 2)`
            return len(self.items) > 1 and self.items[1].key in ("UNION", "EXCEPT", "INTERSECT", "MINUS")
        return first is not None and first.key in _STARTS_QUERY


Item = Token | Group
Items = Sequence[Item]


def nest(tokens: Tokens) -> list[Item]:
    """What is never closed, as a procedure's CASE before its first semicolon, stays flat. So does what is too deep."""
    items: list[Item] = []
    opened: list[int] = []
    for token in tokens:
        key = token.key
        if key not in _MARKS:
            items.append(token)
        elif key in _CLOSERS:
            if len(opened) < DEEPEST and not (key == "CASE" and items and items[-1].key == "END"):
                opened.append(len(items))
            items.append(token)
        elif opened and _CLOSERS[items[opened[-1]].key] == key:
            start = opened.pop()
            before = items[start - 1] if start and key == ")" else None
            items[start:] = [Group(items[start].key, _name_of(before), items[start + 1 :])]
        else:
            items.append(token)
    return items


def split(items: Items, separators: Container[str] = (",",)) -> list[Items]:
    cuts = [at for at, item in enumerate(items) if item.key in separators]
    if not cuts:
        return [items] if items else []
    return [
        items[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(items)], strict=True) if start + 1 < end
    ]


def find(items: Items, keys: Container[str]) -> int:
    """The position of the first of the keys, or the end."""
    return next((at for at, item in enumerate(items) if item.key in keys), len(items))


def key_at(items: Items, at: int) -> str:
    return items[at].key if 0 <= at < len(items) else ""


def flat(items: Items) -> Iterator[Token]:
    for item in items:
        if isinstance(item, Group):
            yield from flat(item.items)
        else:
            yield item


def name_of(token: Token) -> str:
    """A variable's or a column's name in upper case, without quotes and without the sign before it."""
    return token.text.strip('"`[]').lstrip("@$").upper()


def _name_of(item: Item | None) -> str:
    return name_of(item) if isinstance(item, Token) and item.kind in (WORD, QUOTED) else ""


def end_of_name(items: Items) -> int:
    """The length of the dotted name at the start."""
    end = 0
    while end < len(items) and items[end].kind in (WORD, QUOTED):
        if key_at(items, end + 1) not in (".", ".."):
            return end + 1
        end += 2
    return 0
