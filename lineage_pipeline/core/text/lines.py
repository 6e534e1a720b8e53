"""No longer needed: lines are those of the file."""


def file_line(line: int) -> int:
    return line
