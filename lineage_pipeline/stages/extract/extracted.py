"""What extraction hands to resolution."""

from msgspec import Struct

from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import FileRecord, Source
from lineage_pipeline.core.model.settings import LinkOptions, StatedRun
from lineage_pipeline.core.plan.facts import FileFacts

# Checksums of the words of unread code, by the line of its statement, or by 0 for the whole file.
Words = dict[int, list[int]]


class ExtractedFile(Struct, frozen=True):
    """A file that a reader took."""

    path: str
    sha256: str
    format: str
    dialect: str | None
    facts: FileFacts
    options: LinkOptions
    is_outline: bool = False


class ExtractedSource(Struct, frozen=True):
    """`records` accounts for every file. `gaps` are those of whole files; the readers' own are in the facts.

    `references` let the source ask about an object again once it has left the listing.
    In a workspace, `opened` has the paths that each file's reader asked for, whether or not it got them.
    Its settings state the `links`, and give values to the `variables` of these names.
    """

    source: Source
    files: tuple[ExtractedFile, ...]
    records: tuple[FileRecord, ...]
    gaps: tuple[Gap, ...]
    is_catalog: bool = False
    outlines: tuple[ExtractedFile, ...] = ()
    references: dict[str, bytes] = {}
    words: dict[str, Words] = {}
    opened: dict[str, tuple[str, ...]] = {}
    links: tuple[StatedRun, ...] = ()
    variables: tuple[str, ...] = ()
