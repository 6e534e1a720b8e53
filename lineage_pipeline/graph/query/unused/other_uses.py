"""The doubts that come from scanned code which relies on a table or a column without passing its values on."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.reachability import components
from lineage_pipeline.core.model.references import Reference, ReferenceRole
from lineage_pipeline.graph.query.unused.keeping import Claim, DoubtCode, Keeping, Reason
from lineage_pipeline.graph.query.unused.needs import Key, Needs, WeakUse
from lineage_pipeline.graph.query.unused.row_comparisons import RowComparisons
from lineage_pipeline.graph.store.lookup import Store

_ROW_MAKERS = (
    *("unnest(", "explode", "generate_series(", "generate_subscripts(", "_to_table(", "regexp_matches("),
    *("array_elements", "_each(", "_each_text(", "object_keys(", "st_dump", "st_subdivide(", "arrayjoin("),
)
_MAKES_ROWS = "dst_column <> '' AND expression IN (SELECT id FROM expressions WHERE instr(text, '(') AND ({}))".format(
    " OR ".join(f"instr(lower(text), '{name}')" for name in _ROW_MAKERS)
)
_LINES_BY_TARGET = """
    SELECT dst, src, src_column, file, line, max(line, end_line)
    FROM column_edges JOIN evidence ON evidence.id = evidence WHERE job = ?
