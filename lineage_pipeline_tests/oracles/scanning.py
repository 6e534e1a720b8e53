"""What the scanner says of generated views, in the engines' terms."""

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree


class Scanned:
    """Scans statements that are spread over files in a random order."""

    def __init__(self, root, statements, dialect, dice):
        files = {}
        for statement in dice.sample(statements, len(statements)):
            path = f"{dice.choice(['core', 'marts'])}/part_{dice.randrange(len(statements) // 4 + 1)}.sql"
            files[path] = files.get(path, "") + f"{statement};\n\n"
        self._graph = lineage_pipeline.analyze(write_tree(root, files), dialect).graph
        self.gaps = [(gap.code, gap.reason) for gap in self._graph.gaps]

    def columns(self, view):
        datasets = [dataset for dataset in self._graph.datasets if _bare(dataset.id) == view]
        return [column.name for dataset in datasets for column in dataset.schema.columns]

    def reads(self, view):
        return {_bare(edge.node) for edge in self._graph.edges if view in map(_bare, edge.feeds)}

    def edges(self, view, *kinds):
        """Each is (relation, column), then the view's column, which is empty if the edge has none."""
        return {
            ((_bare(edge.src), edge.src_column), edge.dst_column)
            for edge in self._graph.column_edges
            if edge.src and edge.dst and _bare(edge.dst) == view and edge.kind in kinds
        }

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
