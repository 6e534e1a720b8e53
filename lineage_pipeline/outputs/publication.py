"""Puts a set of files into the output folder, each one whole, or leaves the folder as it was."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.workers.aside import aside
from lineage_pipeline.outputs.reuse_index import INDEX, Fingerprint, OutputIndex

MARKER = ".lineage-output"
MANIFEST = "manifest.json"
_LOCK = ".lineage-lock"
_STAGING = ".lineage-staging"
_LONGEST_WAIT_S = 3600


class _Marker(msgspec.Struct):
    """Lists the `files` that we published. No other file is ever removed."""

    format_version: int
    files: list[str]


class _WrittenAside(msgspec.Struct):
    files: dict[str, Fingerprint]
    index_entries: dict[str, bytes]


class Publication:
    """Files are written to `stage(name)`, and move into place only if the block ends without an error.

    A second publication to the same folder waits for the first. With `refresh`, nothing is reused from the last one.
    """

    def __init__(self, output_dir: Path | str, *, refresh: bool = False) -> None:
        self.output_dir = Path(output_dir).absolute()
        self._staging = self.output_dir / _STAGING
        self._staged: set[str] = set()
        self._withdrawn: set[str] = set()
        self._cleanup = ExitStack()
        self._refresh = refresh

    def stage(self, name: str) -> Path:
        """Where to write the file that will be published as `name`."""
        if Path(name).name != name or name.startswith("."):
            raise ValueError(f"not a plain file name: {name!r}")
        self._staged.add(name)
        return self._staging / name

    def withdraw(self, names: Iterable[str]) -> None:
        """Removes what an earlier run published under these names, unless this one stages them too."""
        self._withdrawn.update(names)

    @contextmanager
    def writing_aside(
        self, write: Callable[[], dict[str, Fingerprint]], *, wanted: bool
    ) -> Iterator[Callable[[], dict[str, Fingerprint]]]:
        """Yields what waits for `write`, which stages files in a copy of this process if that is `wanted`."""

        def work() -> _WrittenAside:
            self.index.new_entries, before = {}, self.index.new_entries
            written = _WrittenAside(write(), self.index.new_entries)
            self.index.new_entries = before
            return written

        def finish() -> dict[str, Fingerprint]:
            written = result()
            self._staged.update(written.files)
            self.index.new_entries |= written.index_entries
            return written.files

        with aside(work, _WrittenAside, wanted=wanted) as result:
            yield finish

    def __enter__(self) -> Self:
        for path in (self.output_dir, self.output_dir / _LOCK):
            if path.is_symlink():
                raise LineageError(f"{path} is a symbolic link, and output is never written through one.")
        try:
            with ExitStack() as cleanup:
                self.output_dir.mkdir(parents=True, exist_ok=True)
                cleanup.enter_context(FileLock(self.output_dir / _LOCK, timeout=_LONGEST_WAIT_S))
                self._remove_staging()
                self._staging.mkdir()
                cleanup.callback(self._remove_staging)
                self._mark(self._published())
                self.index = OutputIndex(self.output_dir, refresh=self._refresh)
                self._cleanup = cleanup.pop_all()
        except Timeout as error:
            raise LineageError(f"Another run is still writing to {self.output_dir}.") from error
        except OSError as error:
            raise self._unwritable(error) from error
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with self._cleanup:
            if error is None:
                try:
                    self._publish()
                except OSError as failure:
                    raise self._unwritable(failure) from failure
            elif isinstance(error, OSError):
                written = error.filename2 or error.filename or self._staging
                if str(written).startswith(str(self._staging)):
                    raise self._unwritable(error) from error

    def _publish(self) -> None:
        for name in self._staged:
            if (target := self.output_dir / name).is_dir() and not target.is_symlink():
                raise LineageError(f"{target} is a folder, but an output file has that name. Move it away.")
            with (self._staging / name).open("rb+") as file:
                os.fsync(file.fileno())
        published = self._published()
        stale = (self._withdrawn & published) - self._staged
        if self.index.new_entries:
            self._save_index()
        # Marked first, so that a file moved just before a kill is still known to be ours.
        self._mark(published | self._staged)
        for name in sorted(self._staged - {MANIFEST}):
            (self._staging / name).replace(self.output_dir / name)
        for name in stale:
            (self.output_dir / name).unlink(missing_ok=True)
        self._mark((published | self._staged) - stale)
        if MANIFEST in self._staged:
            (self._staging / MANIFEST).replace(self.output_dir / MANIFEST)

    def _save_index(self) -> None:
        (self._staging / INDEX).write_bytes(self.index.encoded(without=self._withdrawn - self._staged))
        (self._staging / INDEX).replace(self.output_dir / INDEX)

    def _published(self) -> set[str]:
        marker = self.output_dir / MARKER
        if marker.is_symlink() or not marker.is_file():
            return set()
        try:
            return set(msgspec.json.decode(marker.read_bytes(), type=_Marker).files)
        except msgspec.DecodeError:
            return set()

    def _mark(self, names: set[str]) -> None:
        marker = self._staging / MARKER
        marker.write_bytes(msgspec.json.encode(_Marker(format_version=1, files=sorted(names))) + b"\n")
        marker.replace(self.output_dir / MARKER)

    def _remove_staging(self) -> None:
        if self._staging.is_dir() and not self._staging.is_symlink():
            shutil.rmtree(self._staging)
        else:
            self._staging.unlink(missing_ok=True)

    def _unwritable(self, error: OSError) -> LineageError:
        return LineageError(f"Cannot write to the output folder {self.output_dir}: {error.strerror or error}.")
