"""Shows the tables of the last published graph in Dagster as external assets, with schemas and column lineage."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import dagster as dg

from lineage_pipeline.core.model.edges import ColumnEdge, EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.graph.store import read_database

_GROUP = "discovered"
_TABLES = (DatasetKind.TABLE, DatasetKind.VIEW)


def discovered_assets(output_dir: Path) -> list[dg.AssetSpec]:
    """There are none before the first sweep."""
    file = output_dir / "graph.sqlite"
    return table_specs(read_database(file).graph) if file.exists() else []


def table_specs(graph: Graph) -> list[dg.AssetSpec]:
    tables = [dataset for dataset in graph.datasets if dataset.kind in _TABLES]
    keys = _keys([table.id for table in tables])
    parents: dict[NodeId, set[NodeId]] = {node: set() for node in keys}
    for read in graph.edges:
        if read.kind is EdgeKind.READS and read.node in keys:
            for fed in filter(keys.__contains__, read.feeds):
                parents[fed].add(read.node)
    _break_cycles(parents)
    into: defaultdict[NodeId | None, list[ColumnEdge]] = defaultdict(list)
    for edge in graph.column_edges:
        into[edge.dst].append(edge)
    return [
        dg.AssetSpec(
            keys[table.id],
            deps=[keys[parent] for parent in sorted(parents[table.id])],
            description=table.description,
            group_name=_GROUP,
            kinds={table.kind.value},
            metadata=_metadata(table, into[table.id], keys),
        )
        for table in tables
    ]


def _keys(nodes: list[NodeId]) -> dict[NodeId, dg.AssetKey]:
    """Dagster takes few characters in a key. Names that would then be equal get a suffix."""
    paths = {node: (_GROUP, _safe(node.namespace), *map(_safe, node.name.split("."))) for node in nodes}
    uses = Counter(paths.values())
    return {
        node: dg.AssetKey(path if uses[path] == 1 else (*path, sha256(repr(node).encode()).hexdigest()[:8]))
        for node, path in paths.items()
    }


def _safe(part: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "_", part) or "_"


def _break_cycles(parents: dict[NodeId, set[NodeId]]) -> None:
    """Dagster refuses a cycle, so the edge that closes one is left out of `deps`."""
    done, on_path = set[NodeId](), set[NodeId]()
    for start in parents:
        path = [] if start in done else [(start, sorted(parents[start]))]
        while path:
            node, waiting = path[-1]
            on_path.add(node)
            if not waiting:
                on_path.remove(path.pop()[0])
                done.add(node)
            elif (parent := waiting.pop()) in on_path:
                parents[node].remove(parent)
            elif parent not in done:
                path.append((parent, sorted(parents[parent])))


def _metadata(table: Dataset, edges: Iterable[ColumnEdge], keys: Mapping[NodeId, dg.AssetKey]) -> dict[str, Any]:
    sources: defaultdict[str, set[tuple[NodeId, str]]] = defaultdict(set)
    for edge in edges:
        if edge.dst_column and edge.src and edge.src in keys:
            sources[edge.dst_column].add((edge.src, edge.src_column))
    lineage = {
        column: [dg.TableColumnDep(keys[node], name) for node, name in sorted(found)]
        for column, found in sources.items()
    }
    columns = [
        dg.TableColumn(column.name, column.type or "unknown", column.description) for column in table.schema.columns
    ]
    metadata = {
        "dagster/table_name": table.id.name,
        "namespace": table.id.namespace,
        "owners": ", ".join(table.annotations.owners),
        "dagster/column_schema": columns and dg.TableSchema(columns),
        "dagster/column_lineage": lineage and dg.TableColumnLineage(lineage),
    }
    return {key: value for key, value in metadata.items() if value}
