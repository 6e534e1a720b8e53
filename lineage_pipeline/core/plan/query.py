"""Expressions and relations. They nest in each other, so they share a module.

Names are as the code gives them, folded by its language's case rules. Nothing here is resolved.
Chains of joins, unions and operators are flat, so their length never costs recursion.

A node's `line` picks the line that is quoted. Its span, where the reader knows one, is its exact place.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.plan.respelling import Respelling
from lineage_pipeline.core.text.span import Span


class Node(Struct, frozen=True, tag=True, tag_field="node", array_like=True, gc=False):
    """The base of all plan nodes. Each is stored as a JSON array that starts with the class's name."""


class Name(Node, frozen=True):
    """A table or a routine. A part that is only known at run time is a hole: `sales_{region}`.

    PostgreSQL's `only` leaves out the tables that inherit from it.
    `span` is that of the last part, without its quotes: `orders` in `shop."orders"`.
    """

    parts: tuple[str, ...]
    line: int
    only: bool = False
    span: Span | None = None


class Location(Node, frozen=True):
    """A path or a URL; or, with `stage`, a path below that named location."""

    path: str
    line: int
    stage: Name | None = None
    span: Span | None = None


class Ref(Node, frozen=True):
    """A column, a variable or a whole row, perhaps with qualifiers before it and fields after it.

    `spans` are those of the last parts, without their quotes. In `o.amount`, one span is that of `amount`.
    """

    parts: tuple[str, ...]
    line: int
    spans: tuple[Span, ...] = ()

    def span_of(self, index: int) -> Span:
        """That of `parts[index]`, counted from 0; or else the line."""
        index += len(self.spans) - len(self.parts)
        return self.spans[index] if index >= 0 else Span(self.line)


class Variable(Node, frozen=True):
    """A name that can only be a variable, perhaps with fields after it. One that was never set has no source.

    `spans` are those of its fields.
    """

    parts: tuple[str, ...]
    line: int
    spans: tuple[Span, ...] = ()


class Shape(IntEnum):
    """What a computation does to the fields of its operands. An array has the fields of its elements.

    Of several steps in a row that all keep fields, the later member says what they do together.
    """

    LOST = 0  # Any field may end up anywhere in the result.
    KEPT = 1  # COALESCE, ARRAY_AGG, `items[1]`
    DOCUMENT = 2  # Kept, as the keys of JSON, whose order means nothing: TO_JSON, PARSE_JSON.
    UNLISTED = 3  # Kept, in a record that may have others too, in any order: `json_populate_record`.
    KNOWN = 4  # Kept where they are known. Else `a[i]` may be a step into a map or a document.
    SORTED = 5  # As KNOWN, and the leading fields decide which record is taken: MAX, SORT_ARRAY.

    def then(self, other: Shape) -> Shape:
        return max(self, other) if self and other else Shape.LOST


class Compute(Node, frozen=True):
    """A value made from its operands; with none, a constant."""

    operands: tuple[tuple[Role, Expr], ...] = ()
    shape: Shape = Shape.LOST


class Unknown(Node, frozen=True):
    """A value whose sources the reader could not see. The reader has noted the gap."""


class Record(Node, frozen=True):
    """A struct or a JSON object. The fields of one that matches `by_name` never line up with others by position."""

    items: tuple[Item | Star, ...]
    by_name: bool = False


class Field(Node, frozen=True):
    """A field of a value that is no plain name: `(orders).amount`. `span` is that of the field's name.

    A number as the name is a position, counted from 1.
    """

    record: Expr
    name: str
    span: Span | None = None


class Typed(Node, frozen=True):
    """A record that is given these fields: by position, as in a cast, or `by_name`, as when JSON is parsed."""

    record: Expr
    fields: tuple[Column, ...]
    by_name: bool = False


class Bind(Node, frozen=True):
    """The value of `body`, in which the `Variable` of this name is `value`. So a lambda gets an array's elements."""

    name: str
    value: Expr
    body: Expr


