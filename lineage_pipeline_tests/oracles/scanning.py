"""What the scanner says of generated views, in the engines' terms."""

from collections import defaultdict

import lineage_pipeline
from lineage_pipeline_tests.oracles.generator.names import create_tables
from lineage_pipeline_tests.trees import write_tree


class Scanned:
    """Scans the tables and the views, given by name. Each view has a file of its own, in a random order."""

    def __init__(self, root, views, dialect, dice):
        names = {f"part_{number}.sql": name for number, name in enumerate(dice.sample(list(views), len(views)))}
        files = {path: views[name] for path, name in names.items()} | {"tables.sql": ";\n".join(create_tables())}
        graph = lineage_pipeline.analyze(write_tree(root, files), dialect).graph
        self.gaps = [(gap.code, gap.reason, files[gap.file]) for gap in graph.gaps]
        self.columns = {
            _bare(dataset.id): [column.name for column in dataset.schema.columns] for dataset in graph.datasets
        }
        self.reads, self._edges = defaultdict(set), defaultdict(list)
        for edge in graph.edges:
            if edge.kind == "reads":
                self.reads[names[edge.job.name]].add(_bare(edge.node))
        for edge in graph.column_edges:
            if edge.src:
                self._edges[names[edge.job.name]].append(edge)

    def edges(self, view, *kinds):
        """Each is (relation, column), then the view's column, which is empty if the edge has none."""
        return {((_bare(e.src), e.src_column), e.dst_column) for e in self._edges[view] if e.kind in kinds}

    def sources(self, view, *kinds):
        return {source for source, _ in self.edges(view, *kinds)}


def assert_no_faults(faults):
    """`faults` maps SQL to what is wrong with it, if anything. The shortest are shown."""
    wrong = sorted((sql for sql, fault in faults.items() if fault), key=len)
    shown = "\n\n".join(f"{sql}\n-- {faults[sql]}" for sql in wrong[:3])
    assert not wrong, f"{len(wrong)} of {len(faults)} differ:\n\n{shown}"


def difference(expected, found):
    return expected != found and f"missing {sorted(expected - found)}, extra {sorted(found - expected)}"


def _bare(node):
    return node.name.rpartition(".")[2]
