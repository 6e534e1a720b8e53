"""Tells a plug-in's author what went wrong, at the line that is at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lineage_pipeline.core.model.errors import PluginFailed

_kept: ContextVar[list[BaseException] | None] = ContextVar("errors of plug-ins", default=None)


def require(value: object, kind: type | tuple[type, ...], what: str) -> None:
    """Refuses a value of another type, such as a plain `str` for a `Text`, which would only fail far from its cause."""
    if not isinstance(value, kind):
        wanted = " or ".join(one.__name__ for one in (kind if isinstance(kind, tuple) else (kind,)))
        given = "None" if value is None else f"a value of type {type(value).__name__}"
        raise PluginFailed(f"{what} must be a {wanted}, and it gave {given}")


@contextmanager
def keeping_errors() -> Iterator[list[BaseException]]:
    """Gathers what plug-ins raise in this thread. The messages may quote files, so this is only for test cases."""
    errors: list[BaseException] = []
    token = _kept.set(errors)
    try:
        yield errors
    finally:
        _kept.reset(token)


def keep_error(error: BaseException) -> None:
    if (errors := _kept.get()) is not None:
        errors.append(error)
