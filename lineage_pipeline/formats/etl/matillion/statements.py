"""The SQL that a component stands for. Each one's rows are a temporary table, named after it."""

import re
from collections.abc import Callable, Iterable

from lineage_pipeline.formats.etl.matillion.pipelines import Component
from lineage_pipeline.sdk.program.text import Text, joined

Piece = Text | str
_EMBEDDED = re.compile(r"\$T\{([^{}]*)\}")


class Statements:
    def __init__(self, component: Component, dialect: str | None) -> None:
        self._component = component
        self._quote = "`" if dialect in ("bigquery", "databricks") else '"'
        self.input = self.rows_of(component.sources[0]) if component.sources else self.sql("(SELECT 1) AS nothing")

    def sql(self, *pieces: Piece) -> Text:
        place = self._component.place
        return joined([piece if isinstance(piece, Text) else Text(piece, place) for piece in pieces or [""]])

    def listed(self, items: Iterable[Piece], separator: str = ", ") -> Text:
        return self.sql(*[piece for item in items for piece in (separator, item)][1:])

    def quoted(self, name: Text) -> Text:
        return self.sql(name.changed(self._quote + name.strip('"`').replace(self._quote, "") + self._quote))

    def rows_of(self, name: str) -> Text:
        return self.quoted(self.sql("rows of " + re.sub(r"[^\w -]", "_", name)))

    def table(self, name: Text, schema: str = "schema", database: str = "database") -> Text:
        within = self._component.get(schema, "dataset")
        parts = (self._component.get(database, "project") if within else None, within, name)
        return self.listed((self.quoted(part) for part in parts if part), ".")

    def query(self) -> Text | None:
        build = _QUERIES.get(self._component.type)
        return build(self, self._component) if build else None

    def select(self, items: Iterable[Piece], *rest: Piece) -> Text:
        return self.sql("SELECT ", self.listed(items) or "*", " FROM ", *(rest or [self.input]))

    def aliased(self, code: Piece, name: Text) -> Text:
        return self.sql(code, " AS ", self.quoted(name))

    def insert(self, target: Text, mapping: list[list[Text]]) -> Text:
        columns = self.sql(" (", self.listed(self.quoted(row[1]) for row in mapping), ") ")
        query = self.select(self.quoted(row[0]) for row in mapping)
        if mapping:
            return self.sql("INSERT INTO ", target, columns, query)
        return self.sql(
            "CREATE ", "VIEW " if self._component.type == "create-view" else "TABLE ", target, " AS ", query
        )

    def merge(self, target: Text) -> Text:
        given = self._component
        alias = given.get("sourceAlias") or self.sql("input")

        def value(row: list[Text]) -> Text:
            return self.sql(self.quoted(alias), ".", self.quoted(row[0]))

        tests = self.listed((self.sql("(", test, ")") for test in given.column("joinExpression")), " AND ")
        changes = self.listed(self.sql(self.quoted(row[1]), " = ", value(row)) for row in given.rows("updateMapping"))
        pieces: list[Piece] = ["MERGE INTO ", self.aliased(target, given.get("targetAlias"))]
        pieces += [" USING ", self.aliased(self.input, alias), " ON ", tests]
        for test, action, *_ in given.rows("whenMatched") or [[self.sql()] * 2]:
            if action == "Delete" or changes:
                pieces += [" WHEN MATCHED", *([" AND ", test] if test else []), " THEN "]
                pieces += ["DELETE"] if action == "Delete" else ["UPDATE SET ", changes]
        if (rows := given.rows("insertMapping")) and given.get("includeNotMatched") != "No":
            pieces += [" WHEN NOT MATCHED THEN INSERT (", self.listed(self.quoted(row[1]) for row in rows)]
            pieces += [") VALUES (", self.listed(map(value, rows)), ")"]
        return self.sql(*pieces)


def _table_input(s: Statements, c: Component) -> Text:
    table = c.get("targetTable", "tableName") or c.get("pattern")
    return s.select(map(s.quoted, c.column("columnNames", "columns")), s.table(table.changed(table.replace("%", "*"))))


def _aggregate(s: Statements, c: Component) -> Text:
    """An output is named after its function and its column."""
    keys = [s.quoted(name) for name in c.column("groupings")]
    outputs = [
        s.aliased(
            s.sql(function.split()[0], "(", s.quoted(name), ")"),
            name.changed(f"{function.lower().replace(' ', '_')}_{name}"),
        )
        for name, function, *_ in c.rows("aggregations")
        if function
    ]
    return s.select([*keys, *outputs], s.input, *([" GROUP BY ", s.listed(keys)] if keys else []))


def _join(s: Statements, c: Component) -> Text | None:
    if not {c.get("mainTable"), *c.column("joins")} <= set(c.sources):
        return None
    pieces: list[Piece] = [s.aliased(s.rows_of(c.get("mainTable")), c.get("mainTableAlias"))]
    for (table, alias, *_), test in zip(c.rows("joins"), c.column("joinExpressions"), strict=False):
        pieces += [" JOIN ", s.aliased(s.rows_of(table), alias), " ON ", test]
    outputs = (
        s.aliased(s.listed((s.quoted(source.changed(part)) for part in source.split(".", 1)), "."), name)
        for source, name, *_ in c.rows("columnMappings", "outputColumns")
    )
    return s.select(outputs, *pieces)


def _sql(s: Statements, c: Component) -> Text:
    text = c.get("query", "sqlQuery")
    return text.substituted((*found.span(), s.rows_of(found[1])) for found in _EMBEDDED.finditer(text))


_QUERIES: dict[str, Callable[[Statements, Component], Text | None]] = {
    **dict.fromkeys(("table-input", "multi-table-input"), _table_input),
    "aggregate": _aggregate,
    "join": _join,
    "sql": _sql,
    "distinct": lambda s, c: s.select(map(s.quoted, c.column("columns"))),
    "generate-sequence": lambda s, c: s.select([s.aliased("NULL", c.get("outputColumn"))]),
    "fixed-flow": lambda s, c: s.select(s.aliased("NULL", name) for name in c.column("columns")),
}
