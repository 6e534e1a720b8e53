"""Errors that the user can act on. Their messages name the file and the cause."""


class LineageError(Exception):
    """The base of all errors that stop a run with a message for the user."""


class SettingsError(LineageError):
    """A settings file, a flag or an environment variable is wrong."""


class UnknownName(SettingsError):
    """The name in a query matches no node of the graph, or several. `candidates` are the possible meanings."""

    def __init__(self, message: str, candidates: list[str]) -> None:
        super().__init__("\n  ".join([message, *candidates]))
        self.candidates = candidates


class RenameRefused(LineageError):
    """The new name collides with another, or the patched files would not have the same lineage."""


class UnsafeGraphError(LineageError):
    """The final redaction check failed, so nothing is published."""


class SourceError(LineageError):
    """A source cannot be reached or read now."""


class DriverMissing(SourceError):
    """A source or a sink needs an extra that is not installed."""

    def __init__(self, extra: str) -> None:
        super().__init__(f"its driver is missing: install lineage-pipeline[{extra}]")


class Refused(SourceError):
    """A service answered a request with an HTTP error. `code` is the vendor's own for it, if any."""

    def __init__(self, message: str, status: int, code: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.is_denial = status in (401, 403)


class SignInFailed(SourceError):
    """A service gave no token."""


class Unreachable(SourceError):
    """A request got no answer. If it `was_sent`, the service may have acted on it."""

    def __init__(self, message: str, *, was_sent: bool) -> None:
        super().__init__(message)
        self.was_sent = was_sent


class Throttled(SourceError):
    """A source has rate-limited us, and asks us to retry later."""

    def __init__(self, message: str, seconds: float = 60) -> None:
        super().__init__(message)
        self.seconds = seconds


class Unparsable(Exception):
    """A file cannot be parsed in its format. The message never quotes the file, so it is safe to show in a gap."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


class PluginFailed(Exception):
    """A plug-in's reader raised an error, or misused the SDK. The `reason` never quotes the file."""

    def __init__(self, reason: str, plugin: str = "") -> None:
        super().__init__(f"the plug-in {plugin} failed: {reason}")
        self.reason = reason
        self.plugin = plugin
