"""The interface that every kind of source implements for the stages."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from msgspec import Struct

from lineage_pipeline.core.config.connections import Connection, connection_from_environment
from lineage_pipeline.core.config.environment import MEGABYTE
from lineage_pipeline.core.config.sources import SourceSettings
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.unread import Unread

HIDDEN = Unread("the scanning account may not see its definition", GapCode.DEFINITION_HIDDEN)
# The path in a listing that stands for every object.
WHOLE_SOURCE = "./"


class Listed(Struct, frozen=True, array_like=True):
    """One object in a listing. `path` is printable and relative to the root; `location` is the source's own name."""

    path: str
    location: bytes
    size: int
    fingerprint: str


Listing = dict[str, Listed | Unread]


class OwnFile(NamedTuple):
    """A settings file in the scanned source's `.lineage` folder. With no `data`, it is read from `path`."""

    path: Path
    data: bytes | None = None


class OpenSource(ABC):
    """A source that is ready to be listed. Its methods raise `SourceError` rather than return a partial result."""

    def __init__(self, name: str, settings: SourceSettings) -> None:
        self.name = name
        self.settings = settings
        self.queue_name = name
        self.sweep_id = ""

    @abstractmethod
    def list(self) -> Listing:
        """A path that ends in `/` stands for all below it."""

    def connection(self) -> Connection:
        """The database that it is, or on which its code runs."""
        return connection_from_environment(self.settings.url_env) if self.settings.url_env else Connection()

    def own_file(self, stem: str, folder: str = "") -> OwnFile | None:
        """`folder` is empty for the root, and else ends in a slash."""
        return None

    def names_of(self, path: str) -> tuple[str, ...]:
        """What a scope may call an object."""
        return (path,)

    def container_of(self, path: str) -> str:
        return path.rpartition("/")[0]

    def locate(self, location: bytes) -> bytes:
        """Where a worker on this machine opens an object."""
        return location

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Of the objects that have left the listing, by path and last `reference`, those that may still exist.

        Most systems list only what the account was granted, so a narrowed grant looks like a drop.
        """
        return ()

    def reference(self, location: bytes) -> bytes:
        """What `withheld` needs to ask about an object, if its path is not enough."""
        return b""

    def cited(self, blob_ids: Mapping[str, str]) -> Source:
        """Where the files with these Git blob ids can be seen."""
        return Source(self.name)


class CatalogSource(OpenSource):
    """A live system, whose objects are fetched once. If it `outranks_code`, its schemas win over DDL in files."""

    outranks_code: ClassVar[bool] = True
    # What the account must be granted.
    needs: ClassVar[str]
    # Whether what it lists depends on that.
    has_grants: ClassVar[bool] = True

    def format_of(self, path: str) -> str:
        return "sql"

    def may_hold_data(self, path: str, text: str) -> bool:
        """Whether only reading an object's text shows which of its strings are data, so that it must not be stored."""
        from lineage_pipeline.compiler.sql.dialects import dialect_named  # A scan of a folder needs neither.
        from lineage_pipeline.compiler.sql.literals.withholding import may_keep_data

        if (format_name := self.format_of(path)) == "sql":
            return may_keep_data(text, dialect_named(self.settings.dialect or self.connection().dialect))
        return format_name == "python"

    @abstractmethod
    def fetch(self, objects: Sequence[Listed]) -> Mapping[str, str | Unread]:
        """The text of each, by path."""


def failed(cause: str) -> Unread:
    """For an object or a folder that failed while the rest of its source was read. It keeps its last facts."""
    return Unread(f"it could not be read: {cause}", GapCode.SOURCE_STALE)


def too_large(size: int, max_bytes: int) -> Unread:
    reason = f"{size / MEGABYTE:.3g} MB is over the limit of {max_bytes / MEGABYTE:.3g} MB"
    return Unread(reason, GapCode.FILE_TOO_LARGE)
