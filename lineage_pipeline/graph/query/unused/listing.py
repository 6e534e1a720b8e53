"""Lists what no consumer needs, the surest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from lineage_pipeline.core.model.nodes import Evidence
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.graph.query.answers import Answer, Page, cited, placed
from lineage_pipeline.graph.query.doubts import Unseen
from lineage_pipeline.graph.query.producers import tables_in_scope
from lineage_pipeline.graph.query.references import ReferenceIndex
from lineage_pipeline.graph.query.unused import unseen_readers
from lineage_pipeline.graph.query.unused.history import History
from lineage_pipeline.graph.query.unused.keeping import DoubtCode, Keeping, Kept, Reason
from lineage_pipeline.graph.query.unused.needs import Key, Needs
from lineage_pipeline.graph.query.unused.other_uses import OtherUses
from lineage_pipeline.graph.store.lookup import Place, Store

_MOST_FED = 5


def unused(
    store: Store, names: Sequence[str], prefix: str | None, ignored: Sequence[str], page: Page, *, sure: bool
) -> Answer:
    scope = {*map(store.number, tables_in_scope(store, names, prefix))} if names or prefix else None
    survey = _Survey(store, ignored)
    keys = [key for key in survey.keys if scope is None or key[0] in scope]
    certain = [] if survey.everywhere else [key for key in keys if not survey.keeping.stays(key)]
    keys = sorted(certain if sure else keys, key=survey.rank)
    tables = sum(not column for _, column in keys)
    return {
        "results": [*map(survey.result, page.of(keys))],
        "tables": tables,
        "columns": len(keys) - tables,
        "without_doubts": len(certain),
        "doubts_everywhere": [*map(_stated, survey.everywhere)],
        "partial": store.partial,
    } | page.cut(keys)


class _Survey:
    def __init__(self, store: Store, ignored: Sequence[str]) -> None:
        self._store, self._history, self._references = store, History(store), ReferenceIndex(store)
        needs = self._needs = Needs(store)
        keeping = self.keeping = Keeping(needs, needs.used())
        unseen, other_uses = Unseen(store, ignored), OtherUses(store, needs, keeping.used)
        keeping.add(
            chain(
                unseen_readers.without_consumer(store, needs, self._history),
                unseen_readers.behind_gaps(store, needs, unseen.gaps),
                unseen_readers.under_other_names(store, needs),
                other_uses.claims(),
            )
        )
        other_uses.keep_last_columns(keeping)
        other_uses.note_star_copies(keeping)
        self.everywhere = list(_doubts_everywhere(store, unseen))
        self.keys = [*self._listed()]
        self._feeds = self._targets_of(set(self.keys))

    def _targets_of(self, keys: set[Key]) -> dict[Key, list[Key]]:
        """What is built from each. A table's own rows and its partitions do not count."""
        found = defaultdict(list)
        for target, sources in self._needs.of.items():
            for source in keys.intersection(sources) if target[0] not in self._needs.parts else ():
                if source[0] != target[0] or (source[1] and target[1]):
                    found[source].append(target)
        return found

    def _listed(self) -> Iterator[Key]:
        """An unused table stands for its columns, but for those that are unused more surely than it is."""
        used, doubts = self.keeping.used, self.keeping.doubts
        for table in self._needs.tables:
            rows, *columns = self._needs.whole(table)
            if rows not in used:
                yield rows
            if table in self._needs.parts:
                continue
            of_table = doubts.get(rows, ())
            for key in columns:
                own = doubts.get(key, ())
                is_surer = not own or (DoubtCode.NO_CONSUMER in of_table and DoubtCode.NO_CONSUMER not in own)
                if key not in used and (rows in used or (of_table and is_surer)):
                    yield key

    def rank(self, key: Key) -> tuple[object, ...]:
        doubts = self.keeping.doubts.get(key, ())
        lacks_consumer, node = DoubtCode.NO_CONSUMER in doubts, self._needs.datasets[key[0]].id
        return (
            bool(doubts),
            lacks_consumer,
            bool(key[1]),
            lacks_consumer and key in self._feeds,
            node.name,
            node,
            key[1],
        )

    def result(self, key: Key) -> Answer:
        dataset, place = self._needs.datasets[key[0]], self._place(key)
        own = self.keeping.doubts.get(key, {})
        details = [self._explained(key, own[code]) for code in DoubtCode if code in own]
        fed = sorted({str(self._place(target)) for target in self._feeds.get(key, ())})
        writes = self._needs.writes.get(key[0], ())
        evidence = self._definition(place) or dataset.declared_at or next((write.evidence for write in writes), None)
        return placed(place) | {
            "kind": dataset.kind.value,
            "reason": "feeds only what is unused" if fed else "nothing reads it",
            "feeds": fed[:_MOST_FED],
            "doubts": [code.value for code in DoubtCode if code in own or (code is DoubtCode.GAP and self.everywhere)],
            "doubt_details": details,
            "written_by": [write.job.name for write in writes],
            "owners": [*dataset.annotations.owners],
            "history": self._history.of(dataset),
            "evidence": evidence and cited(evidence),
        }

    def _place(self, key: Key) -> Place:
        return Place(self._store.node(key[0]), key[1])

    def _explained(self, key: Key, kept: Kept) -> Answer:
        return _stated(kept.reason) | {"of": None if kept.origin == key else str(self._place(kept.origin))}

    def _definition(self, place: Place) -> Evidence | None:
        found = (at for at in self._references.to(place) if at.role is ReferenceRole.DEFINITION)
        return next((Evidence(at.source, at.file, at.line, position=at.position) for at in found), None)


def _doubts_everywhere(store: Store, unseen: Unseen) -> Iterator[Reason]:
    """Each is stated once, and makes `gap` a doubt of every result."""
    if not store.has_references:
        yield Reason(DoubtCode.GAP, "this graph keeps no references, so tests and keys are not seen: scan again")
    for doubt in unseen.cut_short[:1]:
        yield Reason(DoubtCode.GAP, f"the scan was cut short: {doubt.reason}", doubt.evidence)
    if gaps := list(filter(unseen_readers.could_read_any_table, unseen.gaps)):
        first, more = gaps[0], f" (and {len(gaps) - 1:,} more)" if len(gaps) > 1 else ""
        text = f"code that could read any table{more}: {first.reason}"
        yield Reason(DoubtCode.GAP, text, Evidence(first.source, first.file, first.line))


def _stated(reason: Reason) -> Answer:
    return {"doubt": reason.code.value, "reason": reason.text, "evidence": reason.evidence and cited(reason.evidence)}
