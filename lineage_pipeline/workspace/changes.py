"""Works out what a publish changes, and answers `lineage history` from the record of earlier ones."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from itertools import islice
from typing import Any, NamedTuple

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.history import DatasetChanges
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.state.history import History
from lineage_pipeline.graph.changes.attribution import Causes, File, changes_by_dataset
from lineage_pipeline.graph.changes.difference import Difference
from lineage_pipeline.graph.changes.downstream import Downstream, affected_owners, broken_outputs
from lineage_pipeline.graph.changes.findings import Finding
from lineage_pipeline.graph.changes.snapshots import narrowed, of_graphs
from lineage_pipeline.graph.query.names import ends_with_name, find, full_name
from lineage_pipeline.graph.store.lookup import Place, Store
from lineage_pipeline.graph.store.read import open_database as open_graph
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.upgrades.published import PublishedGraph


class Changes(NamedTuple):
    """What one publish changed, with its text masked.

    `commits` has each source that changed, and `files` says of each file whether it was added, edited or removed.
    """

    commits: Mapping[str, str | None] = {}
    files: Mapping[File, str] = {}
    tables_added: tuple[str, ...] = ()
    tables_removed: tuple[str, ...] = ()
    columns_added: tuple[str, ...] = ()
    columns_removed: tuple[str, ...] = ()
    breaking: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    history: tuple[DatasetChanges, ...] = ()
    doubt: str | None = None

    @property
    def causes(self) -> str:
        return ", ".join(f"{source} at {commit[:8]}" if commit else source for source, commit in self.commits.items())


def changes_between(
    before: PublishedGraph, after: PublishedGraph, workspace: Workspace, run_id: str, *, is_upgrade: bool
) -> Changes:
    files = _changed_files(before, after)
    commits = _changed_sources(before.graph, after.graph, files)
    difference = Difference(*of_graphs(*narrowed(before.graph, after.graph)))
    by_dataset = changes_by_dataset(difference, Causes((before.graph, after.graph), commits, files))
    breaks = _breaks(difference, is_upgrade=is_upgrade)
    reached = Downstream(difference.head, broken_outputs(breaks, difference.head))
    now = datetime.now(UTC).replace(microsecond=0)
    source_owners = {name: source.owner for name, source in workspace.sources.items() if source.owner}
    return Changes(
        commits,
        files,
        tables_added=tuple(sorted(dataset.name for dataset in difference.added)),
        tables_removed=tuple(sorted(dataset.name for dataset in difference.removed)),
        columns_added=tuple(sorted(map(str, difference.gained))),
        columns_removed=tuple(sorted(map(str, difference.lost))),
        breaking=tuple(map(str, breaks)),
        owners=tuple(affected_owners(breaks, reached, difference.base, difference.head, source_owners)),
        history=tuple(DatasetChanges(dataset, now, run_id, found, is_upgrade) for dataset, found in by_dataset.items()),
        doubt=_doubt(after.graph, is_upgrade=is_upgrade),
    )


def lineage_history(workspace: Workspace, name: str | None, limit: int) -> list[dict[str, Any]]:
    """The changes of a table with its columns, of one column, or of everything. The newest come first."""
    with open_database(workspace) as database:
        rows = list(islice((row for entry in History(database).entries(name) for row in _rows(entry, name)), limit))
    if name and not rows and (graph := workspace.output_dir / "graph.sqlite").exists():
        with closing(open_graph(graph)) as published:
            find(Store(published), name)  # A name that means nothing is an error, and not a table that never changed.
    return rows


def _rows(entry: DatasetChanges, name: str | None) -> Iterator[dict[str, Any]]:
    for change in entry.changes:
        place = Place(entry.dataset, change.column)
        if not name or any(ends_with_name(full_name(meant), name) for meant in (place, Place(entry.dataset))):
            yield {
                "at": entry.at,
                "name": str(place),
                "change": change.kind,
                "detail": change.detail or None,
                "sources": [cause.source for cause in change.causes],
                "commits": [cause.commit for cause in change.causes if cause.commit],
                "files": [file for cause in change.causes for file in cause.files],
                "namespace": entry.dataset.namespace,
                "run_id": entry.run_id,
                "after_upgrade": entry.after_upgrade,
            }


def _breaks(difference: Difference, *, is_upgrade: bool) -> list[Finding]:
    """A mistake may be years old if its file is read for the first time, or by a new release."""
    return [
        finding
        for finding in difference.breaks
        if finding.place or (not is_upgrade and finding.file in difference.base.files)
    ]


def _changed_files(before: PublishedGraph, after: PublishedGraph) -> dict[File, str]:
    old, new = ({own.file: own.sha256 for own in side.provenance.files} for side in (before, after))
    return {
        (source, mask(path)): "added" if (source, path) not in old else "edited" if (source, path) in new else "removed"
        for source, path in sorted({file for file, _ in old.items() ^ new.items()})
    }


def _changed_sources(before: Graph, after: Graph, files: Mapping[File, str]) -> dict[str, str | None]:
    old, new = ({source.name: source.commit for source in graph.sources} for graph in (before, after))
    changed = {source for source, _ in (*files, *(old.items() ^ new.items()))}
    return {source: new.get(source) for source in sorted(changed)}


def _doubt(graph: Graph, *, is_upgrade: bool) -> str | None:
    if is_upgrade:
        return "This is the first publish after an upgrade, which may itself have changed names and edges."
    return "The graph is PARTIAL, so unread code may be affected too." if graph.partial else None
