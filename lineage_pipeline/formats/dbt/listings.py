"""Answers the macros that list a warehouse's tables, from the tables that the scanned sources declare."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lineage_pipeline.formats.dbt.jinja_context import JinjaContext
from lineage_pipeline.formats.dbt.relations import Naming, Relation
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode
from lineage_pipeline.sdk.templating import Unknown

LISTED = Basis(Confidence.INFERRED, "a macro lists the warehouse's tables, and this known one fits its pattern")
_COLUMNS = ("table_schema", "table_name", "table_type")
_LIKE = {"%": ".*", "_": "."}
_LIKE_PIECE = re.compile(r"\\+(.)|(.)", re.DOTALL)


class Listings:
    """`bases` gets the reason for each table that is listed."""

    def __init__(self, context: JinjaContext, naming: Naming, bases: dict[tuple[str, ...], Basis]) -> None:
        self._context = context
        self._naming = naming
        self._bases = bases
        self._queries: dict[str, Sequence[Relation] | Unknown] = {}

    def matching(
        self, macro: str, database: object, schema: object, table: object, exclude: object = ""
    ) -> Sequence[Relation] | Unknown:
        """The patterns are those of LIKE. Where no known table fits, the answer is unknown and never empty."""
        context, holes = self._context, self._context.assumptions.holes
        given = (context.names["target"]["database"] if database is None else database, schema, table, exclude)
        database, schema, table, exclude = (holes.restore(str(part)).strip('"`') for part in given)
        is_known = "{" not in schema + table + exclude
        found = self._known("" if "{" in database else database, schema, table, exclude) if is_known else []
        if not found and is_known and "%" not in schema + table:
            found = [Relation(self._naming, database or None, schema or None, table)]
        if not found:
            reason = f"{macro} lists the tables like {schema}.{table}, and no scanned source declares one"
            context.problems[GapCode.REFERENCE_NOT_FOUND, reason] = macro.rpartition(".")[2]
            return context.unknown(macro)
        for relation in found:
            self._bases.setdefault(relation.parts, LISTED)
        return found

    def query_for(self, relations: Sequence[Relation] | Unknown) -> str:
        """Stands for the SQL that would list them."""
        sql = f"select {', '.join(_COLUMNS)} from information_schema.tables /* {len(self._queries)} */"
        self._queries[sql] = relations
        return sql

    def result_of(self, sql: str) -> "ResultTable | Unknown | None":
        """None for any query but one of `query_for`, with nothing added to it."""
        relations = self._queries.get(sql.strip().rstrip(";").strip())
        return ResultTable(relations) if isinstance(relations, list) else relations  # type: ignore[return-value]

    def _known(self, database: str, schema: str, table: str, exclude: str) -> list[Relation]:
        surroundings, excluded = self._context.projects.surroundings, re.compile(_like(exclude), re.IGNORECASE)
        tables = surroundings.tables_like(self._naming.dialect, _like(schema), _like(table))
        tables = [parts for parts in tables if not excluded.fullmatch(parts[2])]
        if database:
            tables = [parts for parts in tables if parts[0].lower() in ("", database.lower())]
        elif len({parts[0] for parts in tables}) > 1:  # The target's database is not known, and a listing is of one.
            tables = [parts for parts in tables if not parts[0]]
        written = (map(self._naming.written, parts) for parts in dict.fromkeys(tables))
        return [Relation(self._naming, database or None, schema or None, name) for database, schema, name in written]


class ResultTable:
    """What `run_query` gives for a listing, as far as macros use such a table."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        self.rows = [_Cells(_COLUMNS, (relation.schema, relation.identifier, "table")) for relation in relations]
        self.column_names = _COLUMNS
        columns = (_Cells((), [row[name] for row in self.rows]) for name in _COLUMNS)
        self.columns = _Cells(_COLUMNS, list(columns))

    def __iter__(self) -> Iterator["_Cells"]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class _Cells:
    """A row or a column, whose values are found by position or by name."""

    def __init__(self, names: Sequence[str], values: Sequence[Any]) -> None:
        self._by_name = dict(zip(names, values, strict=False))
        self._values = tuple(values)

    def __getitem__(self, key: Any) -> Any:
        return self._by_name[key.lower()] if isinstance(key, str) else self._values[key]

    def __len__(self) -> int:
        return len(self._values)

    def values(self) -> tuple[Any, ...]:
        return self._values


def exactly(name: object) -> str:
    """The pattern that only this name fits."""
    return re.sub(r"[%_]", r"\\\g<0>", str(name))


def _like(pattern: str) -> str:
    """`raw\\_%` as the regular expression `raw_.*`."""
    pieces = _LIKE_PIECE.findall(re.sub("%+", "%", pattern))
    return "".join(_LIKE.get(plain) or re.escape(escaped or plain) for escaped, plain in pieces)
