"""The reason why a file was not read."""

from msgspec import Struct

from lineage_pipeline.core.model.gaps import GapCode


class Unread(Struct, frozen=True, omit_defaults=True, tag=True):
    """Why a file was not read. With a `code` this is a gap; without one, the file is just skipped."""

    reason: str
    code: GapCode | None = None


# Its tables are not real. The folder around it may be a suite, with fixtures.
A_TEST = Unread("a test")
