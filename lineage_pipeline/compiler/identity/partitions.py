"""Joins the partitions of a folder, such as `events/dt={day}` and `events/dt=*/part-0.parquet`, to the folder."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity
from lineage_pipeline.core.model.spellings import NameRule

# The first has a value that varies. One that is fixed, as in `dataset=orders`, is often all that names the data.
_VARYING = r"(?:[^/]*[{*][^/]*|\d{4}[\d:T-]*)"
_PARTITIONS = re.compile(rf"(?<=[^/])/(?P<key>\w+)={_VARYING}(?:/\w+=[^/]*)*(?:/(?:[^/=]*[{{*][^/=]*|part-[^/=]*))?$")
# A file whose name says nothing, so that it is its folder which names the data.
_PART_FILE = re.compile(r"(?<=[^/])/(?:file|data|part[-_\d*][^/]*|\*|\d+|\{uuid\w*\})\.(?:\w+\.)?(?:parquet|orc|avro)$")
_OF_TIME = re.compile(r"date|year|month|day|hour|time|snapshot|version|run|^d[st]$", re.IGNORECASE)


def folder_of(path: str) -> str:
    path = _PART_FILE.sub("", path)
    return _PARTITIONS.sub("", path) if "=" in path else path


def file_identity(file: TableKey, others: Iterable[TableKey]) -> Identity:
    """A partition joins its folder if code names that too, or names another of its partitions by time."""
    if (folder := replace(file, name=folder_of(file.name))) == file:
        return Identity(file)
    kin = {other for other in others if replace(other, name=folder_of(other.name)) == folder} | {file}
    keys = [found["key"] for other in kin if (found := _PARTITIONS.search(_PART_FILE.sub("", other.name)))]
    if folder in kin or (len(keys) > 1 and all(map(_OF_TIME.search, keys))):
        return Identity(folder, NameRule.PARTITION)
    return Identity(file)
