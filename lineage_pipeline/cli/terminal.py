"""Writes to the terminal. Control characters are escaped, since much of the text quotes scanned files."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from lineage_pipeline.core.runtime.progress import Progress

if TYPE_CHECKING:
    import rich.progress

# Where there is no terminal to draw a bar on, this much work earns a line.
_LONG_WORK = 500


def printable(text: str) -> str:
    """Spells out control characters, so that a name can neither move the cursor nor start a line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def say(text: str = "", *, colour: str | None = None, err: bool = False) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    line = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    typer.secho(line, fg=colour, bold=colour is not None, err=err)


def complain(message: str) -> None:
    from lineage_pipeline.core.redaction import mask

    for line in f"Error: {mask(message)}".split("\n"):
        say(line, colour="red", err=True)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f}/{task.total:,.0f}"),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as display:
        yield _ProgressBar(display)


class _ProgressBar:
    def __init__(self, display: "rich.progress.Progress") -> None:
        self._display = display
        self._task = display.add_task("Starting", total=None)

    def start(self, label: str, total: int) -> None:
        self._display.remove_task(self._task)
        self._task = self._display.add_task(printable(label), total=total or None)

    def advance(self, count: int = 1) -> None:
        self._display.advance(self._task, count)


class _ProgressLines:
    def start(self, label: str, total: int) -> None:
        if total >= _LONG_WORK:
            say(f"{label} ({total:,})", err=True)

    def advance(self, count: int = 1) -> None:
        pass
