"""1 and 2 are kept for comparing two graphs, so even a usage error is not the customary 2."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    PARTIAL = 3
    USAGE = 64
    ERROR = 70
    INTERRUPTED = 130
