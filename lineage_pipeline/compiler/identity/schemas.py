"""Finds the schema of a name that has only a hole for it, or only that of the routine in which it stands."""

from collections.abc import Collection

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.fuller import combined
from lineage_pipeline.compiler.identity.patterns import words_of_label
from lineage_pipeline.compiler.identity.tables import TableKey

_ANY_SCHEMA = frozenset(["schema", "db", "database", "dataset", "keyspace", "owner", "params", "config", "hiveconf"])


def is_telling(name: str) -> bool:
    """Any schema may have its `users`, but two that have `rent_officer_patches` are seldom unrelated."""
    return sum(word.isalpha() for word in words_of_label(name)) > 1


def differs_only_in_schema(key: TableKey, other: TableKey) -> bool:
    return other.schema not in ("", key.schema) and combined(replace(key, schema=other.schema), other) is not None


def meant_by_label(key: TableKey, tables: Collection[TableKey]) -> list[TableKey]:
    """Those that its hole may stand for: `vocab.terms` for `{vocab_schema}.terms`, and any for `{schema}.bus_stops`."""
    label = set(words_of_label(key.schema)) - _ANY_SCHEMA
    if not label:
        return list(tables) if is_telling(key.name) else []
    spelled = ((table, set(words_of_label(table.schema))) for table in tables)
    return [table for table, words in spelled if label <= words or (words and words <= label)]
