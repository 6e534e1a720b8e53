"""Names the source and destination tables of a Fivetran or Airbyte replication."""

from collections.abc import Mapping
from typing import Any

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.core.model.records import Ref
from lineage_pipeline.sdk.connections import from_settings
from lineage_pipeline.sources.connector import table_at
from lineage_pipeline.sources.services import engines

_DIALECTS = {"fivetran": engines.FIVETRAN, "airbyte": engines.AIRBYTE}
_KEYS = {
    "host": ("host", "server_host_name", "hostname"),
    "port": ("port",),
    "database": ("database", "project_id", "catalog"),
}


class Side:
    """The source or the destination of a replication.

    A database's tables get their standard names, and a service's objects are in `scheme://service`. Only the address is
    taken from `settings`. A destination's names are not `exact`, because they are written without quotes.
    """

    def __init__(self, scheme: str, service: str, instance: str, settings: Mapping[str, Any], *, exact: bool) -> None:
        address = {
            key: next((str(settings[name]) for name in names if settings.get(name)), "") for key, names in _KEYS.items()
        }
        dialect = _DIALECTS[scheme].get(service)
        self._connection = from_settings(address if dialect != "snowflake" else address | {"port": ""}, dialect)
        self._engine = engine_named(dialect) if dialect else None
        self._elsewhere = f"{scheme}://{service.replace(' ', '_')}", instance
        self._exact = exact

    def table(self, schema: str | None, name: str) -> Ref:
        if self._engine is None:
            return Ref(self._elsewhere[0], "/".join(dict.fromkeys(filter(None, (self._elsewhere[1], schema, name)))))
        database = self._connection.database
        parts = (
            (schema or database, name)
            if self._engine.two_levels
            else (database, schema or self._engine.default_schema, name)
        )
        return table_at(self._connection, *parts, exact=self._exact)

    def column(self, name: str) -> str:
        return self._engine.fold_column(name, self._exact) if self._engine else name
