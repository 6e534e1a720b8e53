"""Places the tables of code that a Databricks pipeline runs, which the code itself names without catalog or schema."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from lineage_pipeline.core.plan.query import Name, Node
from lineage_pipeline.core.plan.steps import OnConnection, Step
from lineage_pipeline.sdk.connections import InSchema

_OWN_ENGINES = ("spark", "databricks")


def in_pipeline(steps: Iterable[Step], home: InSchema) -> list[Step]:
    """`orders` and `LIVE.orders` become the table of that name at `home`. Other systems' tables stay where they are."""

    def moved(value: Any, is_own: bool) -> Any:
        if type(value) is tuple:
            return tuple(moved(item, is_own) for item in value)
        if isinstance(value, Name):
            return replace(value, parts=value.parts[1:]) if is_own and value.parts[:-1] == ("live",) else value
        if isinstance(value, OnConnection):
            is_own = value.engine in _OWN_ENGINES and not (value.server or value.database or value.schema)
            if is_own:
                value = replace(value, engine="databricks", database=home.database or "", schema=home.schema)
        if not isinstance(value, Node):
            return value
        return replace(value, **{field: moved(getattr(value, field), is_own) for field in value.__struct_fields__})

    return [moved(step, False) for step in steps]
