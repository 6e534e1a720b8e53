"""Looks for values in the bytes of files, also where the store holds them in Base64."""

from base64 import b64encode


def spellings(value):
    """As it is, and as the part of a Base64 text that does not depend on what stands before and after it."""
    data = value.encode()
    yield data
    for skipped in range(3):
        whole_groups = data[skipped:][: (len(data) - skipped) // 3 * 3]
        yield b64encode(whole_groups)


def found_in(data, values):
    return {value for value in values if any(spelling in data for spelling in spellings(value))}


def found_below(folder, values):
    """Each value that a file holds, with that file's name. Free pages and write-ahead logs count too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {(value, path.name) for path in files for value in found_in(path.read_bytes(), values)}
