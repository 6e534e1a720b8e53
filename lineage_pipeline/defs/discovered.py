"""Shows the tables of the last published graph in Dagster as external assets, with schemas and column lineage."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import dagster as dg

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.edges import ColumnEdge, EdgeKind
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, NodeId
from lineage_pipeline.defs.report_server import place_address, report_address
from lineage_pipeline.graph.store import read_database
from lineage_pipeline.graph.store.lookup import Place
from lineage_pipeline.outputs.report.markdown import escaped

_GROUP = "discovered"
_TABLES = (DatasetKind.TABLE, DatasetKind.VIEW)
_MOST_ROWS = 100


def graph_file(workspace: Workspace) -> Path | None:
    """There is none unless the settings ask for its tables, nor before the first sweep."""
    file = workspace.output_dir / "graph.sqlite"
    return file if workspace.external_assets and file.exists() else None


def discovered_assets(workspace: Workspace) -> list[dg.AssetSpec]:
    file = graph_file(workspace)
    return table_specs(read_database(file).graph, report_address(workspace)) if file else []


def table_specs(graph: Graph, report: str) -> list[dg.AssetSpec]:
    """`report` is the address of the report's page."""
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
            description=table.description or _origin(table),
            group_name="/".join([_GROUP, *map(_safe, table.id.name.split(".")[:-1])]),
            kinds={table.kind.value},
            metadata=_metadata(table, into[table.id], keys, report),
        )
        for table in tables
    ]


def _origin(table: Dataset) -> str:
    if at := table.declared_at:
        return escaped(f"Declared in {at.source}, at {at.file}:{at.line}.")
    return "Named by the scanned code, and declared nowhere in it."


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


def _metadata(
    table: Dataset, edges: Sequence[ColumnEdge], keys: Mapping[NodeId, dg.AssetKey], report: str
) -> dict[str, Any]:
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
        "report": dg.MetadataValue.url(place_address(report, table.id)),
        "column_lineage": edges and dg.MetadataValue.md("\n".join(_column_lineage(table.id, edges, report))),
        "namespace": table.id.namespace,
        "owners": ", ".join(table.annotations.owners),
        "dagster/column_schema": columns and dg.TableSchema(columns),
        "dagster/column_lineage": lineage and dg.TableColumnLineage(lineage),
    }
    return {key: value for key, value in metadata.items() if value}


def _column_lineage(table: NodeId, edges: Sequence[ColumnEdge], report: str) -> Iterator[str]:
    """As Markdown, since Dagster's open-source UI does not draw `dagster/column_lineage`."""

    def link(text: str, node: NodeId, column: str) -> str:
        return f"[{escaped(text)}]({place_address(report, node, column)})"

    yield from ("| Column | From | How | Where |", "|---|---|---|---|")
    for edge in sorted(edges, key=lambda edge: (not edge.dst_column, edge.dst_column))[:_MOST_ROWS]:
        column = link(edge.dst_column, table, edge.dst_column) if edge.dst_column else "(its rows)"
        source = link(str(Place(edge.src, edge.src_column)), edge.src, edge.src_column) if edge.src else "(a constant)"
        place = escaped(f"{edge.evidence.file}:{edge.evidence.line}")
        yield f"| {column} | {source} | {edge.role.value.lower().replace('_', ' ')} | {place} |"
    if len(edges) > _MOST_ROWS:
        yield from ("", f"And {len(edges) - _MOST_ROWS:,} more, in {link('the report', table, '')}.")