class Named(Node, frozen=True):
    """A table of the query, or else a column, that is named but gives no value: `count(t.*)`, `FOR UPDATE OF t`."""

    ref: Ref


class Subquery(Node, frozen=True):
    """A relation used as a value: its one column, or a record of them. EXISTS uses `rows_only`."""

    plan: Plan
    rows_only: bool = False
    as_record: bool = False


class Argument(Node, frozen=True):
    """`type` is given where the call itself shows it: by a literal, a cast or a declared variable."""

    value: Expr
    name: str = ""
    type: str = ""


class Call(Node, frozen=True):
    """A function that the language does not build in. The estate may define it, and must if it `acts` on data."""

    name: Name
    arguments: tuple[Argument, ...]
    acts: bool = False


Expr = Ref | Variable | Compute | Unknown | Record | Field | Typed | Bind | Named | Subquery | Call


class Item(Node, frozen=True):
    """One output column. `text` is the expression to show, and is empty for a bare column.

    In `a + b AS total`, `span` covers it all and `name_span` covers `total`. A bare column needs neither.
    """

    name: str
    value: Expr
    text: str
    line: int
    span: Span | None = None
    name_span: Span | None = None


class Star(Node, frozen=True):
    """All columns of the input, or all fields of `of`; or those that match `pattern`.

    What it `sets` replaces a column or is added, so the input need not have it. If `lenient`, so it is with
    what it renames or excludes, and it sets only what the input may have.
    With `computed_as`, every column is used in `role`.
    `rename_spans` are those of the new names. `tidying` changes the name of every column.
    With `each`, it stands instead for any number of columns like that one, whose name has a hole.
    With `known_only`, columns that nothing lists are left out, and are no gap.
    """

    line: int
    of: Expr | None = None
    exclude: tuple[Ref, ...] = ()
    replace: tuple[Item, ...] = ()
    rename: tuple[tuple[Ref, str], ...] = ()
    pattern: str | None = None
    computed_as: str = ""
    role: Role = Role.TRANSFORMATION
    sets: tuple[Item, ...] = ()
    lenient: bool = False
    span: Span | None = None
    rename_spans: tuple[Span, ...] = ()
    tidying: tuple[Respelling, ...] = ()
    each: Item | None = None
    known_only: bool = False


class Clause(Node, frozen=True):
    """Something that decides the rows. `position` picks an output column, counted from 1, in place of `value`.

    Where a bare name is both an input and an output, it means the output if `outputs_first`.
    """

    role: Role
    value: Expr
    text: str
    position: int = 0
    sees_outputs: bool = False
    outputs_first: bool = False
    span: Span | None = None


class Read(Node, frozen=True):
    """A table, a file, or something local: a CTE, a temporary table, a cursor.

    The table that an UPDATE changes `is_target`: it counts as read only if its values flow somewhere.
    A name that `is_cursor` can be nothing else. `columns`, in lower case, are the only ones that the job needs.
    """

    source: Name | Location
    is_target: bool = False
    is_cursor: bool = False
    columns: tuple[str, ...] | None = None


class Select(Node, frozen=True):
    """Project, filter, aggregate and window in one, because SQL lets its clauses see both inputs and outputs."""

    input: Plan | None
    items: tuple[Item | Star, ...]
    clauses: tuple[Clause, ...] = ()
    distinct: bool = False


class Side(StrEnum):
    INNER = "inner"
    LEFT = "left"
    RIGHT = "right"
    FULL = "full"
    SEMI = "semi"


class Joined(Node, frozen=True):
    """One more input of a join. If `lateral`, it sees the columns to its left.

    The left and the right of `suffixes` are added to the names that both sides have.
    `span` is where a natural join generates its keys.
    """

    input: Plan
    line: int
    side: Side = Side.INNER
    on: tuple[Clause, ...] = ()
    using: tuple[Ref, ...] = ()
    natural: bool = False
    lateral: bool = False
    suffixes: tuple[str, ...] = ()
    span: Span | None = None


