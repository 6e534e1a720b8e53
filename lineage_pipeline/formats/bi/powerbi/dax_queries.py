"""Reads a whole DAX query, with its DEFINE block, and finds what is behind each column of its result."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lineage_pipeline.formats.bi.powerbi.dax import Dax
from lineage_pipeline.formats.bi.powerbi.dax_language import DAX
from lineage_pipeline.sdk.expressions import Identifier, TokenKind, parse, tokenize
from lineage_pipeline.sdk.frames.formulas import Formula
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.semantic import ModelScope
from lineage_pipeline.sdk.text import Text

_KEYWORDS = ("DEFINE", "VAR", "MEASURE", "COLUMN", "TABLE", "EVALUATE", "ORDER", "START")
_PARAMETER = re.compile(r'"[^"]*"|\[[^\]]*\]|(@)')
_STRING = re.compile(r''''[^']*'|\[[^\]]*\]|(?://|--)[^\n]*|/\*.*?\*/|"((?:[^"]|"")*+)"''', re.DOTALL)
# Report Builder expands this to a filter: `RSCustomDaxFilter(@Years, EqualToCondition, [Days].[Year], Int64)`.
_CUSTOM_FILTER = re.compile(r"RSCustomDaxFilter\s*\([^()\[]*\[([^\]]*)\]\.(\[[^\]]*\])[^()]*\)", re.IGNORECASE)
_DEFINITION = re.compile(r"(?P<name>(?:'[^']*'|\[[^\]]*\]|[^='\[])*+)=(?P<value>.*)", re.DOTALL)
_RESULT_COLUMN = re.compile(r"'?(?P<table>[^\[]*?)'?\[(?P<name>.*)\]", re.DOTALL)


class DaxQuery:
    """Only its first EVALUATE counts, since a client takes the first result."""

    def __init__(self, query: Text, scope: ModelScope) -> None:
        self._scope = scope
        self._dax = Dax(query.part(0, 0), "", scope, {})
        self._result = Formula()
        query = query.sub(_CUSTOM_FILTER, lambda found: f"FILTER('{found[1]}', '{found[1]}'{found[2]})")
        # A parameter holds no data, like any name that the model does not know.
        for keyword, code in _clauses(query.sub(_PARAMETER, lambda found: "_" if found[1] else found[0])):
            if keyword == "EVALUATE":
                self._result = self._dax.evaluate(code)
                break
            found = _DEFINITION.fullmatch(code)
            if found and isinstance(name := parse(code.group(found, "name"), DAX), Identifier):
                self._dax.define(name.parts[-1], code.group(found, "value"), is_variable=keyword in ("VAR", "TABLE"))

    def column(self, name: Text) -> Formula:
        """`Sales[Net]` is a column of the model, and `[Total]` one that the query makes or a measure."""
        found = _RESULT_COLUMN.fullmatch(name)
        table, own = (name.group(found, "table"), name.group(found, "name")) if found else ("", name)
        made = self._dax.united.get(own.lower()) or self._dax.made.get(own.lower())
        if made and not (table and self._scope.model.field(table, own) and own.lower() not in self._dax.united):
            return made
        return self._scope.field(table, own) if table else self._dax.bare(own)

    def beside(self, outputs: Sequence[Formula]) -> Formula:
        """All that decides the rows: its conditions, and what it names and gives to none of the `outputs`."""
        own = {use.spans for output in outputs for use in output.uses}
        shown = {(use.frame, use.target) for output in outputs for use in output.uses}
        uses = (use for use in self._result.uses if use.spans not in own)
        deciding = (use for use in uses if use.role is Role.CONDITIONAL or (use.frame, use.target) not in shown)
        return Formula(tuple(deciding), text=self._result.text)


def without_values(query: Text, bindings: Iterable[str]) -> Text:
    """With its strings emptied, but for those that name a column which the query or one of the `bindings` uses."""
    used = " ".join([query, *bindings]).lower()
    return query.sub(_STRING, lambda found: found[0] if not found[1] or f"[{found[1].lower()}]" in used else '""')


def _clauses(query: Text) -> Iterator[tuple[str, Text]]:
    """Each keyword with the code after it. A VAR that starts an expression, and those up to its RETURN, are code."""
    keyword, start, depth, open_blocks, previous = "", 0, 0, 0, ""
    for token in tokenize(query, DAX):
        word = query[token.start : token.end].upper() if token.kind in (TokenKind.NAME, TokenKind.SYMBOL) else ""
        depth += (word in ("(", "{")) - (word in (")", "}"))
        if not depth:
            open_blocks += (word == "VAR" and previous in ("=", "EVALUATE", "RETURN")) - (word == "RETURN")
        if word in _KEYWORDS and not depth and open_blocks <= 0 and previous != "EVALUATE":
            yield keyword, query.part(start, token.start).stripped()
            keyword, start = word, token.end
        previous = word
    yield keyword, query.part(start).stripped()
