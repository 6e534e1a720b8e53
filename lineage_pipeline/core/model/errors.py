"""Errors that the user can act on. Their messages name the file and the cause."""


class LineageError(Exception):
    """A run cannot go on."""


class SettingsError(LineageError):
    """A settings file, a flag or an environment variable is wrong."""


class UnknownName(SettingsError):
    """A query's name fits nothing in the graph, or several things. `candidates` are what it may mean."""

    def __init__(self, message: str, candidates: list[str]) -> None:
        super().__init__("\n  ".join([message, *candidates]))
        self.candidates = candidates


class UnsafeGraphError(LineageError):
    """The last check refused the graph, so nothing is published."""


class SourceError(LineageError):
    """A source cannot be reached or read now."""


class Refused(SourceError):
    """A service answered with an error of its own."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
        self.is_denial = status in (401, 403)


class Throttled(SourceError):
    """A source asks us to come back later."""

    def __init__(self, message: str, seconds: float = 60) -> None:
        super().__init__(message)
        self.seconds = seconds


class Unparsable(Exception):
    """A file is not in its format. The message quotes nothing of it, so it can go into a gap."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line