class Join(Node, frozen=True):
    first: Plan
    rest: tuple[Joined, ...]


class Branch(Node, frozen=True):
    """One input of a set operation.

    That of an EXCEPT only `removes` rows. All but UNION ALL `compares` whole rows. A union by name `keeps` the columns
    of either side, the left, or both. It `guesses` that an input whose columns are unknown has those of the other.
    """

    input: Plan
    by_name: bool = False
    removes: bool = False
    keeps: Side = Side.FULL
    compares: bool = False
    guesses: bool = True


class Union(Node, frozen=True):
    branches: tuple[Branch, ...]


class Alias(Node, frozen=True):
    """Names a relation, and its first columns by position. With `qualified_only`, bare names pass it by.

    If it `is_scalar`, the name is also that of its one column, as `e` is in `jsonb_array_elements(doc) AS e`.
    """

    input: Plan
    name: str
    columns: tuple[str, ...] = ()
    qualified_only: bool = False
    column_spans: tuple[Span, ...] = ()
    is_scalar: bool = False


class Cte(Node, frozen=True):
    name: str
    plan: Plan
    columns: tuple[str, ...] = ()
    recursive: bool = False
    column_spans: tuple[Span, ...] = ()


class With(Node, frozen=True):
    ctes: tuple[Cte, ...]
    body: Plan


class Expand(Node, frozen=True):
    """The elements of a collection as rows: `name` is the element, and its fields are columns too.

    Where the fields are unknown, a bare name is taken for one only as a last resort, unless `claims_names`.
    """

    element: Item
    extras: tuple[Item, ...] = ()
    claims_names: bool = False
    is_scalar: bool = False


class CallRows(Node, frozen=True):
    """The rows that a table function or a procedure returns. `columns` are those that the caller lists.

    An unknown function that `fetches` gets its rows from somewhere else than its arguments.
    """

    call: Call
    text: str
    columns: tuple[str, ...] = ()
    fetches: bool = False


class Pivot(Node, frozen=True):
    """PIVOT and UNPIVOT: the input's columns, less those that `items` and `consumed` use, and then `items`.

    `unnamed` feeds further columns, whose names depend on the data.
    """

    input: Plan
    items: tuple[Item, ...]
    consumed: tuple[Ref, ...]
    unnamed: Item | None = None


class Elsewhere(Node, frozen=True):
    """A query that runs on another server, or in another database of this one if `server` is empty."""

    plan: Plan
    engine: str
    server: str
    database: str


class WriteMode(StrEnum):
    INSERT = "insert"
    OVERWRITE = "overwrite"
    UPDATE = "update"
    DELETE = "delete"


class Write(Node, frozen=True):
    """Sends rows to a target: to `columns` by position, else by name, else to all its columns but `skipped`.

    `on_conflict` is an update that can read the rows on offer as `excluded`.
    An update with `other_targets` sets each column in the one of all its tables that owns it.
    `column_spans` are those of `columns`, where the code lists them.
    """

    target: Name | Location
    mode: WriteMode
    rows: Plan | None = None
    columns: tuple[str, ...] = ()
    by_name: bool = False
    skipped: tuple[str, ...] = ()
    on_conflict: Plan | None = None
    other_targets: tuple[Name, ...] = ()
    column_spans: tuple[Span, ...] = ()


class Change(Node, frozen=True):
    """The writes of one statement, and the rows that it returns."""

    writes: tuple[Write, ...]
    returning: Plan | None = None


Plan = Read | Select | Join | Union | Alias | With | Expand | CallRows | Pivot | Elsewhere | Change

CONSTANT = Compute()
EXCLUDED = "excluded"


def table_variable_name(variable: str) -> str:
    """That of the temporary table which a variable holds. T-SQL's variables have its mark already."""
    return f"@{variable.removeprefix('@')}"
