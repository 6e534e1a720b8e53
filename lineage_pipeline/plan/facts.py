"""What a reader finds in one file. It depends on the text and the options alone, so it is cached by their hash."""

from msgspec import Raw, Struct

from lineage_pipeline.model.gaps import GapCode


class Note(Struct, frozen=True, order=True, array_like=True):
    """A gap that does not know its file yet."""

    line: int
    code: GapCode
    reason: str


class Unit(Struct, frozen=True, omit_defaults=True):
    """A script, a routine or a declaration: what links as one.

    `body` is an encoded `steps.Body`, which only the worker that links the unit decodes.
    `provides` and `needs` are names as written. They order the linking and never decide its result.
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


class FileFacts(Struct, frozen=True, omit_defaults=True):
    units: tuple[Unit, ...] = ()
    notes: tuple[Note, ...] = ()
    secrets_masked: int = 0
