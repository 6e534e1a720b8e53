"""Lines of code that share one line of their file, as those of a notebook's cell can."""

_SPAN = 10_000_000


def sub_line(line: int, position: int) -> int:
    """A number of its own for each, so that each has its own snippet."""
    return line + position * _SPAN


def file_line(line: int) -> int:
    return line % _SPAN
