"""Works out each table's parents (for partitions, inheritance, foreign tables and folders) from all its definitions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.resolver.definitions import ALL_TABLES, Definition
from lineage_pipeline.compiler.resolver.environment import Created
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import Dataset, Kinship, NodeId, Parent
from lineage_pipeline.stages.resolve.linking.folding import Folded


def with_parents(
    datasets: Mapping[NodeId, Dataset], tables: Mapping[NodeId, Folded], files_taken: Mapping[NodeId, list[NodeId]]
) -> tuple[dict[NodeId, Dataset], list[Gap]]:
    """The datasets that have parents, and the gaps of those that may have one."""
    parents: defaultdict[NodeId, list[Parent]] = defaultdict(list)
    for node, parent in (*_declared(datasets, tables), *_locations(datasets), *_shards(datasets)):
        parents[node].append(parent)
    for folder, files in files_taken.items():
        parents[folder] += (Parent(file, Kinship.FOLDER) for file in files)
    gaps = []
    for node, imports in _imports(datasets, tables):
        remotes = [_same_table(node, created) for created in imports]
        declared = [remote for remote in remotes if remote in tables]
        # Any code may use a table of the default schema that no file declares.
        if len(fitting := declared or (remotes if imports[0].key.schema != "public" else [])) == 1:
            parents[node].append(Parent(fitting[0], Kinship.FOREIGN))
        else:
            at, listed = imports[0].evidence, " or ".join(f"{remote.name} on {remote.namespace}" for remote in remotes)
            reason = f"{node.name} is not declared, and may be a foreign table for {listed}"
            gaps.append(Gap(GapCode.REFERENCE_NOT_FOUND, at.source, at.file, at.line, reason, dataset=node))
    found = {node: replace(datasets[node], parents=tuple(listed)) for node, listed in parents.items()}
    return _with_inherited_columns(found, datasets), gaps


def _declared(datasets: Mapping[NodeId, Dataset], tables: Mapping[NodeId, Folded]) -> Iterator[tuple[NodeId, Parent]]:
    """A parent that was renamed, as when a migration rebuilds a table beside the old one, keeps its children."""
    renamed = {
        old.id: node
        for node, table in tables.items()
        for old in table.definition.former_names
        if not table.dropped and old.id in tables and tables[old.id].dropped
    }
    for node, table in tables.items():
        for parent in table.definition.parents if node in datasets else ():
            if parent.kinship and (other := renamed.get(parent.key.id, parent.key.id)) != node:
                yield node, Parent(other, parent.kinship, parent.renames)


def _locations(datasets: Mapping[NodeId, Dataset]) -> Iterator[tuple[NodeId, Parent]]:
    """The graph's files at or below each table's location; and the location itself, if another table has it too."""
    tables_at = Counter(location for dataset in datasets.values() for location in dataset.symlinks)
    nodes = sorted(datasets) if tables_at else []
    for dataset in datasets.values():
        for location in dataset.symlinks:
            files = {*_matching(location, nodes), *([location] if tables_at[location] > 1 else [])}
            yield from ((dataset.id, Parent(file, Kinship.EXTERNAL)) for file in sorted(files - {dataset.id}))


def _matching(location: NodeId, nodes: Sequence[NodeId]) -> Iterator[NodeId]:
    """Those of the sorted nodes that are at or below a location, or that fit its `*`."""
    pattern = location.name.rstrip("/")
    for node in starting_with(start_of_pattern(location), nodes):
        is_below = not pattern or node.name.startswith(f"{pattern}/")
        if node == location or is_below or ("*" in pattern and fnmatchcase(node.name, pattern)):
            yield node


def start_of_pattern(location: NodeId) -> NodeId:
    """What all names that fit it start with: `logs/` and `logs*` both give `logs`."""
    return NodeId(location.namespace, location.name.rstrip("/").partition("*")[0])


def starting_with(start: NodeId, nodes: Sequence[NodeId]) -> Iterator[NodeId]:
    """`nodes` are sorted."""
    following = (nodes[at] for at in range(bisect_left(nodes, start), len(nodes)))
    return takewhile(lambda node: node.namespace == start.namespace and node.name.startswith(start.name), following)


def is_wildcard(node: NodeId) -> bool:
    return node.namespace == "bigquery" and node.name.endswith("*")


def imports_schema(table: Folded) -> bool:
    return bool(table.created and table.created.key.name.startswith(ALL_TABLES) and table.definition.parents)


def _shards(nodes: Collection[NodeId]) -> Iterator[tuple[NodeId, Parent]]:
    """BigQuery's `events_*` shows the rows of every table whose name starts so."""
    wildcards = sorted(filter(is_wildcard, nodes))
    ordered = sorted(nodes) if wildcards else []
    for wildcard in wildcards:
        shards = (node for node in _matching(wildcard, ordered) if not node.name.endswith("*"))
        yield from ((shard, Parent(wildcard, Kinship.INHERITS)) for shard in shards)


def _imports(nodes: Collection[NodeId], tables: Mapping[NodeId, Folded]) -> Iterator[tuple[NodeId, list[Created]]]:
    """Each undeclared table in a schema into which whole foreign schemas are imported, with those statements."""
    by_schema: defaultdict[NodeId, list[Created]] = defaultdict(list)
    for table in tables.values():
        if table.created and imports_schema(table):
            by_schema[_schema_of(table.created.key)].append(table.created)
    for node in nodes if by_schema else ():
        imports = by_schema.get(NodeId(node.namespace, node.name.rpartition(".")[0]))
        if imports and not (node in tables and tables[node].created):
            yield node, sorted(imports, key=lambda created: created.key)


def _schema_of(key: TableKey) -> NodeId:
    return replace(key, name="").id


def _same_table(local: NodeId, imported: Created) -> NodeId:
    return replace(imported.definition.parents[0].key, name=local.name.rpartition(".")[2]).id


def _with_inherited_columns(
    children: dict[NodeId, Dataset], datasets: Mapping[NodeId, Dataset]
) -> dict[NodeId, Dataset]:
    """A column that is added to a parent is added to its children. Each round carries it one generation down."""
    for _ in range(len(children)):
        before = dict(children)
        for node, child in before.items():
            definition = Definition(schema=child.schema)
            for parent in child.parents:
                if known := children.get(parent.id) or datasets.get(parent.id):
                    definition = definition.following(known.schema, parent.kinship)
            children[node] = replace(child, schema=definition.schema)
        if children == before:
            break
    return children
