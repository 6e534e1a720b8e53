"""The exit codes. 1 and 2 are results of `lineage diff`, so a usage error does not have the customary code 2."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    DATA_REMOVED = 1
    JOBS_REMOVED = 2
    PARTIAL = CHECK_FAILED = 3
    USAGE = 64
    ERROR = 70
    INTERRUPTED = 130
