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
_KINDS_OF_PLACE = frozenset(["schema", "db", "database", "dataset", "keyspace", "owner", "catalog", "bucket"])
_ANY_PLACE = _KINDS_OF_PLACE | {
    "params", "config", "hiveconf", "value", "project", "s", "3", "gcs", "gcp", "aws", "object", "storage", "account",
    "your",
}  # fmt: skip
_OF_THE_ENVIRONMENT = frozenset(["env", "environment", "stage", "stack", "workspace"])
# Places with these words have copies of another place's tables and files, under the same names.
_OF_A_COPY = frozenset(["archive", "archived", "backup", "bak", "old", "history", "hist", "tmp", "temp", "test"])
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
    if not any(map(_asks_for_environment, holes_in(_place(pattern)))):
        return keys
    return [key for key in keys if environment_of(_place(key)) is Environment.PRODUCTION] or keys


def _place(key: TableKey) -> str:
    return f"{key.namespace} {key.database} {key.schema}"


def _asks_for_environment(label: str) -> bool:
    """`{stage}` does, but `{stage_schema}` is where data is staged."""
    words = set(words_of_label(label))
    if words & _KINDS_OF_PLACE:
        words.discard("stage")
    return bool(words & _OF_THE_ENVIRONMENT)


def _suits(value: str, label: str, name: str) -> bool:
    asked, words = set(words_of_label(label)) - _ANY_PLACE, set(words_of_label(value))
    environment = environment_of(value)
    if len(words) == 1 and environment is not Environment.UNSTATED and _asks_for_environment(label):
        return environment_of(" ".join(sorted(asked - _OF_THE_ENVIRONMENT))) in (Environment.UNSTATED, environment)
    # A name that says neither staging nor development is more likely production's.
    if max(environment, Environment.UNSTATED) is not max(environment_of(label), Environment.UNSTATED):
        return False
    if asked & _OF_A_COPY != words & _OF_A_COPY:
        return False
    return (asked <= words or set() < words <= asked) if asked else is_telling(name)
