"""Rules that a graph must keep, for CI."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from lineage_pipeline.model.edges import EdgeKind
from lineage_pipeline.model.errors import UnknownName
from lineage_pipeline.model.gaps import Gap, GapCode
from lineage_pipeline.model.graph import FileRecord, FileStatus
from lineage_pipeline.model.nodes import WITHOUT_DATA, Dataset, Evidence, Job, NodeId
from lineage_pipeline.query.answers import Answer, cited
from lineage_pipeline.query.blind_spots import HIDE_TABLES
from lineage_pipeline.query.personal.signs import Rules
from lineage_pipeline.query.personal.survey import personal_columns
from lineage_pipeline.query.store import Store


def jobs_without_lineage(store: Store) -> Iterator[Answer]:
    for job in store.records(
        Job, "jobs", "node NOT IN (SELECT job FROM edges UNION SELECT job FROM column_edges WHERE dst IS NOT NULL)"
    ):
        yield _failure(
            "lineage", f"{job.id.name} reads, writes and runs nothing", cited(Evidence(job.source, job.file, job.line))
        )
    # Code that gave no edge at all is no job of the graph, and only its gap tells of it.
    read = {(file.source, file.path) for file in store.records(FileRecord, "files") if file.status is FileStatus.READ}
    for gap in store.records(Gap, "gaps", "job IS NULL"):
        if gap.code in HIDE_TABLES and (gap.source, gap.file) in read:
            message = f"code in {gap.file} gives no lineage: {gap.reason}"
            yield _failure("lineage", message, cited(Evidence(gap.source, gap.file, gap.line)))


def against_runs(store: Store, *, needed: bool) -> Iterator[Answer]:
    """A pipeline is silent if no run was seen to write anything that it or its tasks write."""
    observed = {each.id for each in store.records(Dataset, "datasets", "instr(record, ?)", '"runtime.last_run"')}
    if not observed:
        yield from [_failure("runtime", "no source holds run events", None)] * needed
        return
    for gap in store.records(Gap, "gaps", "code = ?", GapCode.EDGE_MISSED):
        yield _failure("runtime", f"{gap.reason}, which no code says", cited(Evidence(gap.source, gap.file, gap.line)))
    scheduling = "node IN (SELECT job FROM {0} EXCEPT SELECT node FROM {0})".format("edges WHERE kind = 'schedules'")
    for job in store.records(Job, "jobs", scheduling):
        pending, members = [job.id], {job.id}
        while pending:
            fresh = {
                edge.node for edge in store.edges_of(pending.pop(), EdgeKind.SCHEDULES, EdgeKind.EXECUTES)
            } - members
            pending, members = [*pending, *fresh], members | fresh
        written = {edge.node for member in members for edge in store.edges_of(member, EdgeKind.WRITES)}
        if written and not written & observed:
            yield _failure(
                "runtime", f"{job.id.name} emits no run events", cited(Evidence(job.source, job.file, job.line))
            )


def too_many_gaps(store: Store, most: int) -> Iterator[Answer]:
    if (count := store.values("SELECT count(*) FROM gaps")[0]) > most:
        yield _failure("gaps", f"there are {count:,} gaps, and {most:,} are allowed", None)


def datasets_without_owner(store: Store, globs: Sequence[str]) -> Iterator[Answer]:
    for dataset in _matching(store, globs).values():
        if not dataset.annotations.owners:
            yield _failure(
                "owner", f"{dataset.id.name} has no owner", cited(dataset.declared_at) if dataset.declared_at else None
            )


def forbidden_pii(store: Store, globs: Sequence[str], rules: Rules, *, suggestions: bool) -> Iterator[Answer]:
    forbidden = _matching(store, globs)
    for each in personal_columns(store, rules, suggestions=suggestions):
        if not each["masked"] and NodeId(each["namespace"], each["dataset"]) in forbidden:
            yield _failure("pii", f"{each['basis']} {each['category']}: {' -> '.join(each['path'])}", each["evidence"])


def _matching(store: Store, globs: Sequence[str]) -> dict[NodeId, Dataset]:
    """A glob that matches nothing is an error, or a typo would make a check that cannot fail."""
    datasets = [each for each in store.records(Dataset, "datasets") if each.kind not in WITHOUT_DATA]
    matched: set[NodeId] = set()
    for glob in map(str.casefold, globs):
        tails = glob, f"*[./]{glob}"
        found = {
            each.id
            for each in datasets
            for tail in tails
            if fnmatchcase(f"{each.id.namespace}/{each.id.name}".casefold(), tail)
        }
        if not found:
            raise UnknownName(f"No dataset matches {glob}.", [])
        matched |= found
    return {each.id: each for each in datasets if each.id in matched}


def _failure(check: str, message: str, evidence: Answer | None) -> Answer:
    return {"check": check, "message": message, "evidence": evidence}
