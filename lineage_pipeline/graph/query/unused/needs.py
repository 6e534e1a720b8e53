"""What each table and column needs in order to be built, and which of them a consumer uses.

The whole graph is read, so nodes go by their numbers in the store and edges are not decoded.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lineage_pipeline.core.model.edges import Edge, EdgeKind, Position, Role
from lineage_pipeline.core.model.families import STAND_INS
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Kinship
from lineage_pipeline.core.model.reachability import reachable
from lineage_pipeline.graph.query.untraced import TRACE_EVERY_COLUMN
from lineage_pipeline.graph.store.lookup import Store

# A dataset's number and a column. With an empty column it is the table itself, and its rows.
Key = tuple[int, str]

TABLE_KINDS = (DatasetKind.TABLE, DatasetKind.VIEW)
REPORT_KINDS = (DatasetKind.DASHBOARD, DatasetKind.VISUAL, DatasetKind.SEMANTIC_TABLE)
_COLUMN_EDGES = "SELECT id, job, src, src_column, dst, dst_column, role, named, position FROM column_edges"


class WeakUse(NamedTuple):
    """A column edge that needs its source less than surely, or in a way that is more than its value."""

    edge: int
    source: Key
    target: Key | None


class Needs:
    """Every dataset that is no table or view leaves the database, and so counts as used in full.

    `parts` are the partitions, inheriting tables and history tables, which have the columns of a parent.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.datasets = {store.number(dataset.id): dataset for dataset in store.records(Dataset, "datasets")}
        self.tables = {number for number, dataset in self.datasets.items() if dataset.kind in TABLE_KINDS}
        self.parts = {
            number
            for number, dataset in self.datasets.items()
            if any(parent.kinship not in (*STAND_INS, Kinship.FOLDER) for parent in dataset.parents)
        }
        # Each key is made once, as there are several edges for each.
        self._keys = defaultdict[int, dict[str, Key]](dict)
        for number, dataset in self.datasets.items():
            names = "", *(column.name for column in dataset.schema.columns)
            self._keys[number] = {name: (number, name) for name in names}
        self.of = defaultdict[Key, list[Key]](list)
        self.reads = defaultdict[int, list[Edge]](list)
        self.writes = defaultdict[int, list[Edge]](list)
        self.only_named: list[WeakUse] = []
        self.by_position: list[WeakUse] = []
        self.by_star: list[WeakUse] = []
        self.grouping_keys = defaultdict[int, set[Key]](set)
        self._queried: set[Key] = set()
        self._add_table_edges(traced=self._add_column_edges())
        self._add_families()

    def whole(self, table: int) -> list[Key]:
        """The table's own key, and then those of its columns."""
        return [*self._keys[table].values()] if table in self.datasets else [(table, "")]

    def needed_by(self, key: Key) -> list[Key]:
        sources = self.of.get(key, [])
        return [(key[0], ""), *sources] if key[1] else sources

    def used(self) -> set[Key]:
        outside = (key for number in self.datasets.keys() - self.tables for key in self.whole(number))
        starts = {*self._queried, *outside}
        return starts | reachable(starts, self.needed_by)

    def _add_column_edges(self) -> set[tuple[int, int, int | None]]:
        """Gives each job, source and target that has a column edge."""
        traced, keys, needs = set(), self._keys, self.of
        reference, group_by, identity = Role.REFERENCE.value, Role.GROUP_BY.value, Role.IDENTITY.value
        ignored = Position.IGNORED.value
        for edge, job, src, src_column, dst, dst_column, role, named, position in self._store.database.execute(
            _COLUMN_EDGES
        ):
            target = None if dst is None else keys[dst].setdefault(dst_column, (dst, dst_column))
            if src is None:
                continue
            traced.add((job, src, dst))
            source = keys[src].setdefault(src_column, (src, src_column))
            if position != ignored:
                self.by_position.append(WeakUse(edge, source, target))
            if role == reference:
                if named:
                    self.only_named.append(WeakUse(edge, source, target))
                continue
            if not named and (role == identity or target is None):
                self.by_star.append(WeakUse(edge, source, target))
            if target:
                needs[target].append(source)
                if role == group_by:
                    self.grouping_keys[dst].add(source)
            else:
                self._queried.add(source if named else (src, ""))
        return traced

    def _add_table_edges(self, traced: set[tuple[int, int, int | None]]) -> None:
        store = self._store
        for edge in store.records(Edge, "edges", "kind IN ('reads', 'writes')"):
            (self.reads if edge.kind is EdgeKind.READS else self.writes)[store.number(edge.node)].append(edge)
        for table, reads in self.reads.items():
            writers = {write.job for write in self.writes.get(table, ())}
            for read in reads:
                for target in map(store.number, read.feeds):
                    self.of[target, ""] += self._taken(read, table, target, traced)
                # A job that only looks at what it writes, as an incremental model does, is no consumer of that.
                if not read.feeds and read.job not in writers:
                    self._queried.update(self._taken(read, table, None, traced))

    def _taken(self, read: Edge, table: int, target: int | None, traced: set[tuple[int, int, int | None]]) -> list[Key]:
        """A read whose columns are not known, such as an exposure's or a file copy's, takes them all."""
        if (self._store.number(read.job), table, target) in traced:
            return [(table, "")]
        job = self._store.job(read.job)
        is_report = target in self.datasets and self.datasets[target].kind in REPORT_KINDS
        takes_only_rows = job and job.extractor_id in TRACE_EVERY_COLUMN and not is_report
        return [(table, "")] if takes_only_rows else self.whole(table)

    def _add_families(self) -> None:
        """Partitions and their kin stand or fall together. What a foreign table stands for can do without it."""
        for child, dataset in self.datasets.items():
            for parent in dataset.parents:
                is_mutual = parent.kinship not in STAND_INS or child in self.writes
                for ours, theirs in self._shared(child, self._store.number(parent.id), dict(parent.renames)):
                    self.of[ours].append(theirs)
                    if is_mutual:
                        self.of[theirs].append(ours)

    def _shared(self, child: int, parent: int, renames: dict[str, str]) -> Iterator[tuple[Key, Key]]:
        for column in self._keys[child] | self._keys[parent]:
            yield (child, column), (parent, renames.get(column, column))
