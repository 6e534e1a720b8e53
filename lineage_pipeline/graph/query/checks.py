"""The rules of `lineage check`, for CI. A rule passes only if nothing breaks it and no gap could hide a breach."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain

from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import UnknownName
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus
from lineage_pipeline.core.model.nodes import WITHOUT_DATA, Dataset, Evidence, Job, NodeId
from lineage_pipeline.graph.query.answers import Answer, cited, shown_path
from lineage_pipeline.graph.query.doubts import Doubt, Unseen
from lineage_pipeline.graph.query.personal.hidden_paths import Question, hidden_paths
from lineage_pipeline.graph.query.personal.signs import Rules
from lineage_pipeline.graph.query.personal.survey import declared_columns, personal_columns
from lineage_pipeline.graph.store.lookup import Place, Store

_MOST_DOUBTS_LISTED = 200
_WAS_RUN = """instr(record, '"runtime.last_run"')"""
# Behind one of these may be code that uses any table at all.
_HIDE_TABLES = PARTIAL_CODES | {
    GapCode.LANGUAGE_UNSUPPORTED,
    GapCode.FILE_UNREADABLE,
    GapCode.FILE_IGNORED,
    GapCode.SUBMODULE_NOT_READ,
    GapCode.LINK_NOT_FOLLOWED,
    GapCode.TEMPLATE_UNREADABLE,
    GapCode.TEMPLATE_HOLE,
    GapCode.STATEMENT_UNREADABLE,
    GapCode.STATEMENT_UNSUPPORTED,
    GapCode.DYNAMIC_SQL,
    GapCode.OPERATION_UNSUPPORTED,
    GapCode.SCHEMA_FILE_UNREADABLE,
    GapCode.INCLUDE_NOT_FOUND,
    GapCode.SYNTAX_ERROR,
    GapCode.DEFINITION_HIDDEN,
    GapCode.NAME_UNKNOWN,
    GapCode.EVALUATION_LIMIT,
    GapCode.ROUTINE_NOT_FOUND,
    GapCode.JOB_NOT_FOUND,
    GapCode.LOW_PRECISION,
    GapCode.MODEL_FAILED,
    GapCode.DEPENDENCY_NOT_READ,
}


class Check:
    """Applies the rules, one in each method.

    Gaps in files that match an `ignored` glob leave no rule unproven. Those that are `accepted` count for nothing.
    """

    def __init__(self, store: Store, ignored: Sequence[str], accepted: Collection[Gap]) -> None:
        self._store, self._ignored, self._accepted = store, ignored, accepted
        self._unseen = Unseen(store, ignored, accepted)
        self._failures: list[Answer] = []
        self._unproven: dict[str, int] = {}
        self._notices: list[str] = []

    def answer(self) -> Answer:
        """`unproven` counts the doubts of each rule that is not seen to be broken, and does not pass either."""
        failures = self._failures
        return {
            "passed": not failures,
            "failures": failures,
            "unproven": self._unproven,
            "notices": self._notices,
            "partial": self._store.partial,
        }

    def lineage(self) -> None:
        self._apply("lineage", jobs_without_lineage(self._store, self._accepted), self._unseen.jobs())

    def runtime(self, *, needed: bool) -> None:
        """A pipeline is silent if no run was seen to write anything that it or its tasks write."""
        store = self._store
        observed = {dataset.id for dataset in store.records(Dataset, "datasets", _WAS_RUN)}
        if not observed:
            if needed:
                self._apply("runtime", [_failure("runtime", "no source holds run events", None)], ())
            return
        missed = [
            gap for gap in store.records(Gap, "gaps", "code = ?", GapCode.EDGE_MISSED) if gap not in self._accepted
        ]
        failures = [_failure("runtime", f"{gap.reason}, which no code says", _cited(gap)) for gap in missed]
        without_writes: set[NodeId] = set()
        for pipeline, members in _pipelines(store):
            written = {edge.node for member in members for edge in store.edges_of(member, EdgeKind.WRITES)}
            if not written:
                without_writes |= members
            elif not written & observed:
                failures.append(_failure("runtime", f"{pipeline.id.name} emits no run events", _cited(pipeline)))
        self._apply("runtime", failures, self._unseen.runs(without_writes))

    def gaps(self, most: int) -> None:
        count = self._store.values("SELECT count(*) FROM gaps")[0]
        message = f"there are {count:,} gaps, and {most:,} are allowed"
        self._apply("gaps", [_failure("gaps", message, None)] if count > most else [], ())

    def new_gaps(self, most: int) -> None:
        new = [gap for gap in self._store.records(Gap, "gaps") if gap not in self._accepted]
        failures = (_failure("gaps", f"not in the baseline: {gap.reason}", _cited(gap)) for gap in new)
        self._apply("gaps", failures if len(new) > most else [], ())

    def owners(self, globs: Sequence[str]) -> None:
        matched = self._matching(globs).values()
        failures = (
            _failure(
                "owner", f"{dataset.id.name} has no owner", cited(dataset.declared_at) if dataset.declared_at else None
            )
            for dataset in matched
            if not dataset.annotations.owners
        )
        self._apply("owner", failures, self._unseen.datasets(globs, matched))

    def pii(self, globs: Sequence[str], rules: Rules, *, suggestions: bool) -> None:
        store, forbidden = self._store, self._matching(globs)
        found = [
            (Place(NodeId(row["namespace"], row["dataset"]), row["column"], row.get("field", "")), row)
            for row in personal_columns(store, rules, suggestions=suggestions)
            if not row["masked"]
        ]
        failures = (
            _failure("pii", f"{row['basis']} {row['category']}: {' -> '.join(shown_path(row))}", row["evidence"])
            for place, row in found
            if place.node in forbidden
        )
        declared, safe = declared_columns(store, rules)
        if not declared and not suggestions:
            self._notices.append("No column is declared personal. Declare some, or pass --with-suggestions.")
        question = Question([place for place, _ in found], safe, forbidden, globs, rules, suggestions)
        self._apply("pii", failures, hidden_paths(store, self._unseen.gaps, question))

    def _apply(self, rule: str, failures: Iterable[Answer], doubts: Iterable[Doubt]) -> None:
        """Doubts add nothing to a rule that is broken, so they are worked out only for one that is not."""
        if broken := list(failures):
            self._failures += broken
            return
        distinct = dict.fromkeys(chain(self._unseen.cut_short, doubts))
        if counted := [doubt for doubt in distinct if not doubt.is_in(self._ignored)]:
            self._unproven[rule] = len(counted)
            self._failures += (doubt.stated(rule) for doubt in counted[:_MOST_DOUBTS_LISTED])

    def _matching(self, globs: Sequence[str]) -> dict[NodeId, Dataset]:
        """A glob that matches nothing is an error, or a typo would make a check that cannot fail."""
        datasets = [dataset for dataset in self._store.records(Dataset, "datasets") if dataset.kind not in WITHOUT_DATA]
        matched: set[NodeId] = set()
        for glob in map(str.casefold, globs):
            found = {
                dataset.id
                for dataset in datasets
                for tail in (glob, f"*[./]{glob}")
                if fnmatchcase(f"{dataset.id.namespace}/{dataset.id.name}".casefold(), tail)
            }
            if not found and not self._unseen.cut_short:  # What was not read may hold it.
                raise UnknownName(f"No dataset matches {glob}.", [])
            matched |= found
        return {dataset.id: dataset for dataset in datasets if dataset.id in matched}


def jobs_without_lineage(store: Store, accepted: Collection[Gap]) -> Iterator[Answer]:
    explained = {gap.job for gap in accepted}
    for job in store.records(
        Job, "jobs", "node NOT IN (SELECT job FROM edges UNION SELECT job FROM column_edges WHERE dst IS NOT NULL)"
    ):
        if job.id not in explained:
            yield _failure("lineage", f"{job.id.name} reads, writes and runs nothing", _cited(job))
    # Code that gave no edge at all is no job of the graph, and only its gap tells of it.
    read = {(file.source, file.path) for file in store.records(FileRecord, "files") if file.status is FileStatus.READ}
    for gap in store.records(Gap, "gaps", "job IS NULL"):
        if gap.code in _HIDE_TABLES and (gap.source, gap.file) in read and gap not in accepted:
            message = f"code in {gap.file} gives no lineage: {gap.reason}"
            yield _failure("lineage", message, _cited(gap))


def _pipelines(store: Store) -> Iterator[tuple[Job, set[NodeId]]]:
    """The jobs that schedule others and are not scheduled, each with itself and all that it runs."""
    scheduling = "node IN (SELECT job FROM {0} EXCEPT SELECT node FROM {0})".format("edges WHERE kind = 'schedules'")
    for job in store.records(Job, "jobs", scheduling):
        pending, members = [job.id], {job.id}
        while pending:
            run = {edge.node for edge in store.edges_of(pending.pop(), EdgeKind.SCHEDULES, EdgeKind.EXECUTES)}
            pending += run - members
            members |= run
        yield job, members


def _cited(place: Gap | Job) -> Answer:
    return cited(Evidence(place.source, place.file, place.line))


def _failure(check: str, message: str, evidence: Answer | None) -> Answer:
    return {"check": check, "message": message, "evidence": evidence}
