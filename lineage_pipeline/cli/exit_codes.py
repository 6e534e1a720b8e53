"""1 and 2 belong to comparing two graphs, so even a usage error is not the customary 2."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    DATA_REMOVED = 1
    JOBS_REMOVED = 2
    PARTIAL = CHECK_FAILED = 3
    USAGE = 64
    ERROR = 70
    INTERRUPTED = 130
