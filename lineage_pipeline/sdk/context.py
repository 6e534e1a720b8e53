"""The one object that a reader is handed beside its file's text."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.tree import Tree

if TYPE_CHECKING:
    from lineage_pipeline.sdk.program.recorder import EmbeddedCode, Recorder


class OtherFormats(Protocol):
    """What a context needs of the installed formats while one file is read."""

    def embedded(self, language: str) -> Callable[[Recorder, EmbeddedCode], None]: ...

    def read_by_next(self) -> FileFacts: ...

    def why_unclaimed(self) -> Unread | None: ...

    def suffix(self) -> str: ...


class Context:
    """`tree` has the source's other files, and `options` the settings that apply to this one."""

    def __init__(self, text: str, options: ReadOptions, tree: Tree, formats: OtherFormats) -> None:
        self.options = options
        self.tree = tree
        self._text = text
        self._formats = formats

    @property
    def path(self) -> str:
        """From the source's root, with forward slashes."""
        return self.tree.path

    @property
    def suffix(self) -> str:
        """In lower case, and without the mark of a template: `.yaml` for `jobs.YAML.j2`."""
        return self._formats.suffix()

    @cached_property
    def recorder(self) -> Recorder:
        """Gathers the file's jobs and their steps."""
        from lineage_pipeline.sdk.program.recorder import Recorder  # It loads the SQL parser, which not all need.

        return Recorder(self._text, self.options, self.tree, self._formats.embedded)

    def decline(self) -> FileFacts:
        """Return this for a file that is not yours after all. It is read as if your format had not claimed it."""
        return self._formats.read_by_next()

    def why_unclaimed(self) -> Unread | None:
        """Why no format takes this file by its name or content, if none does."""
        return self._formats.why_unclaimed()
