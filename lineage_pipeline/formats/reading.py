"""Runs a format's reader on one file."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts, Note
from lineage_pipeline.formats.claims import HEAD_BYTES, claim_by_content, claim_by_name, name_and_suffix, refined
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.formats.second_look import claim_for_text
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.tree import Tree

if TYPE_CHECKING:
    from lineage_pipeline.sdk.program.recorder import EmbeddedCode, Recorder

_EMBEDDED = {
    "shell": "lineage_pipeline.formats.code.shell.script:run_embedded",
    "python": "lineage_pipeline.formats.code.python.program:run_embedded",
    "dbt": "lineage_pipeline.formats.dbt.command:run_command",
}


def read_as(format_name: str, text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    others = _OtherFormats(text, options, tree)
    try:
        facts = FORMATS[format_name].read(text, Context(text, options, tree, others))
    except Unparsable as error:
        facts = FileFacts(notes=(Note(error.line, GapCode.SYNTAX_ERROR, str(error)),))
    return replace(facts, also_read_by=tuple(sorted({*facts.also_read_by, *others.used}))) if others.used else facts


class _OtherFormats:
    def __init__(self, text: str, options: ReadOptions, tree: Tree) -> None:
        self.used: set[str] = set()
        self._text = text
        self._options = options
        self._tree = tree

    def embedded(self, language: str) -> Callable[[Recorder, EmbeddedCode], None]:
        self.used.add(language)
        reader: Callable[[Recorder, EmbeddedCode], None] = pkgutil.resolve_name(_EMBEDDED[language])
        return reader

    def read_by_next(self) -> FileFacts:
        path, head = self._tree.path, self._text[:HEAD_BYTES]
        claim = claim_by_name(path) or claim_by_content(path, head)
        if isinstance(claim, Unread):
            claim = claim_for_text(path, self._text, claim)
        if isinstance(claim, Unread):
            return FileFacts(unread=claim)
        claim = refined(claim, head)
        self.used.add(claim)
        return replace(read_as(claim, self._text, self._options, self._tree), read_as=claim)

    def why_unclaimed(self) -> Unread | None:
        claim = claim_by_content(self._tree.path, self._text[:HEAD_BYTES])
        return claim if isinstance(claim, Unread) else None

    def suffix(self) -> str:
        return name_and_suffix(self._tree.path)[1]
