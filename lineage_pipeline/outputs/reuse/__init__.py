"""Reuses what was last written to an output folder, so that a small edit costs little more than a copy of the files.

Each piece of output has a key: a digest of all that it is made from. A piece is made anew unless the folder's index
knows its key. A first write is the same work with an empty index.
"""
