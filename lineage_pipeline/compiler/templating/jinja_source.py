"""A Jinja template's tokens, and where each of them is in its file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from itertools import pairwise

from jinja2 import Environment, TemplateSyntaxError

from lineage_pipeline.compiler.templating.rendering import TemplateFailure
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

# Its line, its kind and its text.
Token = tuple[int, str, str]

_OTHER_LINE_BREAK = re.compile(r"\r\n?")
# What these kinds of token do follows from their text.
_CODE = frozenset({"name", "operator", "integer", "float"})
_NAME_TEMPLATES = frozenset({"include", "import"})
# The text inside these tags is compiled as it is.
_KEEP_TEXT = _NAME_TEMPLATES | {"macro"}


def lex(environment: Environment, text: str) -> list[Token]:
    try:
        return list(environment.lex(text))
    except TemplateSyntaxError as error:
        raise TemplateFailure(error.lineno, "the template is not plain Jinja") from error


class JinjaSource:
    """Tokens are known by their numbers, from 1."""

    def __init__(self, environment: Environment, text: SourceText) -> None:
        text = SourceText(text, text.runs)
        self._text = text.sub(_OTHER_LINE_BREAK, lambda _: "\n") if "\r" in text else text  # As Jinja's lexer does.
        self.tokens = lex(environment, str(self._text))
        self._starts, self._openings = [0], [0]
        self._skipped = 0  # The tokens before those of a part.
        self._tags: dict[int, Span] = {}
        end = opening = 0
        for number, (_, kind, value) in enumerate(self.tokens, 1):
            start = self._text.find(value, end)  # The lexer skips only the whitespace that `{{-` strips.
            end = start + len(value)
            opening = number if kind in ("variable_begin", "block_begin") else opening
            self._starts.append(start)
            self._openings.append(opening)
            if kind in ("variable_end", "block_end"):
                self._tags[opening] = self._tag(opening, number)

    def parts(self) -> Iterator["JinjaSource | SourceText"]:
        """Without `{% tags %}`, the text and each `{{ tag }}` render on their own. Otherwise it is one part."""
        if any(kind == "block_begin" for _, kind, _ in self.tokens):
            yield self
            return
        for number, (_, kind, _) in enumerate(self.tokens, 1):
            if kind == "data":
                yield self.text(number)
            elif kind == "variable_begin":
                yield self._part(number)

    def _part(self, opening: int) -> "JinjaSource":
        """One that is never closed takes the rest, and fails to compile."""
        end = bisect_right(self._openings, opening)
        closing = next((at for at in range(opening, end) if self.tokens[at - 1][1] == "variable_end"), end - 1)
        part = copy(self)
        part.tokens, part._skipped = self.tokens[opening - 1 : closing], opening - 1
        return part

    @property
    def names_other_templates(self) -> bool:
        return any(kind == "name" and value in _NAME_TEMPLATES for _, kind, value in self.tokens)

    def shape(self) -> object:
        """Equal for templates that compile alike: most differ only in their strings and the text between their tags."""
        code = [token for token in self.tokens if token[1] != "whitespace"]
        joins_strings = any(left[1] == right[1] == "string" for left, right in pairwise(code))
        if joins_strings or any(kind == "name" and value in _KEEP_TEXT for _, kind, value in code):
            return tuple(token[1:] for token in self.tokens)
        return tuple(
            value if kind in _CODE or (kind == "string" and not _is_spelled(value)) else (kind,)
            for _, kind, value in self.tokens
        )

    def spells(self, number: int, value: str) -> bool:
        """Whether the token is a string that is written just as it reads, and could hold a name."""
        written = self.tokens[number - 1][2]
        return _is_spelled(written) and written[1:-1] == value

    def text(self, number: int) -> SourceText:
        """That between two tags, or inside the quotes of a string."""
        _, kind, value = self.tokens[number - 1]
        start, quote = self._starts[self._skipped + number], int(kind == "string")
        return self._text.part(start + quote, start + len(value) - quote)

    def tag(self, number: int) -> Span:
        """The tag around the token."""
        return self._tags[self._openings[self._skipped + number]]

    def _tag(self, opening: int, closing: int) -> Span:
        """Braces on a line of their own are left out, so that evidence quotes more than `{{`."""
        _, kind, value = self.tokens[opening]
        if kind == "whitespace" and "\n" in value:
            start = self._starts[opening + 1] + len(value)
            return self._text.span(start, start + len(self._text[start : self._starts[closing]].rstrip()))
        return self._text.span(self._starts[opening], self._starts[closing] + len(self.tokens[closing - 1][2].rstrip()))


def _is_spelled(string: str) -> bool:
    return "\\" not in string and bool(string[1:-1].strip(" ,"))
