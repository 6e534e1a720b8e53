"""Opens a file for reading, and refuses anything that is not a regular file."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread

# A file may have turned into a link or a pipe since it was listed.
_CAUTIOUS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


@contextmanager
def open_regular(location: bytes) -> Iterator[BinaryIO]:
    # With a buffer's size given, `open` spares the system call that asks whether the file is a terminal.
    with open(
        location, "rb", io.DEFAULT_BUFFER_SIZE, opener=lambda path, flags: os.open(path, flags | _CAUTIOUS)
    ) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError(errno.EINVAL, "Not a regular file")
        yield file


def unreadable(error: OSError) -> Unread:
    return Unread(f"cannot be opened: {error.strerror}", GapCode.FILE_UNREADABLE)
