"""The doubts that something which was not scanned, or not understood, reads a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lineage_pipeline.compiler.identity.spelling import HOLE_MARK, base_words
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.nodes import Evidence, NodeId
from lineage_pipeline.core.model.reachability import components, reachable
from lineage_pipeline.graph.query.gap_reach import Reach, is_about_a_file, reach_of
from lineage_pipeline.graph.query.namesakes import Lookalikes
from lineage_pipeline.graph.query.unused.history import History
from lineage_pipeline.graph.query.unused.keeping import Claim, DoubtCode, Reason
from lineage_pipeline.graph.query.unused.needs import REPORT_KINDS, Needs
from lineage_pipeline.graph.store.lookup import Store

_READS_UNKNOWN_TABLES = (Reach.ANYTHING, Reach.UNKNOWN_INPUT, Reach.UNKNOWN_NAME)
_NO_CONSUMER = Reason(
    DoubtCode.NO_CONSUMER, "nothing is built from it, and no scanned report, exposure or query log uses its schema"
)


def without_consumer(store: Store, needs: Needs, history: History) -> Iterator[Claim]:
    """A table at the end of a pipeline is there for somebody. Silence counts only where we see what people use."""
    consumers = [(number, "") for number, dataset in needs.datasets.items() if dataset.kind in REPORT_KINDS]
    queried = [(store.number(node), "") for node in history.queried]
    reached = {table for table, _ in (*queried, *reachable([*consumers, *queried], needs.needed_by))}
    watched = {_schema_of(needs.datasets[table].id) for table in reached & needs.tables}

    def fed_by(table: int) -> set[int]:
        return {store.number(fed) for read in needs.reads.get(table, ()) for fed in read.feeds}

    for group in components(sorted(needs.tables), fed_by):
        if all(fed_by(table) <= set(group) for table in group):
            for table in sorted(needs.tables.intersection(group) - needs.parts):
                if _schema_of(needs.datasets[table].id) not in watched:
                    yield Claim(needs.whole(table), _NO_CONSUMER)


def _schema_of(node: NodeId) -> tuple[str, str]:
    return node.namespace, node.name.rpartition(".")[0]


def could_read_any_table(gap: Gap) -> bool:
    if gap.spells is not None:
        return HOLE_MARK in gap.spells
    if gap.code is GapCode.LANGUAGE_UNSUPPORTED:
        return True  # A report with no reader fills no table, but it reads some.
    return reach_of(gap) in _READS_UNKNOWN_TABLES and not is_about_a_file(gap)


def behind_gaps(store: Store, needs: Needs, gaps: Sequence[Gap]) -> Iterator[Claim]:
    """The tables that unread code spells, and those of which a job may take more columns than was seen."""
    by_word = defaultdict[str, list[int]](list)
    for table in sorted(needs.tables):
        by_word[min(base_words(needs.datasets[table]), default="")].append(table)
    claimed: set[tuple[int, DoubtCode]] = set()
    for gap in gaps:
        is_star = gap.code is GapCode.STAR_UNRESOLVED
        code = DoubtCode.STAR if is_star else DoubtCode.GAP
        spells = set(gap.spells or ())
        candidates = (table for word in gap.spells or () for table in by_word.get(word, ()))
        tables = [table for table in candidates if base_words(needs.datasets[table]) <= spells]
        if is_star and gap.dataset:
            tables.append(store.number(gap.dataset))
        elif gap.job and reach_of(gap) is not Reach.NOTHING:
            tables += (store.number(read.node) for read in store.edges_of(gap.job, EdgeKind.READS))
        reason = Reason(code, gap.reason, Evidence(gap.source, gap.file, gap.line))
        for table in tables:
            if (table, code) not in claimed:
                claimed.add((table, code))
                yield Claim(needs.whole(table), reason)


def under_other_names(store: Store, needs: Needs) -> Iterator[Claim]:
    lookalikes = Lookalikes(store)
    for table in sorted(needs.tables & needs.reads.keys()):
        node = needs.datasets[table].id
        text = f"{node.name} is read, and may be the same table"
        reason = Reason(DoubtCode.NAMESAKE, text, needs.reads[table][0].evidence)
        for other in lookalikes.of(node):
            yield Claim(needs.whole(store.number(other)), reason)
