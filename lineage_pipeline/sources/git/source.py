"""Reads one commit of a remote repository. Nothing is checked out, so none of its filters or hooks can run."""

import posixpath
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.config.git_names import checked_branch
from lineage_pipeline.core.config.sources import GitRemote
from lineage_pipeline.core.model.errors import SettingsError, SourceError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.text.decoding import printable_name
from lineage_pipeline.sources.folder.commits import LINK_MODE, SUBMODULE_MODE
from lineage_pipeline.sources.folder.installed import NOT_SOURCE
from lineage_pipeline.sources.folder.origin import public_url
from lineage_pipeline.sources.git.remote import list_branches, run_git
from lineage_pipeline.sources.links import link_out, link_within
from lineage_pipeline.sources.locations import blob_location
from lineage_pipeline.sources.source import Listed, Listing, OpenSource, OwnFile

_HEAD = "refs/lineage/head"
# The repository names a submodule's remote. Fetching it would take the operator's credentials to that host.
_SUBMODULE = Unread("a submodule, which is not fetched", GapCode.SUBMODULE_NOT_READ)


class GitSource(OpenSource):
    """A remote repository at `commit`, if that is still available. With no commit, the head of `branch` is read."""

    def __init__(self, remote: GitRemote, mirrors: Path, branch: str | None, commit: str | None) -> None:
        super().__init__(remote.name or "", remote)
        self._remote = remote
        self._mirror = mirrors / digest(remote.url)[:16]
        self.branch = remote.branch or (commit and branch) or self._default_branch(branch)
        mirrors.mkdir(parents=True, exist_ok=True)
        with FileLock(self._mirror.with_suffix(".lock")):
            self.commit = self._pin(commit)

    def list(self) -> Listing:
        return dict(self._listing)

    def own_file(self, stem: str, folder: str = "") -> OwnFile | None:
        for path in f"{folder}.lineage/{stem}.yaml", f"{folder}.lineage/{stem}.yml":
            if isinstance(file := self._listing.get(path), Listed):
                if file.size > MEGABYTE:
                    raise SettingsError(f"{self.name}/{path}: a settings file may be 1 MB at most")
                return OwnFile(Path(self.name, path), self._git("cat-file", "blob", file.fingerprint))
        return None

    def locate(self, location: bytes) -> bytes:
        return blob_location(self._mirror, location)

    def cited(self, blob_ids: Mapping[str, str]) -> Source:
        return Source(self.name, public_url(self._remote.url), self.commit)

    @cached_property
    def _listing(self) -> Listing:
        listing: Listing = {}
        links: dict[str, bytes] = {}
        for entry in filter(None, self._git("ls-tree", "-r", "-z", "--long", self.commit).split(b"\0")):
            details, _, name = entry.partition(b"\t")
            (mode, _, blob, size), path = details.split(), printable_name(name)
            folders = path.split("/")[:-1]
            if (depth := next((at for at, folder in enumerate(folders) if folder in NOT_SOURCE), None)) is not None:
                listing["/".join(folders[: depth + 1]) + "/"] = Unread(NOT_SOURCE[folders[depth]])
            elif mode.decode() == SUBMODULE_MODE:
                listing[f"{path}/"] = _SUBMODULE
            elif mode.decode() == LINK_MODE:
                links[path] = blob
            else:
                listing[path] = Listed(path, blob, int(size), blob.decode())
        return listing | {path: self._link(path, blob, listing) for path, blob in links.items()}

    def _link(self, path: str, blob: bytes, listing: Listing) -> Unread:
        written = printable_name(self._git("cat-file", "blob", blob.decode()))
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
        if f"{target}/".startswith(("/", "../")):
            return link_out(path, posixpath.basename(target))
        return link_within(path, target, listing)

    def _default_branch(self, last_followed: str | None) -> str:
        default = list_branches(self._remote).default or last_followed
        try:
            return checked_branch(default or "")
        except ValueError:
            raise SourceError("the remote has no default branch; name one with `branch`") from None

    def _pin(self, commit: str | None) -> str:
        if commit and self._mirror.exists() and self._has(commit):
            return commit
        self._prepare_mirror()
        if commit:
            with suppress(SourceError):  # A force push may have taken it away.
                return self._fetch(commit)
        return self._fetch(f"refs/heads/{self.branch}")

    def _has(self, commit: str) -> bool:
        """By the ref, which is written last: a fetch that was killed may have left the commit without its files."""
        try:
            return self._git("rev-parse", "--verify", _HEAD).decode() == commit
        except SourceError:
            return False

    def _prepare_mirror(self) -> None:
        """We hold the mirror's lock, so any of Git's own were left by a kill."""
        if not (self._mirror / "lineage-ready").exists():
            shutil.rmtree(self._mirror, ignore_errors=True)
            self._git("init", "--quiet", "--bare", "--template=")
            (self._mirror / "lineage-ready").touch()
        for lock in (*self._mirror.glob("*.lock"), *self._mirror.glob("refs/*/*.lock")):
            lock.unlink(missing_ok=True)

    def _fetch(self, wanted: str) -> str:
        arguments = ("--quiet", "--no-tags", "--no-recurse-submodules", "--", self._remote.url, f"+{wanted}:{_HEAD}")
        try:
            self._git("fetch", "--depth=1", *arguments)
        except SourceError as error:
            if "shallow" not in str(error):
                raise
            self._git("fetch", *arguments)  # A plain file server cannot cut the history.
        return self._git("rev-parse", "--verify", f"{_HEAD}^{{commit}}").decode()

    def _git(self, *arguments: str) -> bytes:
        return run_git(self._remote, self._mirror, *arguments)
