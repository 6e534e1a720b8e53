"""Table names as database, schema and name, and the tables that a partial name can mean."""

from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from lineage_pipeline.compiler.identity.engines import Engine
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.spellings import NameRule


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

    It looks in the `own_schema` of the routine at hand before those, and creates nothing there.
    Its `path_is_assumed` in a routine, which may find a table through a synonym or through its caller's search path.
    It `is_remote` while the script reaches through a link to another server.
    """

    engine: Engine
    server: str | None = None
    database: str = ""
    search_path: tuple[str, ...] = ()
    own_schema: str = ""
    is_remote: bool = False
    path_is_assumed: bool = False

    def candidates(self, parts: tuple[str, ...]) -> list[TableKey]:
        """The tables that a name can mean, in the order of the search. A new table is the first."""
        server, database, schema, name = ("", "", "", *parts)[-4:]
        namespace = self.engine.namespace(server or self.server)
        elsewhere = bool(server or database)
        if not server:
            database = database or self.database
        schemas = (schema,) if schema else (not elsewhere and self.search_path) or (self._default_schema(database),)
        keys = [TableKey(namespace, database, schema_name, name) for schema_name in schemas]
        return list(dict.fromkeys(keys)) if len(keys) > 1 else keys

    def rules(self, parts: tuple[str, ...], key: TableKey) -> tuple[NameRule, ...]:
        """What has added to the name as written, to give this candidate."""
        server, database, schema, _ = ("", "", "", *parts)[-4:]
        by_default = not schema and key.schema and key.schema not in self.search_path
        by_context = (
            (self.server and not server) or key.database != database or (key.schema != schema and not by_default)
        )
        if by_default:
            return (NameRule.CONTEXT, NameRule.DEFAULT_SCHEMA) if by_context else (NameRule.DEFAULT_SCHEMA,)
        return (NameRule.CONTEXT,) if by_context else ()

    def places_by_default(self, parts: tuple[str, ...]) -> bool:
        """Whether neither the name nor the script says which schema is meant."""
        return len(parts) == 1 and not self.search_path and not self.database

    def _default_schema(self, database: str) -> str:
        return self.engine.default_schema if database or not self.engine.default_needs_database else ""
