"""Table names as database, schema and name, and the tables that a partial name can mean."""

from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from lineage_pipeline.compiler.identity.engines import GENERIC, Engine, engine_named
from lineage_pipeline.core.model.nodes import NodeId


class TableKey(Struct, frozen=True, order=True, array_like=True, gc=False):
    """The full name of a table. A part that is not known is empty. A file has only a `name`, its path."""

    namespace: str
    database: str
    schema: str
    name: str
    is_file: bool = False

    @property
    def id(self) -> NodeId:
        return _node_of(self)


@lru_cache(maxsize=4096)
def _node_of(key: TableKey) -> NodeId:
    """A unit asks for the same few many times, and one object is quicker to hash and to compare than its copies."""
    if key.is_file:
        return NodeId(key.namespace, key.name)
    return NodeId(key.namespace, ".".join([_kept_apart(part) for part in (key.database, key.schema, key.name) if part]))


def _kept_apart(part: str) -> str:
    """`"a.b".c` and `a."b.c"` are different tables. The dots inside a hole separate nothing."""
    outside_holes = "".join(piece.rpartition("}")[2] for piece in part.split("{")) if "{" in part else part
    return f'"{part}"' if "." in outside_holes else part


@dataclass(frozen=True)
class Context:
    """A script's current server, database, and the schemas in which it looks for an unqualified name.

    With `finds_unplaced`, a name also matches a table that is declared without a server.
    """

    engine: Engine
    server: str | None = None
    database: str = ""
    search_path: tuple[str, ...] = ()
    finds_unplaced: bool = False

    def candidates(self, parts: tuple[str, ...]) -> list[TableKey]:
        """The tables that a name can mean, in the order of the search. A new table is the first."""
        server, database, schema, name = ("", "", "", *parts)[-4:]
        namespace = self.engine.namespace(server or self.server)
        elsewhere = bool(server or database)
        if not server:
            database = database or self.database
        schemas = (schema,) if schema else (not elsewhere and self.search_path) or (self._default_schema(database),)
        keys = [TableKey(namespace, database, schema_name, name) for schema_name in schemas]
        if self.finds_unplaced:
            unplaced = (self.engine.namespace(None), engine_named(GENERIC).namespace(None))
            keys += (TableKey(home, within, schemas[0], name) for home in unplaced for within in (database, ""))
        return list(dict.fromkeys(keys)) if len(keys) > 1 else keys

    def places_by_default(self, parts: tuple[str, ...]) -> bool:
        """Whether neither the name nor the script says which schema is meant."""
        return len(parts) == 1 and not self.search_path and not self.database

    def _default_schema(self, database: str) -> str:
        return self.engine.default_schema if database or not self.engine.default_needs_database else ""
