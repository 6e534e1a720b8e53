"""Finds the name that fills the holes of another: `vocab` for `{vocab_schema}`, and `lake-prod` for `lake-{env}`."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.identity.environments import Environment, environment_of
from lineage_pipeline.compiler.identity.holes import fillings, hole, holes_in, without_holes
from lineage_pipeline.compiler.identity.patterns import words_of_label
from lineage_pipeline.compiler.identity.tables import TableKey

# These say what kind of place a hole is for, and not which.
_ANY_PLACE = frozenset([
    "schema", "db", "database", "dataset", "keyspace", "owner", "params", "config", "hiveconf", "value", "project",
    "catalog", "bucket", "s", "3", "gcs", "gcp", "aws", "object", "storage", "account", "your",
])  # fmt: skip
_OF_THE_ENVIRONMENT = frozenset(["env", "environment", "stage", "stack", "workspace"])
_STAND_IN = re.compile(r"(?:YOUR_|GCP_)?(?:PROJECT|DATASET)(?:_ID|_NAME)?")
_BIGQUERY = engine_named("bigquery").namespace(None)
_EXTENSION = re.compile(r"(?:\.\w+)+$")


def is_telling(name: str) -> bool:
    """Any schema may have its `users`, but two that have `rent_officer_patches` are seldom unrelated."""
    return sum(word.isalpha() for word in words_of_label(_EXTENSION.sub("", without_holes(name)))) > 1


def with_stand_ins_as_holes(key: TableKey) -> TableKey:
    """A deployment script replaces the capitals of BigQuery's `PROJECT_ID.DATASET.orders`."""
    if key.namespace != _BIGQUERY:
        return key
    database, schema = (hole(part) if _STAND_IN.fullmatch(part) else part for part in (key.database, key.schema))
    return replace(key, database=database, schema=schema)


def may_fill(text: str, pattern: str, name: str) -> bool:
    """Whether the place `text` is what the labels of the `pattern` ask for. `name` is the dataset's that lies there."""
    values = fillings(text, pattern)
    if values is None or "{" in text:
        return False
    return all(_suits(value, label, name) for value, label in zip(values, holes_in(pattern), strict=True))


def in_production(keys: Iterable[TableKey], pattern: TableKey) -> list[TableKey]:
    """Of those that fill a hole for the environment, production's if there are any."""
    keys = list(keys)
    if _OF_THE_ENVIRONMENT.isdisjoint(words_of_label(" ".join(holes_in(_place(pattern))))):
        return keys
    return [key for key in keys if environment_of(_place(key)) is Environment.PRODUCTION] or keys


def _place(key: TableKey) -> str:
    return f"{key.namespace} {key.database} {key.schema}"


def _suits(value: str, label: str, name: str) -> bool:
    asked, words = set(words_of_label(label)) - _ANY_PLACE, set(words_of_label(value))
    is_environment = len(words) == 1 and environment_of(value) is not Environment.UNSTATED
    if is_environment and not asked.isdisjoint(_OF_THE_ENVIRONMENT):
        return True
    if environment_of(value) > Environment.UNSTATED and environment_of(value) is not environment_of(label):
        return False  # A hole that does not ask for staging or development is more likely production's.
    return (asked <= words or set() < words <= asked) if asked else is_telling(name)
