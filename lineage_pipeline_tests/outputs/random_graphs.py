"""A graph that changes one part at a time, with everything that one row's output can owe to another row."""

import random
from itertools import chain

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import ColumnEdge, Edge, EdgeKind, Role, Waypoint
from lineage_pipeline.core.model.families import THROUGH_LOCATION
from lineage_pipeline.core.model.gaps import Gap, GapCode, gap_order
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Source
from lineage_pipeline.core.model.nodes import (
    Annotations,
    Column,
    Dataset,
    DatasetKind,
    Evidence,
    Job,
    Kinship,
    NodeId,
    Parent,
    Schema,
)
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.graph.store.generation import JobRows
from lineage_pipeline_tests.outputs.graphs import INFERRED, SHA, graph_of, table

_COLUMNS = ("id", "email", "=total", 'é,"\u2028')
_SOURCES = ("shop", "tools")
_KINDS = (*[DatasetKind.TABLE] * 3, DatasetKind.VIEW, DatasetKind.FILE, DatasetKind.TOPIC, DatasetKind.COMPUTE)
_BASES = (LITERAL, LITERAL, LITERAL, INFERRED, Basis(Confidence.INFERRED, THROUGH_LOCATION))


class RandomGraph:
    """Rows may name nodes that are not in the graph, as an imported one's may."""

    def __init__(self, seed, size=12):
        self.dice = random.Random(seed)
        self.tables = [table(f"t{number}") for number in range(size)]
        self.scripts = [NodeId(_SOURCES[number % 2], f"job{number}.sql") for number in range(size)]
        self.sources = {name: Source(name) for name in _SOURCES}
        self.datasets = {node: self._dataset(node) for node in self.tables[2:]}
        self.rows = {node: self._rows(node) for node in self.scripts[2:]}
        self.gaps = set()
        for _ in range(3):
            self._associate()

    def edit(self):
        changes = (self._edit_dataset, self._edit_job, self._edit_gaps, self._edit_source, self._associate)
        self.dice.choices(changes, weights=(8, 5, 1, 1, 1))[0]()

    def graph(self):
        rows = [self.rows[node] for node in sorted(self.rows)]
        jobs = [own.job for own in rows if own.job]
        return graph_of(
            sources=self.sources.values(),
            files=[FileRecord(job.source, job.file, FileStatus.READ, dialect=job.dialect) for job in jobs],
            datasets=[self.datasets[node] for node in sorted(self.datasets)],
            jobs=jobs,
            edges=chain.from_iterable(own.edges for own in rows),
            column_edges=chain.from_iterable(own.column_edges for own in rows),
            gaps=sorted(self.gaps, key=gap_order),
            references=chain.from_iterable(own.references for own in rows),
        )

    def _edit_dataset(self):
        node = self.dice.choice(self.tables)
        new, field = self._dataset(node), self.dice.choice(["kind", "schema", "possible_aliases", "parents"])
        self.datasets[node] = replace(self.datasets.get(node, new), **{field: getattr(new, field)})
        if self.dice.random() < 0.15:
            del self.datasets[node]

    def _edit_job(self):
        node = self.dice.choice(self.scripts)
        self.rows[node] = self._rows(node)
        if self.dice.random() < 0.2:
            del self.rows[node]

    def _edit_gaps(self):
        job, dataset = self.dice.choice([None, *self.scripts[:2]]), self.dice.choice([None, self.tables[0]])
        self.gaps ^= {
            Gap(self.dice.choice([GapCode.DYNAMIC_SQL, GapCode.TIME_LIMIT]), "shop", "a", 1, "", job, dataset)
        }

    def _edit_source(self):
        name = self.dice.choice(_SOURCES)
        self.sources[name] = Source(name, "git@github.com:acme/shop.git", self.dice.randbytes(20).hex())

    def _associate(self):
        node, other = self.dice.sample(self.tables[:3], 2)
        self.rows[node] = JobRows(edges=(Edge(node, EdgeKind.ASSOCIATION, other, INFERRED, self._cited(node)),))

    def _dataset(self, node):
        dice = self.dice
        columns = [
            Column(name, annotations=Annotations(tags=self._some(["pii"], 0.2))) for name in self._some(_COLUMNS)
        ]
        kinship = dice.choice([Kinship.PARTITION, Kinship.FOREIGN, Kinship.EXTERNAL])
        parent = Parent(dice.choice(self.tables), kinship, self._some([("id", "email")]))
        return Dataset(
            node,
            dice.choice(_KINDS),
            Schema(tuple(columns), dice.random() < 0.7),
            declared_at=dice.choice([None, self._cited(self.scripts[0])]),
            possible_aliases=self._some(self.tables[:3], 0.3),
            parents=self._some([parent], 0.3),
        )

    def _rows(self, node):
        dice = self.dice
        inputs, outputs = dice.sample(self.tables, dice.randint(0, 3)), dice.sample(self.tables, dice.randint(0, 2))
        edges = [Edge(node, EdgeKind.WRITES, output, dice.choice(_BASES), self._cited(node)) for output in outputs]
        for source in inputs:
            feeds = self._some([*outputs, *self._some(self.tables[:1], 0.2)], 0.8)
            edges.append(Edge(node, EdgeKind.READS, source, dice.choice(_BASES), self._cited(node), feeds))
        for other in self._some(dice.sample(self.scripts, 1)):
            kind = dice.choice([EdgeKind.EXECUTES, EdgeKind.DEPENDS_ON])
            edges.append(Edge(node, kind, other, LITERAL, self._cited(node)))
        column_edges = [self._column_edge(node, inputs, outputs) for _ in range(dice.randint(0, 5))]
        references = {self._reference(node) for _ in range(dice.randint(1, 3))}
        job = Job(node, dice.choice(["script", "task"]), node.namespace, node.name, 1, "sql", SHA, "postgres")
        return JobRows(dice.choice([job] * 9 + [None]), tuple(edges), tuple(column_edges), tuple(sorted(references)))

    def _column_edge(self, node, inputs, outputs):
        dice, (source_column, target_column) = self.dice, self.dice.choices(_COLUMNS, k=2)
        ends = (
            dice.choice([*inputs, *inputs, None]),
            source_column,
            dice.choice([*outputs, *outputs, None, self.tables[1]]),
            target_column,
        )
        role = dice.choice([Role.IDENTITY, Role.AGGREGATION, Role.FILTER, Role.REFERENCE])
        edge = ColumnEdge(node, *ends, role, f"f({source_column})", True, dice.choice(_BASES), self._cited(node))
        passed = self._some(dice.sample(self.scripts, 2), 0.2)
        return replace(edge, waypoints=tuple(Waypoint(job, "x", "x + 1", self._cited(job)) for job in passed))

    def _reference(self, node):
        dice, line = self.dice, self.dice.randint(1, 3)
        name = dice.choice(self.tables), dice.choice(["", *_COLUMNS])
        use = dice.choice(list(ReferenceRole)), dice.random() < 0.8, dice.choice(list(Confidence))
        return Reference(node, node.namespace, dice.choice([node.name, "macros.sql"]), line, 5, line, 9, *name, *use)

    def _cited(self, node):
        line, position = self.dice.randint(1, 3), self.dice.randint(1, 9)
        return Evidence(node.namespace, node.name, line, f"line {line} </script>", position, line, position + 4)

    def _some(self, values, share=0.6):
        return tuple(value for value in values if self.dice.random() < share)
