"""Stands in for dbt's adapter. It answers from the schemas that we know, and never makes up an empty answer."""

import re
from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.dbt.jinja_context import ByName, JinjaContext
from lineage_pipeline.formats.dbt.listings import Listings, ResultTable, exactly
from lineage_pipeline.formats.dbt.relations import Naming, Relation, RelationColumn, translate_type
from lineage_pipeline.sdk.model import Basis, GapCode
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.templating import Unknown, as_text, retraced

_LISTED = Span(0, is_listed=True)
_CHANGES = re.compile(r"(?:\s|--.*)*+(?:begin|insert|update|delete|merge|truncate|create|copy|call)\b", re.IGNORECASE)


class Adapter(ByName):
    def __init__(self, context: JinjaContext, naming: Naming, listings: Listings) -> None:
        self.listings = listings
        self._context = context
        self._naming = naming
        self.dispatch = context.dispatch
        self.quote = lambda name: retraced(naming.quote(name), [name])

    def __getitem__(self, name: str) -> Callable[..., Unknown]:
        """Any other method."""
        return lambda *_, **__: self._ask(f"adapter.{name}")

    def type(self) -> str:
        return self._context.adapter

    def get_relation(self, database: Any = None, schema: Any = None, identifier: Any = None, **_: object) -> Relation:
        """Code that looks for a table is read as if it were there."""
        return Relation(self._naming, database or None, schema or None, identifier)

    def list_relations(self, database: Any = None, schema: Any = None) -> object:
        return self.listings.matching("adapter.list_relations", database, exactly(schema), "%")

    def list_relations_without_caching(self, schema_relation: Any) -> object:
        if isinstance(schema_relation, Relation):
            return self.list_relations(schema_relation.database, schema_relation.schema)
        database, _, schema = str(schema_relation).rpartition(".")
        return self.list_relations(database or None, schema)

    def get_columns_in_relation(self, relation: object) -> list[RelationColumn]:
        parts = relation.parts if isinstance(relation, Relation) else self._written(str(relation))
        schema = self._context.projects.surroundings.schema(self._naming.dialect, parts)
        columns = [
            RelationColumn(self._naming, SourceText.generated(column.name, _LISTED), column.type or "text")
            for column in schema.columns
        ]
        rest = RelationColumn(self._naming, str(self._context.unknown(f"columns of {parts[-1]}")), is_rest=True)
        return columns if schema.complete else [*columns, rest]

    def _written(self, text: str) -> tuple[str, ...]:
        database, schema, identifier = (None, None, *text.strip().split("."))[-3:]
        return self._naming.parts(database, schema, identifier) or ("",)

    def _ask(self, function: str) -> Unknown:
        reason = f"{function} asks the warehouse, and its answer is not known"
        self._context.problems[GapCode.DYNAMIC_SQL, reason] = function.rpartition(".")[2]
        return self._context.unknown(function)


def warehouse_names(context: JinjaContext, naming: Naming, bases: dict[tuple[str, ...], Basis]) -> dict[str, object]:
    adapter = Adapter(context, naming, Listings(context, naming, bases))
    results: dict[str, object] = {}

    def send(function: str, sql: object) -> ResultTable | Unknown:
        if (listed := adapter.listings.result_of(str(sql))) is not None:
            return listed
        if not _CHANGES.match(str(sql)):
            return adapter._ask(function)
        context.sent[as_text(sql)] = None
        return context.unknown(function)

    def statement(name: object = None, *_: object, caller: Callable[[], str] = str, **__: object) -> str:
        results.pop(str(name), None)
        if isinstance(table := send("statement", caller()), ResultTable):
            results[str(name)] = {"table": table, "data": table.rows}
        return ""

    def column(name: str, dtype: str = "text", *_: object, **__: object) -> RelationColumn:
        return RelationColumn(naming, name, dtype)

    return {
        "adapter": adapter,
        "api": {
            "Relation": {"create": adapter.get_relation},
            "Column": {"create": column, "translate_type": translate_type, "string_type": lambda *_: "text"},
        },
        "run_query": lambda sql: send("run_query", sql),
        "load_result": lambda name=None: results.get(str(name)) or context.unknown("load_result"),
        "statement": statement,
        "get_columns_in_relation": adapter.get_columns_in_relation,
        **dict.fromkeys(("load_relation", "load_cached_relation"), lambda relation: relation),
    }
