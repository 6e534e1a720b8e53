"""The units of all sources, in a fixed order, and the files that include each other."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lineage_pipeline.compiler.resolver.environment import Script
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.plan.facts import Unit
from lineage_pipeline.stages.extract.extracted import ExtractedFile, ExtractedSource
from lineage_pipeline.stages.resolve.linking.migrations import migration_at
from lineage_pipeline.stages.resolve.linking.replaced_routines import standing_units
from lineage_pipeline.stages.resolve.linking.undo_scripts import undo_scripts

_BEFORE_LAST_HOLE = re.compile(r".*\}/?|^\w:|^/")


@dataclass(frozen=True, eq=False)
class Entry:
    """A unit in its place. `rank` orders all entries, and the migrations of one `series` as their tool does."""

    source: str
    file: ExtractedFile
    unit: Unit
    rank: int
    series: tuple[str, str] | None
    is_catalog: bool = False

    @property
    def is_outline(self) -> bool:
        return self.file.is_outline

    @property
    def job(self) -> NodeId:
        return NodeId(self.source, f"{self.file.path}#{self.unit.symbol}" if self.unit.symbol else self.file.path)

    @property
    def script(self) -> Script:
        return Script(self.job, self.source, self.file.path, self.unit.body)


class Index:
    """`roots` are linked. An included script is linked only as part of its includers, in their context."""

    def __init__(self, sources: Sequence[ExtractedSource]) -> None:
        self.sources = sorted(sources, key=lambda source: source.source.name)
        self.entries: list[Entry] = []
        self.undoing: set[tuple[str, str]] = set()
        self.absorbed = {
            NodeId(extracted.source.name, job)
            for extracted in sources
            for file in extracted.files
            for job in file.facts.absorbs
        }
        for source in self.sources:
            self._add(source.source.name, linked_files(source), source.is_catalog)
        self.entries = [entry for entry in self.entries if entry.job not in self.absorbed]
        self._scripts: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in self.entries:
            if entry.unit.kind == "script":
                self._scripts[entry.source, posixpath.basename(entry.file.path).lower()].append(entry)
        self.roots = self._roots()

    def _add(self, source: str, files: Sequence[ExtractedFile], is_catalog: bool) -> None:
        placed = [
            (migration_at(file.path) if file.format in ("sql", "liquibase") and not is_catalog else None, file)
            for file in files
        ]
        placed.sort(key=lambda pair: (*(pair[0] or (posixpath.dirname(pair[1].path), ())), pair[1].path))
        undoing = undo_scripts([file.path for file in files if file.format == "sql" and not is_catalog])
        by_series: dict[str, list[ExtractedFile]] = defaultdict(list)
        for migration, file in placed:
            if migration and file.path not in undoing:
                by_series[migration.series].append(file)
        standing = {
            file.path: units
            for members in by_series.values()
            for file, units in zip(members, standing_units([member.facts.units for member in members]), strict=True)
        }
        for migration, file in placed:
            if file.path in undoing:
                self.undoing.add((source, file.path))
                continue
            series = (source, migration.series) if migration else None
            for unit in standing.get(file.path, file.facts.units):
                self.entries.append(Entry(source, file, unit, len(self.entries), series, is_catalog))

    def included(self, source: str, written: str, from_path: str) -> Entry | None:
        """Beside the includer; else from a folder above it, where it may be run; else the one file that ends so."""
        name = posixpath.basename(written).lower()
        suffix = "" if (source, name) in self._scripts else ".sql"  # SQL*Plus adds it
        candidates = {entry.file.path.lower(): entry for entry in self._scripts.get((source, name + suffix), ())}
        path, folders = written.lower() + suffix, from_path.lower().split("/")[:-1]
        for depth in range(len(folders), -1, -1):
            if found := candidates.get(posixpath.normpath("/".join([*folders[:depth], path]))):
                return found
        if (tail := _BEFORE_LAST_HOLE.sub("", path)) == path:
            return None
        fitting = [
            entry
            for known, entry in candidates.items()
            if f"/{known}".endswith(f"/{tail}") or f"/{tail}".endswith(f"/{known}")
        ]
        return fitting[0] if len(fitting) == 1 else None

    def run_by(self, root: Entry) -> Iterator[Entry]:
        """The root, and all that it includes at any depth."""
        seen, pending = {root}, [root]
        while pending:
            entry = pending.pop()
            yield entry
            found = {self.included(entry.source, path, entry.file.path) for path in entry.unit.includes}
            fresh = [other for other in found if other and other not in seen]
            seen.update(fresh)
            pending += sorted(fresh, key=lambda other: other.rank)

    def _roots(self) -> list[Entry]:
        includers = [entry for entry in self.entries if entry.unit.includes]
        reach = {entry: set(self.run_by(entry)) - {entry} for entry in includers}
        included = set[Entry]().union(*reach.values())
        covered = set[Entry]().union(*(reach[entry] for entry in includers if entry not in included))
        for entry in includers:  # files that only include each other start at the first
            if entry in included and entry not in covered:
                included.discard(entry)
                covered |= reach[entry]
        return [entry for entry in self.entries if entry not in included]


def linked_files(source: ExtractedSource) -> list[ExtractedFile]:
    """An outline stands in for a file only if no earlier reading of that file was kept."""
    read = {file.path for file in source.files} if source.outlines else set()
    return [*source.files, *(file for file in source.outlines if file.path not in read)]
