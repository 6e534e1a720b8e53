"""Cuts an answer down to what an agent's context can take, and says what was cut."""

from collections import Counter
from itertools import accumulate
from typing import Any

import msgspec

from lineage_pipeline.graph.query.answers import Answer

MOST_BYTES = 32_000
_ROOM_FOR_NOTES = 1000
_PAGED = ("results", "producers")
# The most items of a list or a mapping, from the mildest cut to the hardest. What is beside a page leaves it the room.
_CAPS = (1000, 400, 200, 100, 50, 20, 10, 5, 2, 1)
_CAP_BESIDE_A_PAGE = 20
_CHARACTERS_FOR_AN_ITEM, _LEAST_CHARACTERS = 100, 500
# A mapping of up to so many keys is taken for a record, which keeps them all.
_MOST_FIELDS = 40


def fitted(answer: Answer, offset: int) -> Answer:
    """A page ends early, with its `next_offset`. `left_out` counts the items and characters that are cut elsewhere."""
    if _size(answer) <= MOST_BYTES:
        return answer
    paged = next((key for key in _PAGED if key in answer and "next_offset" in answer), None)
    rows: list[Answer] = answer[paged] if paged else []
    rest = answer | {paged: []} if paged else answer
    room = (MOST_BYTES // 3 if rows else MOST_BYTES) - _ROOM_FOR_NOTES
    caps = [cap for cap in _CAPS if not rows or cap <= _CAP_BESIDE_A_PAGE]
    rest, left_out = _within(rest, room, caps, "")
    if paged and rows:
        room = MOST_BYTES - _ROOM_FOR_NOTES - _size(rest)
        cut_rows = [_within(row, room // 4, caps, paged) for row in rows]
        count = max(sum(total <= room for total in accumulate(_size(row) + 1 for row, _ in cut_rows)), 1)
        rest[paged] = [row for row, _ in cut_rows[:count]]
        left_out = sum((own for _, own in cut_rows[:count]), left_out)
        if count < len(rows):
            rest |= {"truncated": True, "next_offset": offset + count}
    return rest | {"left_out": dict(left_out.most_common(10))} if left_out else rest


def _within(record: Answer, room: int, caps: list[int], path: str) -> tuple[Answer, Counter[str]]:
    for cap in caps:
        left_out = Counter[str]()
        if _size(cut := _capped(record, cap, path, left_out)) <= room:
            break
    return cut, left_out


def _capped(value: Any, cap: int, path: str, left_out: Counter[str]) -> Any:
    if isinstance(value, dict):
        keys = _first(list(value), max(cap, _MOST_FIELDS), path, left_out)
        return {key: _capped(value[key], cap, f"{path}.{key}".removeprefix("."), left_out) for key in keys}
    if isinstance(value, list | tuple):
        return [_capped(item, cap, path, left_out) for item in _first(value, cap, path, left_out)]
    if isinstance(value, str):
        return _first(value, max(cap * _CHARACTERS_FOR_AN_ITEM, _LEAST_CHARACTERS), path, left_out)
    return value


def _first(items: Any, most: int, path: str, left_out: Counter[str]) -> Any:
    if len(items) > most:
        left_out[path] += len(items) - most
    return items[:most]


def _size(value: object) -> int:
    return len(msgspec.json.encode(value))
