"""Opens a file for reading, and refuses anything that is not a regular file."""

import errno
import io
import os
import stat
from typing import BinaryIO

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread

# A file may have turned into a link or a pipe since it was listed.
_CAUTIOUS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


def open_regular(location: bytes) -> BinaryIO:
    # With a buffer's size given, `open` spares the system call that asks whether the file is a terminal.
    file = open(location, "rb", io.DEFAULT_BUFFER_SIZE, opener=_open_cautiously)  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "Not a regular file")
    return file


def _open_cautiously(path: str | bytes, flags: int) -> int:
    return os.open(path, flags | _CAUTIOUS)


def unreadable(error: OSError) -> Unread:
    return Unread(f"cannot be opened: {error.strerror}", GapCode.FILE_UNREADABLE)
