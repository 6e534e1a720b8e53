"""What a reader finds in one file. It depends on the text and the options alone, so it is cached by their hash."""

from msgspec import Raw, Struct

from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.model.nodes import NO_ANNOTATIONS, Annotations


class Note(Struct, frozen=True, order=True, array_like=True):
    """A gap in the file being read, or in the other `file` that it uses."""

    line: int
    code: GapCode
    reason: str
    file: str = ""


class Unit(Struct, frozen=True, omit_defaults=True):
    """A script, a routine or a declaration: what links as one.

    `body` is an encoded `steps.Body`, which only the worker that links the unit decodes.
    `provides` and `needs` are names as written. They order the linking and never decide its result.
    `labels` are further names by which a `Relate` step in any file finds this job.
    """

    kind: str
    body: Raw
    symbol: str = ""
    line: int = 1
    last_line: int = 0
    sql: str | None = None
    description: str | None = None
    provides: tuple[tuple[str, ...], ...] = ()
    needs: tuple[tuple[str, ...], ...] = ()
    includes: tuple[str, ...] = ()
    annotations: Annotations = NO_ANNOTATIONS
    labels: tuple[str, ...] = ()


class FileFacts(Struct, frozen=True, omit_defaults=True):
    """`absorbs` names units of other files, as `path` or `path#symbol`, that are templates which this file fills.

    A reader may find that the file is to be `skipped`, for that reason, or was to be `read_as` another format.
    """

    units: tuple[Unit, ...] = ()
    notes: tuple[Note, ...] = ()
    secrets_masked: int = 0
    absorbs: tuple[str, ...] = ()
    skipped: str | None = None
    read_as: str | None = None
