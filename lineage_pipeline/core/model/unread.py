"""Why a file has no facts."""

from msgspec import Struct

from lineage_pipeline.core.model.gaps import GapCode


class Unread(Struct, frozen=True, omit_defaults=True, tag=True):
    """With a code it is a gap. Without one the file is skipped, since it can hold no lineage or is not wanted."""

    reason: str
    code: GapCode | None = None


# Its tables are not real. The folder around it may be a suite, with fixtures.
A_TEST = Unread("a test")
