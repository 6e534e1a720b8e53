"""The entry points for masking SQL: mark the tokens that hold data, or get the text without data and comments."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.lexer import Lexed, lex
from lineage_pipeline.compiler.sql.literals.client_commands import Uses, command_edits
from lineage_pipeline.compiler.sql.literals.edits import SOME_NUMBER, Edit, edited
from lineage_pipeline.compiler.sql.literals.statements import StatementMasker
from lineage_pipeline.compiler.sql.literals.triage import may_hold_data
from lineage_pipeline.compiler.sql.tokens import Kind, Tokens
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.prose import is_prose, prose_without_data

_DEEPEST_STRINGS = 6
_LONGEST_WITH_ROWS = 200_000
_ENDS = (Kind.BATCH, Kind.COMMAND)
_HIVE_SETTING = re.compile(r"\bset\s+[\w.:]+\s*=|hive(?:var|conf):", re.IGNORECASE)
_HIVE_VARIABLE = re.compile("hive(?:var|conf):|HIVE(?:VAR|CONF):")
_INDENTATION = re.compile(r"(?<=\n)[ \t]*\Z")


class Marked(NamedTuple):
    """A text's tokens, and the edits that take the data out of it. `within` has the same for the SQL in its strings."""

    text: str
    lexed: Lexed
    edits: list[Edit]
    statements: StatementMasker
    within: dict[str, "Marked"]

    def without_data(self, *, keeps_headers: bool = False) -> str:
        """Comments go too. With `keeps_headers`, those that describe a definition stay."""
        return edited(self.text, [*self.edits, *self.comment_edits(keeps_headers=keeps_headers)])

    def comment_edits(self, *, keeps_headers: bool = False) -> Iterator[Edit]:
        """What the lexer passed over: comments, and the rows of a dump."""
        text, tokens = self.text, self.lexed.tokens
        for at, start, end in self.lexed.passed_over:
            between = text[start:end]
            is_header = at < len(tokens) and (at == 0 or tokens[at].key in ("CREATE", "ALTER"))
            if keeps_headers and is_header and is_prose(between):
                yield from (Edit(start + first, start + last) for first, last in prose_without_data(between))
            elif at == len(tokens) and self.lexed.open_comment:
                yield Edit(start, end, " /*")
            else:
                indentation = _INDENTATION.search(between)
                yield Edit(start, start + indentation.start() if indentation else end, " ")

    def uses(self) -> Uses:
        return Uses(self.lexed.tokens, self.statements)


def mark_data(
    text: str,
    dialect: Dialect,
    *,
    commands: bool = True,
    ignored: str = "",
    depth: int = 0,
    is_cautious: bool = False,
    restore: Callable[[str], str] = str,
) -> Marked:
    """Lexes the text, and sets `shown` on the tokens that hold data.

    Words that start with `ignored` are passed over. For a text that is yet to be read, `is_cautious` keeps what could
    be a part of its dynamic SQL. `restore` gives back the placeholders that were replaced by holes.
    """
    lexed = lex(text, dialect, commands=commands, drops_rows=not depth or len(text) > _LONGEST_WITH_ROWS)
    tokens = [token for token in lexed.tokens if not token.key.startswith(ignored)] if ignored else lexed.tokens
    within: dict[str, Marked] = {}

    def find_edits(sql: str) -> list[Edit]:
        if depth == _DEEPEST_STRINGS:
            return [Edit(0, len(sql))]
        if sql not in within:
            within[sql] = mark_data(sql, dialect, commands=False, depth=depth + 1, is_cautious=is_cautious)
        return [*within[sql].edits, *within[sql].comment_edits()]

    statements = StatementMasker(dialect, find_edits)
    statements.in_routine = depth > 0
    for statement, is_ended in _statements(tokens):
        if statements.built or may_hold_data(statement):
            statements.read(statement, is_ended=is_ended)
        elif statement[0].key in ("BEGIN", "DECLARE"):
            statements.in_routine = True
    by_token = statements.edits
    if is_cautious:
        could_be_sql = statements.built.could_be_sql
        by_token = {at: [edit for edit in own if not could_be_sql(at, edit, text)] for at, own in by_token.items()}
    for token in tokens if by_token else ():
        if own := by_token.get(token.start):
            token.shown = edited(token.text, own, token.start)
    edits = [edit for own in by_token.values() for edit in own]
    is_hive = dialect.family == "spark"
    if lexed.has_commands or (commands and (_HIVE_SETTING if is_hive else _HIVE_VARIABLE).search(text)):
        edits += command_edits(tokens, statements, find_edits, restore, is_hive=is_hive)
    return Marked(text, lexed, edits, statements, within)


def without_data(text: str, dialect: Dialect) -> str:
    """A definition as it may be stored until it is read."""
    return mark_data(text, dialect, is_cautious=True).without_data(keeps_headers=True)


def may_keep_data(definition: str, dialect: Dialect) -> bool:
    """Whether `without_data` left text in this that could be data, because it could also be a part of dynamic SQL."""
    if "'" not in definition and "$" not in definition and '"' not in definition:
        return False
    spared = (definition[start:end].replace(MASK, "") for start, end, _ in mark_data(definition, dialect).edits)
    return any(character.isalnum() for text in spared for character in text.replace(SOME_NUMBER, ""))


def _statements(tokens: Tokens) -> Iterator[tuple[Tokens, bool]]:
    """Each with whether a semicolon ends it."""
    start = 0
    for at, token in enumerate(tokens):
        if token.key == ";" or (not token.key and token.kind in _ENDS):
            if at > start:
                yield tokens[start:at], True
            start = at + 1
    if start < len(tokens):
        yield tokens[start:], False
