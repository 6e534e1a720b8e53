"""Finds the gaps that could hide a breach of a `lineage check` rule, so that the rule cannot be proven."""

import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from lineage_pipeline.compiler.identity.spelling import DATA_MARKS, base_words, words_of
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap
from lineage_pipeline.core.model.graph import FileRecord, FileStatus
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Evidence, NodeId
from lineage_pipeline.graph.query.answers import Answer, cited
from lineage_pipeline.graph.query.gap_reach import Reach, is_about_a_file, reach_of
from lineage_pipeline.graph.query.namesakes import may_match
from lineage_pipeline.graph.store.lookup import Store

# Code need not spell the schema that its session starts in.
_DEFAULT_SCHEMAS = {"public", "dbo", "main", "default"}
_WILDCARD = re.compile(r"[*?\[]")
_PART_WITH_A_WILDCARD = re.compile(r"[^./]*[*?\[][^./]*")


class Doubt(NamedTuple):
    """A reason why an answer may be incomplete: a gap, or two names that may be one table."""

    code: str
    reason: str
    fix: str
    evidence: Evidence | None

    @staticmethod
    def of(gap: Gap) -> "Doubt":
        return Doubt(gap.code.value, gap.reason, gap.fix, Evidence(gap.source, gap.file, gap.line))

    @staticmethod
    def of_name(dataset: Dataset, store: Store, glob: str) -> "Doubt":
        evidence = next((edge.evidence for edge in store.edges_to(dataset.id)), dataset.declared_at)
        fix = "Give the placeholder a value under `variables` in .lineage/config.yaml."
        return Doubt("name_incomplete", f"{dataset.id.name} may turn out to match {glob}", fix, evidence)

    def is_in(self, globs: Sequence[str]) -> bool:
        """Whether a glob matches its file, or `source/file`."""
        at = self.evidence
        return at is not None and any(
            fnmatchcase(path, glob) for glob in globs for path in (at.file, f"{at.source}/{at.file}")
        )

    def stated(self, check: str) -> Answer:
        evidence = self.evidence and cited(self.evidence)
        return {"check": check, "code": self.code, "message": self.reason, "fix": self.fix, "evidence": evidence}


class Unseen:
    """Finds the doubts about jobs, runs and datasets.

    `gaps` are those that count. The gaps that make a graph PARTIAL affect every rule, and are in `cut_short`.
    """

    def __init__(self, store: Store, ignored: Sequence[str], accepted: Collection[Gap] = ()) -> None:
        self._store = store
        gaps = [gap for gap in store.records(Gap, "gaps") if gap not in accepted and not Doubt.of(gap).is_in(ignored)]
        self.cut_short = [Doubt.of(gap) for gap in gaps if gap.code in PARTIAL_CODES]
        self.gaps = [gap for gap in gaps if gap.code not in PARTIAL_CODES]

    def jobs(self) -> Iterator[Doubt]:
        """The files that were not read, and may hold a job."""
        files = self._store.records(FileRecord, "files")
        unread = {(file.source, file.path) for file in files if file.status is FileStatus.GAP}
        if not any(file.status is FileStatus.READ for file in files):
            yield Doubt("nothing_read", "no file was read", "Check the folder or the sources that are scanned.", None)
        data_words = self._data_words()
        for gap in self.gaps:
            if (gap.source, gap.file) in unread and (gap.spells is None or data_words.intersection(gap.spells)):
                yield Doubt.of(gap)

    def runs(self, silent_jobs: Collection[NodeId]) -> Iterator[Doubt]:
        """Unread events, unread pipelines, and unread writes of `silent_jobs`, whose pipelines write nothing known."""
        yield from self.jobs()
        files = self._store.records(FileRecord, "files")
        events = {(file.source, file.path) for file in files if file.format == "run_events"}
        programs = {(file.source, file.path) for file in files if file.format == "python"}
        for gap in self.gaps:
            reach, place = reach_of(gap), (gap.source, gap.file)
            may_write = reach in (Reach.ANYTHING, Reach.SPELLED, Reach.UNKNOWN_NAME, Reach.UNKNOWN_OUTPUT)
            may_be_a_dag = place in programs and gap.job is None and reach is Reach.SPELLED
            if may_write and (place in events or gap.job in silent_jobs or may_be_a_dag):
                yield Doubt.of(gap)

    def datasets(self, globs: Sequence[str], matched: Collection[Dataset]) -> Iterator[Doubt]:
        """What may make a further dataset that a glob matches, with no owner. `matched` are those that it does."""
        are_files = {dataset.kind is DatasetKind.FILE for dataset in matched}
        for dataset in self._store.records(
            Dataset,
            "datasets",
        ):
            is_possible = not dataset.annotations.owners and (dataset.kind is DatasetKind.FILE) in are_files
            for glob in globs if is_possible else ():
                if may_match(glob, dataset.id) and self._store.edges_to(dataset.id, EdgeKind.WRITES):
                    yield Doubt.of_name(dataset, self._store, glob)
        # The words that a new dataset's name must have, for each glob that is open to one.
        needed = [
            words_of(_PART_WITH_A_WILDCARD.sub("", glob)) - _DEFAULT_SCHEMAS for glob in globs if _WILDCARD.search(glob)
        ]
        for gap in self.gaps if needed else ():
            reach, spelled = reach_of(gap), set(gap.spells or ())
            if reach is Reach.SPELLED:
                may_create = bool(spelled & DATA_MARKS) and any(words <= spelled for words in needed)
            else:
                may_create = reach in (Reach.ANYTHING, Reach.UNKNOWN_NAME, Reach.UNKNOWN_OUTPUT)
            if may_create and (True in are_files or not is_about_a_file(gap)):
                yield Doubt.of(gap)

    def _data_words(self) -> frozenset[str]:
        return DATA_MARKS.union(*map(base_words, self._store.records(Dataset, "datasets")))