"""


class OtherUses:
    def __init__(self, store: Store, needs: Needs, used: set[Key]) -> None:
        self._store, self._needs, self._used = store, needs, used
        self._flow_lines = cache(self._lines_of_flows)
        self._comparisons = RowComparisons(store)
        self._written = cache(lambda job: [write.node for write in store.edges_of(job, EdgeKind.WRITES)])

    def claims(self) -> Iterator[Claim]:
        needs = self._needs
        for use in needs.only_named:
            yield from self._weak(use, [use.source], DoubtCode.NAMED, "code names it, though its value goes nowhere")
        for use in needs.by_position:
            keys = [use.source, *filter(None, [use.target])]
            yield from self._weak(use, keys, DoubtCode.POSITION, "a star lines it up by its position")
        for use in needs.by_star:
            if use.target is None:
                yield from self._weak(use, [use.source], DoubtCode.STAR, "a query takes it through a star")
        yield from self._deciding_rows()
        for table in sorted(needs.tables):
            if not self._used.issuperset(needs.whole(table)):
                yield from self._of_writers(table)
                yield from self._of_references(table)

    def keep_last_columns(self, keeping: Keeping) -> None:
        """A table that stays for its rows, as under `COUNT(*)`, cannot lose every column.

        Nor can a query be left with only constants: without its `MAX(a)`, `SELECT 1, MAX(a)` has more rows.
        """
        needs = self._needs
        reason = Reason(DoubtCode.ROWS, "only the table's rows or constants are used, and it needs some other column")
        groups = components(sorted(needs.tables), lambda table: [source for source, _ in needs.of.get((table, ""), ())])
        # Downstream first, since what stays there gives its sources a column.
        for group in reversed(list(groups)):
            while bare := [key for table in group for key in self._spare_columns(table, keeping)]:
                keeping.add([Claim(bare, reason)])

    def _spare_columns(self, table: int, keeping: Keeping) -> list[Key]:
        """Those that would go, if the table stays and would have no content without them."""
        needs = self._needs
        rows, *columns = needs.whole(table)
        staying = [*filter(keeping.stays, columns)]
        has_content = any(map(needs.of.get, staying)) if needs.of.get(rows) else bool(staying)
        return [] if has_content or not keeping.stays(rows) else [key for key in columns if not keeping.stays(key)]

    def note_star_copies(self, keeping: Keeping) -> None:
        """A column that a star copies goes only with its source, unless somebody spells the star out."""
        copies = defaultdict[Key, list[WeakUse]](list)
        for use in self._needs.by_star:
            copies[use.source].append(use)
        pending = [use for source, uses in copies.items() if keeping.stays(source) for use in uses]
        while pending:
            use = pending.pop()
            if use.target and not keeping.stays(use.target) and keeping.stays((use.target[0], "")):
                text = "a star copies it from a column that stays"
                keeping.note(use.target, Reason(DoubtCode.STAR, text, self._evidence(use)))
                pending += copies.get(use.target, ())

    def _weak(self, use: WeakUse, keys: list[Key], code: DoubtCode, text: str) -> Iterator[Claim]:
        if not self._used.issuperset(keys):
            yield Claim(keys, Reason(code, text, self._evidence(use)), use.target and use.target[0])

    def _evidence(self, use: WeakUse) -> Evidence:
        return self._store.column_edges("e.id = ?", use.edge)[0].evidence

    def _deciding_rows(self) -> Iterator[Claim]:
        for edge in self._store.column_edges(_MAKES_ROWS):
            if edge.dst:
                table = self._store.number(edge.dst)
                reason = Reason(DoubtCode.ROWS, "its expression makes several rows of one", edge.evidence)
                yield Claim([(table, edge.dst_column)], reason, table)

    def _of_writers(self, table: int) -> Iterator[Claim]:
        needs = self._needs
        columns = needs.whole(table)[1:]
        for write in needs.writes.get(table, ()):
            if write.by_position:
                yield Claim(
                    columns, Reason(DoubtCode.POSITION, "a job fills it by its position", write.evidence), table
                )
            if comparison := self._comparisons.filling(write.job, write.node):
                yield Claim(columns, _compared(comparison, write), table)
            if grouping := needs.grouping_keys.get(table):
                keys = [key for key in columns if (sources := needs.of.get(key)) and grouping.issuperset(sources)]
                yield Claim(keys, Reason(DoubtCode.ROWS, "the rows are grouped by it", write.evidence), table)

    def _of_references(self, table: int) -> Iterator[Claim]:
        needs, store = self._needs, self._store
        reads = {read.job: read for read in needs.reads.get(table, ())}
        for reference in store.references("dataset = ?", table):
            key = table, reference.column
            if key in self._used or not (reference.role is ReferenceRole.READ or reference.tested):
                continue
            read = reads.get(reference.job)
            if read and reference.column and not reference.editable:
                # A star in a subquery leaves no edge, and yet DISTINCT compares all that it takes.
                for fed in read.feeds:
                    if comparison := self._comparisons.filling(read.job, fed):
                        yield Claim([key], _compared(comparison, read), store.number(fed))
            elif not (read and self._is_part_of_a_flow(reference, key)):
                at = Evidence(reference.source, reference.file, reference.line, position=reference.position)
                reason = Reason(DoubtCode.NAMED, "a test, a key, an index or other code names it", at)
                yield Claim([key] if reference.column else needs.whole(table), reason)

    def _is_part_of_a_flow(self, reference: Reference, key: Key) -> bool:
        """Whether an edge stands for this place. A script's other statements may name the same thing for other ends."""
        spans = self._flow_lines(reference.job).get(key, ())
        written = self._written(reference.job)
        if len(written) == 1 and written != [reference.dataset]:
            return bool(spans) or not reference.column
        return any(file == reference.file and first <= reference.line <= last for file, first, last in spans)

    def _lines_of_flows(self, job: NodeId) -> dict[Key, set[tuple[str, int, int]]]:
        """For all that a job reads, the file and the range of lines that fill each target from it."""
        store = self._store
        rows = store.database.execute(_LINES_BY_TARGET, [store.number(job)]).fetchall()
        for read in store.edges_of(job, EdgeKind.READS):
            at = read.evidence
            rows += ((store.number(fed), store.number(read.node), "", at.file, at.line, at.line) for fed in read.feeds)
        extents: dict[tuple[int | None, str], tuple[int, int]] = {}
        for target, _, _, file, first, last in rows:
            known = extents.get((target, file), (first, last))
            extents[target, file] = min(known[0], first), max(known[1], last)
        spans = defaultdict[Key, set[tuple[str, int, int]]](set)
        for target, source, column, file, _, _ in rows:
            for key in (source, column), (source, ""):
                spans[key].add((file, *extents[target, file]))
        return spans


def _compared(comparison: str, edge: Edge) -> Reason:
    return Reason(DoubtCode.ROWS, f"{comparison} may compare rows by it", edge.evidence)
