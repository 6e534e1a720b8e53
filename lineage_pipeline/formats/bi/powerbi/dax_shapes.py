"""The columns that DAX's table functions give, in order, which is how UNION lines its branches up."""

from collections.abc import Sequence

from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import Role

# Each column's name in lower case, with its value. None where they are not known.
Shape = list[tuple[str, Formula]] | None

_KEEP_THE_FIRST = ("", "FILTER", "CALCULATETABLE", "EXCEPT", "INTERSECT", "ADDCOLUMNS")
_SIDE_BY_SIDE = ("VALUES", "DISTINCT", "ALL", "ALLNOBLANKROW", "CROSSJOIN")


def shape_of(function: str, arguments: Sequence[Shape], made: list[tuple[str, Formula]]) -> Shape:
    """`made` are the columns that the call names itself."""
    if function in ("SELECTCOLUMNS", "ROW"):
        return made if 2 * len(made) + (function == "SELECTCOLUMNS") == len(arguments) else None
    if function == "UNION":
        return _united(arguments)
    if function in _KEEP_THE_FIRST:
        kept = arguments[:1]
    elif function in _SIDE_BY_SIDE:
        kept = arguments
    elif function == "SUMMARIZE":
        kept = arguments[1 : len(arguments) - 2 * len(made)]
    else:
        return None
    return [column for shape in kept for column in shape or ()] + made if all(kept) else None


def _united(branches: Sequence[Shape]) -> Shape:
    known = [branch for branch in branches if branch]
    if len(known) < len(branches) or len({len(shape) for shape in known}) > 1:
        return None
    return [
        (columns[0][0], computed("", (Role.IDENTITY, [value for _, value in columns])))
        for columns in zip(*known, strict=True)
    ]
