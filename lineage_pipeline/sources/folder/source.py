"""Lists and opens the files of a local folder, and finds the commit that evidence should link to."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.sources.folder.gitignore import Ignores
from lineage_pipeline.sources.folder.origin import commit_holding, folder_name, remote_url
from lineage_pipeline.sources.folder.repository import enclosing_repository
from lineage_pipeline.sources.folder.walk import examine_again, walk
from lineage_pipeline.sources.source import Listed, Listing, OpenSource, OwnFile


class FolderSource(OpenSource):
    """A local folder. Unless it is `registered` in a workspace, other folders of that name may share its store."""

    def __init__(self, folder: Folder, *, registered: bool = False) -> None:
        try:
            os.scandir(folder.path).close()  # A root that cannot be listed is an error, not an empty source.
        except OSError as error:
            raise SettingsError(f"{folder.path}: cannot scan this folder: {error.strerror}") from None
        self._folder, self._root = folder, folder.path.resolve()
        self._repository = enclosing_repository(self._root)
        super().__init__(folder.name or folder_name(self._root, self._repository), folder)
        if not registered:
            self.queue_name = digest(self.name, os.fsencode(self._root))

    def list(self) -> Listing:
        ignores = self._repository.ignores if self._repository else Ignores()
        return dict(walk(self._root, ignores, self._repository))

    def list_edited(self, paths: Collection[str], earlier: Listing) -> Listing | None:
        """The listing of just these files. None unless the rest of the `earlier` one is sure to stand."""
        if self._folder.path.resolve() != self._root:
            return None  # The root is a link, and leads elsewhere now.
        if self._repository is None and any(path.endswith(".gitignore") for path in earlier):
            return None  # Outside Git, an ignored file is judged by the sizes of its namesakes.
        edited: Listing = {}
        for path in sorted(paths):
            if not isinstance(before := earlier.get(path), Listed) or not (now := examine_again(before)):
                return None
            edited[path] = now
        return edited

    def own_file(self, stem: str, folder: str = "") -> OwnFile | None:
        candidates = (self._root / folder / ".lineage" / f"{stem}{suffix}" for suffix in (".yaml", ".yml"))
        file = next(filter(os.path.lexists, candidates), None)
        if file and not Path(os.path.realpath(file)).is_relative_to(self._root):
            raise SettingsError(f"{file}: a link out of the scanned folder; to use its target, name it with --{stem}")
        return OwnFile(file) if file else None

    def cited(self, blob_ids: Mapping[str, str]) -> Source:
        if self._folder.link:
            prefix = self._repository.prefix if self._repository else ""
            return Source(self.name, self._folder.link, self._folder.link_ref, prefix)
        if (repository := self._repository) is None:
            return Source(self.name)
        return Source(self.name, remote_url(repository), commit_holding(repository, blob_ids), repository.prefix)
