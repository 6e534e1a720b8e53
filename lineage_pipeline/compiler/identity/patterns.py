"""Tells when two names with holes are one pattern, as `rain/{day}.csv`, `rain/{ds}.csv` and `rain/*.csv` are.

A label is only some variable's name. It counts where it may tell two datasets apart, as in `{source_dir}/rain.csv`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import with_labels, without_holes
from lineage_pipeline.compiler.identity.shards import whole_table
from lineage_pipeline.compiler.identity.tables import TableKey

ANY = "*"

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_FILLERS = frozenset(["self", "args", "var", "p", "v", "name", "id", "str", "blob"])
# Words for what varies from run to run or from file to file, within one dataset.
_VARYING = frozenset([
    "date", "datetime", "dt", "ds", "ts", "year", "month", "day", "hour", "time", "timestamp", "today", "yesterday",
    "now", "yyyy", "mm", "dd", "yyyymm", "yyyymmdd", "strftime", "run", "uuid", "part", "shard", "chunk", "i", "n",
])  # fmt: skip
_ANY_FILE = frozenset(["", "file", "filename", "key", "value"])
_ADJACENT = re.compile(r"\*(?:[-_:T]?\*)+")
_SHARD = re.compile(r"(?<!\d)0{10}\d\d(?=\.|$)")  # BigQuery's, for the `*` of an export.


def words_of_label(label: str) -> list[str]:
    """`args.bucketName` gives bucket."""
    return [word for word in map(str.lower, _WORDS.findall(label)) if word not in _FILLERS]


@lru_cache(maxsize=4096)
def pattern_of(text: str) -> str:
    """`{BUCKET_NAME}/rain/{year}-{month}.csv` gives `{bucket}/rain/*.csv`."""

    def plain(label: str, before: str) -> str:
        words = words_of_label(label)
        varies = not _VARYING.isdisjoint(words) or "".join(words) in _ANY_FILE or label.endswith("stamp")
        if varies and any(map(str.isalnum, without_holes(before))):
            return ANY
        return "{" + ("".join(words) or label.lower()) + "}"

    return _ADJACENT.sub(ANY, _SHARD.sub(ANY, with_labels(text, plain)))


def without_labels(text: str) -> str:
    """What all names have in common that could be one pattern."""
    return pattern_of(with_labels(text, lambda *_: ANY)) if may_be_pattern(text) else text


def may_be_pattern(text: str) -> bool:
    return "{" in text or ANY in text or "0000000000" in text


def pattern_key(key: TableKey) -> TableKey:
    if (whole := whole_table(key.namespace, key.name)) != key.name:
        key = replace(key, name=whole)
    if not may_be_pattern(key.namespace + key.database + key.schema + key.name):
        return key
    namespace, database, schema, name = map(pattern_of, (key.namespace, key.database, key.schema, key.name))
    return replace(key, namespace=namespace, database=database, schema=schema, name=name)


def first_spellings(keys: Iterable[TableKey]) -> dict[TableKey, TableKey]:
    """By pattern, the name that stands for it. A wildcard is exact, and a shard is only one file.

    Several shards of a table are known by their wildcard.
    """
    ranked = sorted(set(keys), key=lambda key: (ANY not in key.name, "{" not in key.name, key), reverse=True)
    spellings: dict[TableKey, TableKey] = {}
    for key in ranked:
        pattern, whole = pattern_key(key), whole_table(key.namespace, key.name)
        has_others = spellings.get(pattern, key) != key
        spellings[pattern] = replace(key, name=whole) if has_others and whole != key.name else key
    return spellings
