"""Finds the written files that a read takes under another name, as a read of `day/*.csv` takes `day/sums.csv`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from lineage_pipeline.compiler.identity.files import kind_of_file
from lineage_pipeline.compiler.identity.patterns import ANY, pattern_of
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId

# A namespace, and then the names between the slashes.
_Path = tuple[str, ...]

_OF_ONE_FILE = re.compile(r"\.(?!(?:parquet|orc|avro|delta)$)[A-Za-z]\w{0,7}$")
# What an engine puts into the folder that it is told to write.
_PART = re.compile(r"\w+=.*|part[-_\d*].*|\*(?:\.\w+)*")
# Engines pass over `_SUCCESS` and `.sums.csv.crc`.
_HIDDEN = ("_", ".")
_WITHOUT_FOLDERS = ("http:", "https:")
_SHARED_BY_ALL = re.compile(r"(?:file|dbfs|hdfs)\b[^/]*(?://[^/]*)?(?:/(?:tmp|~|[*.]+\w{0,8}))*")


def files_taken(datasets: Mapping[NodeId, Dataset], edges: Iterable[Edge]) -> dict[NodeId, list[NodeId]]:
    """By each folder, pattern or part that code reads: the other nodes that code writes, and whose rows it has."""
    read: dict[NodeId, _Path] = {}
    written: dict[NodeId, _Path] = {}
    for edge in edges:
        is_file = edge.node in datasets and datasets[edge.node].kind is DatasetKind.FILE
        if is_file and edge.kind in (EdgeKind.READS, EdgeKind.WRITES) and (path := _path_of(edge.node)):
            (read if edge.kind is EdgeKind.READS else written)[edge.node] = path
    at_or_below: defaultdict[_Path, list[NodeId]] = defaultdict(list)
    for node, path in written.items():
        for folder in _folders_down_to(path):
            at_or_below[folder].append(node)
    taken = {}
    for node, path in read.items():
        near = at_or_below.get(start, ()) if (start := _start_of(path)) else ()
        if files := sorted(file for file in near if file != node and _takes(path, written[file])):
            taken[node] = files
    return taken


def columns_of_files(
    datasets: Mapping[NodeId, Dataset], edges: Iterable[ColumnEdge], files: Iterable[NodeId]
) -> dict[NodeId, set[str]]:
    """Those that are declared, and those that the edges write."""
    columns = {file: {column.name for column in datasets[file].schema.columns} for file in files}
    for edge in edges if columns else ():
        if edge.dst in columns and edge.dst_column:
            columns[edge.dst].add(edge.dst_column)
    return columns


def folders_written(edges: Iterable[Edge], files: Iterable[NodeId]) -> Iterator[NodeId]:
    """A made-up node for each folder in which the edges write one of the `files`."""
    for node in {edge.node for edge in edges if edge.kind is EdgeKind.WRITES}.intersection(files):
        yield from map(_contents_of, _folders_down_to(_path_of(node)))


def folders_read(edges: Iterable[Edge], files: Iterable[NodeId]) -> Iterator[NodeId]:
    """Those of the `files` whose read may take others, and the nodes that `folders_written` gives for those others."""
    for node in {edge.node for edge in edges if edge.kind is EdgeKind.READS}.intersection(files):
        if start := _start_of(_path_of(node)):
            yield from (node, _contents_of(start))


def _contents_of(folder: _Path) -> NodeId:
    return NodeId(folder[0], f"{'/'.join(folder[1:])}/ contents")


def _path_of(node: NodeId) -> _Path:
    """Empty for a topic or a web address. A hole for a date or a run becomes `{}`, which only such a hole fits."""
    if kind_of_file(node) is not DatasetKind.FILE or node.namespace.startswith(_WITHOUT_FOLDERS):
        return ()
    name = pattern_of(node.name.replace(ANY, "\0")).replace(ANY, "{}").replace("\0", ANY)
    return pattern_of(node.namespace), *filter(None, name.split("/"))


def _folders_down_to(path: _Path) -> Iterator[_Path]:
    return (path[: depth + 1] for depth in range(len(path)))


def _start_of(path: _Path) -> _Path:
    """The folder that holds all that a read of this path could take. Empty if it takes just one file.

    It is also empty for the likes of `/tmp` and `*.csv`, where unrelated jobs keep their files.
    """
    if not path or _SHARED_BY_ALL.fullmatch("/".join(path)):
        return ()
    for depth, name in enumerate(path[1:], 1):
        if ANY in name or all(map(_PART.fullmatch, path[depth:])):
            return path[:depth]
    return () if len(path) > 1 and _OF_ONE_FILE.search(path[-1]) else path


def _takes(read: Sequence[str], written: Sequence[str]) -> bool:
    """Whether `written` is at or below something that fits `read`, or is the folder of which `read` is a part.

    A `*` stays within one name, and `**` stands for any number of folders.
    """
    for depth, pattern in enumerate(read[1:], 1):
        if depth == len(written):
            return depth > 1 and _may_hold(written[-1], read[depth:])
        if pattern == "**":
            names = written[depth:]
            return not _has_hidden(names) and fnmatchcase("/".join(("", *names)), "/".join(("*", *read[depth + 1 :])))
        name = written[depth]
        if name != pattern and not (ANY in pattern and fnmatchcase(name, pattern) and not _is_passed(name, pattern)):
            return False
    return not _has_hidden(written[len(read) :])


def _may_hold(folder: str, parts: Sequence[str]) -> bool:
    return not _OF_ONE_FILE.search(folder) and all(map(_PART.fullmatch, parts))


def _is_passed(name: str, pattern: str) -> bool:
    return name.startswith(_HIDDEN) and pattern.startswith(ANY)


def _has_hidden(names: Sequence[str]) -> bool:
    return any(name.startswith(_HIDDEN) for name in names)
