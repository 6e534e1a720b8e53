"""Shows references and evidence by the text that stands at their places."""

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree


class Scanned:
    def __init__(self, folder, files, dialect="postgres"):
        self.files = files
        self.lineage = analyze(write_tree(folder, files), dialect)
        self.graph = self.lineage.graph

    def text_at(self, place):
        """The whole line, where no more is known."""
        lines = self.files[place.file].replace("\r\n", "\n").split("\n")
        if not place.position:
            return lines[place.line - 1].strip()
        lines = lines[place.line - 1 : place.end_line]
        lines[-1] = lines[-1][: place.end_position - 1]
        return " ".join("\n".join(lines)[place.position - 1 :].split())

    def cited(self, place):
        return f"{place.file.rpartition('/')[2]}:{place.line} {self.text_at(place)}"

    def references(self, table, column=""):
        """All that name it, as `a.sql:2 amount (read)`. One that cannot be edited is `(generated read)`."""
        found = {
            (
                at.file,
                at.line,
                at.position,
                at.role,
            ): f"{self.cited(at)} ({'' if at.editable else 'generated '}{at.role})"
            for at in self.graph.references
            if (short_name(at.dataset), at.column.lower()) == (table, column)
        }
        return [found[place] for place in sorted(found)]

    def edges(self):
        return {f"{edge.kind} {short_name(edge.node)}: {self.cited(edge.evidence)}" for edge in self.graph.edges}

    def column_edges(self):
        return {f"{ends(edge)}: {self.cited(edge.evidence)}" for edge in self.graph.column_edges}


def short_name(node):
    return node.name.rpartition(".")[2].lower()


def ends(edge):
    source = f"{short_name(edge.src)}.{edge.src_column}" if edge.src else "constant"
    target = ".".join(filter(None, (edge.dst and short_name(edge.dst), edge.dst_column)))
    return f"{source} -> {target}"
