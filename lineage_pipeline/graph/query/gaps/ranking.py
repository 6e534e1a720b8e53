"""Groups a graph's gaps by cause, and ranks the causes by how much lineage each holds back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from lineage_pipeline.compiler.identity.spelling import DATA_MARKS, base_words
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap
from lineage_pipeline.core.model.nodes import Dataset
from lineage_pipeline.core.model.reachability import reachable
from lineage_pipeline.graph.query.answers import Answer, Page, stated
from lineage_pipeline.graph.query.gaps.causes import Cause, Causes
from lineage_pipeline.graph.query.gaps.settings import settings_for
from lineage_pipeline.graph.store.lookup import Store

_MOST_EXAMPLES = 3


def gaps_by_cause(store: Store, accepted: Collection[Gap], page: Page) -> Answer:
    gaps = store.records(Gap, "gaps")
    causes, stakes = Causes(store, gaps), _Stakes(store)
    groups = defaultdict[Cause, list[Gap]](list)
    for gap in gaps:
        if gap not in accepted:
            groups[causes.of(gap)].append(gap)
    restored = {cause: stakes.of(group) for cause, group in groups.items()}

    def rank(cause: Cause) -> tuple[object, ...]:
        is_minor = not (cause.is_fixable and restored[cause])
        return cause.code not in PARTIAL_CODES, is_minor, -restored[cause], -len(groups[cause]), cause[:3]

    ranked = sorted(groups, key=rank)
    count = sum(map(len, groups.values()))
    return {
        "results": [_result(cause, groups[cause], restored[cause]) for cause in page.of(ranked)],
        "causes": len(ranked),
        "count": count,
        "accepted": len(gaps) - count,
        "partial": store.partial,
    } | page.cut(ranked)


class _Stakes:
    """Estimates what a fix would restore: the datasets whose lineage has a hole, and all that is built from them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._fed = defaultdict[int, list[int]](list)
        for source, target in store.database.execute("SELECT DISTINCT src, dst FROM feeds"):
            self._fed[source].append(target)
        self._by_words = cache(self._datasets_by_words)
        self._with_downstream = cache(lambda starts: len(starts | reachable(starts, self._fed.__getitem__)))

    def of(self, gaps: Sequence[Gap]) -> int:
        """Gaps in data code that touch no known dataset count as one for each file."""
        touched = {gap: self._touched(gap) for gap in gaps}
        unknown = {
            (gap.source, gap.file)
            for gap in gaps
            if not touched[gap] and (gap.spells is None or DATA_MARKS.intersection(gap.spells))
        }
        count: int = self._with_downstream(frozenset().union(*touched.values()))
        return count + len(unknown)

    def _touched(self, gap: Gap) -> set[int]:
        store = self._store
        if gap.reason.endswith("stands for a value that is not known") and "()}" not in gap.reason:
            return set()  # Most likely a constant, which has no lineage.
        if gap.dataset:
            reads = store.edges_of(gap.job, EdgeKind.READS) if gap.job else ()
            fed = [node for read in reads if read.node == gap.dataset for node in read.feeds]
            return {*map(store.number, fed or [gap.dataset])}
        if gap.job:
            return {store.number(write.node) for write in store.edges_of(gap.job, EdgeKind.WRITES)}
        # Prose and code of other kinds spell common names by chance, so these count only beside words such as SELECT.
        words = gap.spells if gap.spells and DATA_MARKS.intersection(gap.spells) else ()
        return {number for word in words for number in self._by_words().get(word, ())}

    def _datasets_by_words(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for dataset in self._store.records(Dataset, "datasets", "kind IN ('table', 'view')"):
            found[max(sorted(base_words(dataset)), key=len, default="")].append(self._store.number(dataset.id))
        return found


def _result(cause: Cause, gaps: Sequence[Gap], restored: int) -> Answer:
    # The gaps at the root come first, and no file comes twice.
    by_file: dict[tuple[str, str], Gap] = {}
    for gap in sorted(gaps, key=lambda gap: gap.code is not cause.code):
        by_file.setdefault((gap.source, gap.file), gap)
    return {
        "cause": cause.text,
        "count": len(gaps),
        "restores": restored,
        "fixable": cause.is_fixable,
        "fix": cause.fix,
        "settings": settings_for(cause, gaps),
        "codes": dict(Counter(gap.code.value for gap in gaps).most_common()),
        "files": len(by_file),
        "examples": [*map(stated, list(by_file.values())[:_MOST_EXAMPLES])],
    }
