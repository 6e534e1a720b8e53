"""Scans a folder with texts that are not saved, starting from the graph of the saved files."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import ScratchCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.sources.unsaved import Unsaved, UnsavedFolder
from lineage_pipeline.stages.driver.folder import CachedFolder, FolderReader
from lineage_pipeline.stages.driver.project import Facts, Project, Scan


class _UnsavedReader(FolderReader):
    source: UnsavedFolder

    def __init__(self, folder: Folder) -> None:
        self.unsaved: Unsaved = {}
        super().__init__(folder)

    def hold(self, unsaved: Unsaved) -> set[str]:
        """Returns the paths whose content differs from that of the last call."""
        earlier, self.unsaved = self.unsaved, unsaved
        self.source.hold(unsaved)
        return {path for path, _ in earlier.items() ^ unsaved.items()}

    def _open(self) -> UnsavedFolder:
        source = UnsavedFolder(self.folder)
        source.hold(self.unsaved)
        return source


class Draft:
    """It stores nothing. Each scan starts from the one before, so it costs only what differs between the two."""

    def __init__(self, saved: CachedFolder) -> None:
        self._reader = _UnsavedReader(saved.reader.folder)
        self._reader.start_from(saved.reader)
        resources = replace(saved.resources, queue=MemoryQueue(), cache=ScratchCache(saved.resources.cache))
        self._project = Project(self._reader, resources)
        self._project.start_from(saved)

    def scan(self, unsaved: Unsaved) -> Scan:
        self._project.resources = replace(self._project.resources.for_another_scan(), queue=MemoryQueue())
        return self._project.refresh(self._reader.hold(unsaved))


class Drafts:
    """As `Draft`, for several folders as one estate. Its first scan starts from no graph."""

    def __init__(self, folders: Iterable[Folder], resources: StageResources) -> None:
        self._readers = {reader.source.name: reader for reader in map(_UnsavedReader, folders)}
        self._changed: dict[str, set[str]] = {}
        self._project = Project(self._read, replace(resources, cache=ScratchCache(resources.cache)))

    def scan(self, unsaved: Mapping[str, Unsaved]) -> Scan:
        self._changed = {source: reader.hold(unsaved[source]) for source, reader in self._readers.items()}
        self._project.resources = replace(self._project.resources.for_another_scan(), queue=MemoryQueue())
        return self._project.refresh()

    def _read(self, paths: Collection[str] | None, resources: StageResources) -> Facts:
        found = [reader(self._changed[source], resources) for source, reader in self._readers.items()]
        return Facts([source for facts in found for source in facts.sources])
