"""A folder as it would be if some texts were saved in it."""

import os
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.sources.folder.walk import examine_again, steers_the_listing
from lineage_pipeline.sources.locations import content_location
from lineage_pipeline.sources.source import Listed, Listing, OwnFile

# The content of files by their paths in the folder. None stands for a file that is deleted.
Unsaved = Mapping[str, bytes | None]


class UnsavedFolder(FolderSource):
    """The ignore files on disk still decide what is left out."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder)
        self.hold({})

    def hold(self, unsaved: Unsaved) -> None:
        self._unsaved = unsaved
        self._by_location = {self._location(path): content for path, content in unsaved.items()}

    def list(self) -> Listing:
        listing = super().list()
        for path, content in self._unsaved.items():
            if content is None:
                listing.pop(path, None)
            elif not _is_left_out(path, listing):
                listing[path] = self._listed(path, content)
        return listing

    def list_edited(self, paths: Collection[str], earlier: Listing) -> Listing | None:
        """The disk is taken to be as it was."""
        edited: Listing = {}
        for path in sorted(path for path in paths if not _is_left_out(path, earlier)):
            if not isinstance(before := earlier.get(path), Listed) or not (now := self._examined_again(before)):
                return None
            edited[path] = now
        return edited

    def locate(self, location: bytes) -> bytes:
        content = self._by_location.get(location)
        return location if content is None else content_location(content)

    def own_file(self, stem: str, folder: str = "") -> OwnFile | None:
        for path in f"{folder}.lineage/{stem}.yaml", f"{folder}.lineage/{stem}.yml":
            if path in self._unsaved:
                content = self._unsaved[path]
                return None if content is None else OwnFile(self._root / path, content)
        return super().own_file(stem, folder)

    def cited(self, blob_ids: Mapping[str, str]) -> Source:
        """No link leads to an unsaved text."""
        return Source(self.name, prefix=self._repository.prefix if self._repository else "")

    def _examined_again(self, before: Listed) -> Listed | None:
        if before.path not in self._unsaved:
            return examine_again(before)
        content = self._unsaved[before.path]
        return None if content is None or steers_the_listing(before.path) else self._listed(before.path, content)

    def _location(self, path: str) -> bytes:
        return os.fsencode(self._root / path)

    def _listed(self, path: str, content: bytes) -> Listed:
        return Listed(path, self._location(path), len(content), digest(content))


def _is_left_out(path: str, listing: Listing) -> bool:
    folders = (f"{folder}/" for folder in PurePosixPath(path).parents)
    return any(isinstance(listing.get(entry), Unread) for entry in (path, *folders))
