"""Paths to the fields inside a column: those of a struct, of an array's elements or of a JSON document.

A path is names with dots between, such as `address.city`. The empty path is the whole column. An array adds no step,
so `items.price` is the price of any item. Paths compare in any letter case, since engines fold names differently.
"""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.core.model.nodes import Column

# A deeper field counts as the one that holds it at this depth.
MOST_STEPS = 12
_FIELD_NAME = re.compile(r"[$@]?[^\W\d][\w$ .:/-]{0,79}")
_SCALAR_TYPE = re.compile(
    r"(?:(?:tiny|small|big|u)?(?:int|integer|serial)|float|double|real|numeric|number|decimal|money|date|datetime|time"
    r"|timestamp|timestamptz|bool|boolean|bit|uuid)\d*\b",
    re.IGNORECASE,
)


class FieldUse(StrEnum):
    """What becomes of the fields below an edge's source."""

    MIXED = "mixed"  # Any of them may reach any part of the target, as through a function.
    KEPT = "kept"  # Each reaches the target's field of the same name, as through COALESCE or ARRAY_AGG.
    STARRED = "starred"  # The same; and no code names the source field itself, which `address.*` has taken.
    COUNTED = "counted"  # None matters, but only how many elements there are, as to the rows of an UNNEST.


_WIDEST_FIRST = tuple(FieldUse)


class FieldPaths(Struct, frozen=True, order=True, array_like=True, gc=False, cache_hash=True):
    """The part of its source column that an edge takes, and the part of its target column that it fills.

    It does not take the fields that are `left_out`, as `email` is by `user.* EXCEPT (email)`. These are in lower case.
    """

    src: str = ""
    dst: str = ""
    use: FieldUse = FieldUse.MIXED
    left_out: tuple[str, ...] = ()

    def takes(self, rest: str) -> bool:
        """Whether it takes the field at this path below its source."""
        return all(below(rest, name) is None for name in self.left_out)

    def covering(self, other: "FieldPaths") -> "FieldPaths":
        """One for two uses of the same paths, by which a field reaches all that it does by either."""
        if other == self:
            return self
        widest = min(self, other, key=lambda paths: _WIDEST_FIRST.index(paths.use))
        left_out = tuple([name for name in self.left_out if name in other.left_out])
        return widest if left_out == widest.left_out else replace(widest, left_out=left_out)


WHOLE = FieldPaths()
ALL_KEPT = FieldPaths(use=FieldUse.KEPT)
KEEPING = frozenset({FieldUse.KEPT, FieldUse.STARRED})


def is_field_name(key: str) -> bool:
    """Whether a key that is written as a string reads like a name. Any other is data, or has been withheld."""
    return _FIELD_NAME.fullmatch(key) is not None


def joined(*paths: str) -> str:
    return ".".join(filter(None, paths))


def below(path: str, outer: str) -> str | None:
    """The rest of a path that is `outer` or lies inside it. Of `address.geo.lat` below `address`, that is `geo.lat`."""
    if not outer:
        return path
    is_inside = path[: len(outer)].lower() == outer.lower() and path[len(outer) : len(outer) + 1] in ("", ".")
    return path[len(outer) + 1 :] if is_inside else None


def overlap(one: str, other: str) -> bool:
    """Whether one holds the other."""
    return below(one, other) is not None or below(other, one) is not None


def is_too_deep(path: str) -> bool:
    return path.count(".") >= MOST_STEPS


def outer_paths(path: str) -> list[str]:
    """Those that hold a path, from the whole column on. For `a.b.c` they are the empty one, `a` and `a.b`."""
    names = path.split(".") if path else []
    return [".".join(names[:length]) for length in range(len(names))]


def may_hold_fields(column: Column) -> bool:
    """A text may be JSON, and an unknown type anything."""
    return not (column.type and _SCALAR_TYPE.match(column.type))


def fields_in(column: Column) -> dict[str, Column]:
    """Those at any depth by their paths, each before its own. One that is only described comes last."""
    described = {field.name: field for field in column.annotations.described_fields}
    return dict(_with_paths(column.fields, "")) | described


def _with_paths(fields: Iterable[Column], outer: str) -> Iterator[tuple[str, Column]]:
    for field in fields:
        yield (path := joined(outer, field.name)), field
        yield from _with_paths(field.fields, path)
