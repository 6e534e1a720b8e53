"""Errors that the user can act on. Their messages name the file and the cause."""


class LineageError(Exception):
    """A run cannot go on."""


class SettingsError(LineageError):
    """A settings file, a flag or an environment variable is wrong."""


class UnsafeGraphError(LineageError):
    """The last check refused the graph, so nothing is published."""
