"""A file's lines as evidence may quote them: without data, secrets and comments."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import cached_property, lru_cache

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.edits import readable
from lineage_pipeline.compiler.sql.literals.templates import template_without_data
from lineage_pipeline.compiler.sql.quoting import CodeLines, Quoter
from lineage_pipeline.core.redaction import Secret, mask
from lineage_pipeline.core.redaction.echoes import secrets_of_file
from lineage_pipeline.core.redaction.languages import Outline, plain
from lineage_pipeline.core.redaction.vocabulary import with_known_words
from lineage_pipeline.core.text.source_text import SourceText

# A line is cut to this before it is looked at, which leaves enough for a snippet and for a routine's SQL.
_LONGEST_LINE = 4_000


class Quoted:
    """One file's text, which is searched only if something of it is kept.

    Its `language` is a dialect of SQL, or else the outline of its code.
    """

    def __init__(self, text: str, language: Outline | Dialect = plain) -> None:
        self._text = text
        self._language = language
        self._code_lines: CodeLines | None = None
        self._captions: Sequence[str] = ()

    @classmethod
    def of_code(
        cls, lines: Sequence[SourceText], language: Outline | Dialect = plain, captions: Sequence[str] = ()
    ) -> Quoted:
        """Only these lines of code are quoted, such as a notebook's cells. A snippet starts with its line's caption."""
        quoted = cls("\n".join(lines), language)
        quoted._code_lines, quoted._captions = CodeLines(lines), captions
        return quoted

    def quoter(self, vocabulary: Container[str]) -> Quoter:
        """Outside SQL, a string or an argument shows only the words of the `vocabulary`."""

        def shown(at: int) -> str:
            line = self._lines[at][:_LONGEST_LINE]
            return with_known_words(line, self._outlines[at][:_LONGEST_LINE], vocabulary) if self._outlines else line

        return Quoter(shown, len(self._lines), code_lines=self._code_lines, captions=self._captions)

    @cached_property
    def secrets(self) -> list[str]:
        return [self._text[secret.start : secret.end] for secret in self._found]

    @cached_property
    def _lines(self) -> list[str]:
        if isinstance(self._language, Dialect):
            return mask(readable(template_without_data(self._text, self._language))).split("\n")
        return mask(self._text, self._found).split("\n")

    @cached_property
    def _outlines(self) -> list[str]:
        return [] if isinstance(self._language, Dialect) else _outlined("\n".join(self._lines), self._language)

    @cached_property
    def _found(self) -> Sequence[Secret]:
        return secrets_of_file(self._text)


@lru_cache(maxsize=64)
def _outlined(text: str, language: Outline) -> list[str]:
    """A module is quoted again by each file that calls it."""
    return language(text).split("\n")
