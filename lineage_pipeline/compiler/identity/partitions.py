"""Joins the parts of a folder, such as `events/dt={day}` and `events/*.parquet`, to the folder."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.filling import in_production, may_fill
from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.patterns import first_spellings, may_be_pattern, pattern_key, pattern_of
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity, WrittenName
from lineage_pipeline.core.model.spellings import NameRule

# The first has a value that varies. One that is fixed, as in `dataset=orders`, is often all that names the data.
_VARYING = r"(?:[^/]*[{*][^/]*|\d{4}[\d:T-]*)"
_PARTITIONS = re.compile(rf"(?<=[^/])/(?P<key>\w+)={_VARYING}(?:/\w+=[^/]*)*(?:/(?:[^/=]*[{{*][^/=]*|part-[^/=]*))?$")
# A file whose name says nothing, so that it is its folder which names the data.
_PART_FILE = re.compile(r"(?<=[^/])/(?:file|data|part[-_\d*][^/]*|\*|\d+|\{uuid\w*\})\.(?:\w+\.)?(?:parquet|orc|avro)$")
_OF_TIME = re.compile(r"date|year|month|day|hour|time|snapshot|version|run|^d[st]$", re.IGNORECASE)
_WILDCARD_EXTENSION = re.compile(r"(?<=\*)(?:\.[A-Za-z]\w*){1,2}$")
_OBJECT_STORES = ("s3:", "gs:", "abfss:")
_LAST_WILDCARD = re.compile(r"(?<=[^/])/?\*$")


def family_of(path: str) -> str:
    """What all paths have in common that could be joined with this one."""
    folder = _folder_of(path)
    return [*_ever_wider(pattern_of(folder))][-1] if may_be_pattern(folder) else folder


def is_plain_file(file: TableKey) -> bool:
    """Others may join it, but it joins none."""
    return _folder_of(file.name) == file.name and not may_be_pattern(file.namespace + file.name)


class Folders:
    """The files of one family."""

    def __init__(self, names: Collection[WrittenName]) -> None:
        files = {name.key for name in names}
        self._named_together = {(pattern_key(name.key), other.namespace) for name in names for other in name.apart_from}
        self._buckets: dict[str, list[TableKey]] = {}
        for file in files:
            if file.namespace.startswith(_OBJECT_STORES) and not has_hole(file.namespace):
                self._buckets.setdefault(pattern_key(file).name, []).append(file)
        self._spellings = first_spellings(files)
        self._partition_keys: dict[TableKey, list[str]] = {}
        self._extensions: dict[TableKey, set[str]] = {}
        for file in files:
            if partitions := _PARTITIONS.search(_PART_FILE.sub("", file.name)):
                self._partition_keys.setdefault(_folder_key(file), []).append(partitions["key"])
            pattern = pattern_key(file)
            if extension := _WILDCARD_EXTENSION.search(pattern.name):
                for wider in _ever_wider(pattern.name):
                    self._extensions.setdefault(replace(pattern, name=wider), set()).add(extension[0])
        self._folders = first_spellings(replace(file, name=_folder_of(file.name)) for file in files) | self._spellings

    def identity(self, file: TableKey) -> Identity:
        if has_hole(file.namespace) and (known := self._in_known_bucket(file)):
            return Identity(self.identity(known).key, NameRule.FILLED_IN)
        whole = self._partitioned_folder(file) or pattern_key(file)
        whole = self._widest(whole) or whole
        if (joined := self._folders.get(whole, file)) == file:
            return Identity(file)
        return Identity(joined, NameRule.SAME_PATTERN if whole == pattern_key(file) else NameRule.PARTITION)

    def _in_known_bucket(self, file: TableKey) -> TableKey | None:
        """Code that names the path in two buckets most likely copies it from one to the other."""
        pattern = pattern_key(file)
        file = self._spellings.get(pattern, file)
        others = self._buckets.get(pattern.name, ())
        meant = in_production((other for other in others if may_fill(other.namespace, file.namespace, file.name)), file)
        buckets = {other.namespace for other in meant}
        is_copied = any(key == pattern and (has_hole(other) or other in buckets) for key, other in self._named_together)
        return min(meant) if len(buckets) == 1 and not is_copied else None

    def _partitioned_folder(self, file: TableKey) -> TableKey | None:
        """If code names it too, or names another of its partitions by time."""
        folder = _folder_key(file)
        keys = self._partition_keys.get(folder, [])
        is_known = folder in self._spellings or (len(keys) > 1 and all(map(_OF_TIME.search, keys)))
        return folder if is_known else None

    def _widest(self, pattern: TableKey) -> TableKey | None:
        """The folder or the prefix that code names, unless that holds files of several types."""
        wider = (replace(pattern, name=name) for name in _ever_wider(pattern.name))
        named = [key for key in wider if key in self._spellings and len(self._extensions.get(key, ())) < 2]
        return named[-1] if named else None


def _folder_key(file: TableKey) -> TableKey:
    return pattern_key(replace(file, name=_folder_of(file.name)))


def _folder_of(path: str) -> str:
    path = _PART_FILE.sub("", path)
    return _PARTITIONS.sub("", path) if "=" in path else path


def _ever_wider(pattern: str) -> Iterator[str]:
    """`rain/*/*.csv`, `rain/*/*`, `rain/*`, `rain`."""
    yield pattern
    wider = _WILDCARD_EXTENSION.sub("", pattern)
    if wider != pattern:
        yield wider
    while wildcard := _LAST_WILDCARD.search(wider):
        yield (wider := wider[: wildcard.start()])
