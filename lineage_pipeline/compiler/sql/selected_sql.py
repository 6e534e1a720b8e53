"""Finds the statements that a query puts together, as in `SELECT 'TRUNCATE TABLE ' + name FROM staged`."""

import re
from collections.abc import Sequence

from lineage_pipeline.compiler.sql.draft import SelectedSql, SqlString
from lineage_pipeline.compiler.sql.folding import fold, united
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, find_any, split

_STATEMENT = re.compile(
    r"\s*(?:insert|update|delete|merge|select|with|create|alter|drop|truncate|refresh|copy|begin|call|exec\w*|use)\s",
    re.IGNORECASE,
)
_SET_OPERATORS = ("UNION", "EXCEPT", "INTERSECT", "MINUS")
_AFTER_THE_LIST = ("FROM", "INTO", "BULK", "WHERE", "ORDER", "FOR")


def selected_sql(query: Tokens, reading: Reading) -> SelectedSql:
    """For each column of the query. One that is no statement in any arm of a union has no strings."""
    if not _has_statement(query, reading):
        return ()
    if query[0].key == "(" and len(inside := Cursor(query).group()) == len(query) - 2:
        return selected_sql(inside, reading)
    arms = [_select_list(arm) for arm in split(query, *_SET_OPERATORS)]
    columns = []
    for items in zip(*arms, strict=False):
        name = reading.column_of(items[0][-1]) if items[0][-1].is_name else ""
        texts = [statements_in(_without_alias(item), reading) for item in items]
        columns.append((name, united(name, texts, reading, query[0].line)))
    return tuple(columns)


def statements_in(value: Tokens, reading: Reading) -> tuple[SqlString, ...]:
    """Other strings that a query selects are mostly data, and what they hold is not known."""
    texts = fold(value, reading) if _has_statement(value, reading) else ()
    return texts if all(_STATEMENT.match(text.text) for text in texts) else ()


def remember_selected(targets: Sequence[tuple[str, ...]], selected: SelectedSql, reading: Reading) -> None:
    """The rows go to a variable for each column, or to the fields of one record."""
    texts = reading.draft.texts
    if len(targets) == 1 and targets[0][0] in reading.draft.records:
        texts.update((f"{targets[0][0]}.{name}", strings) for name, strings in selected)
    else:
        texts.update((".".join(target), strings) for target, (_, strings) in zip(targets, selected, strict=False))


def _has_statement(tokens: Tokens, reading: Reading) -> bool:
    return any(token.kind is Kind.STRING and _STATEMENT.match(reading.string(token)) for token in tokens)


def _select_list(select: Tokens) -> list[Tokens]:
    cursor = Cursor(select, find_any(select, ("SELECT",)) + 1)
    cursor.accept_any("DISTINCT", "ALL")
    if cursor.accept("TOP") and not cursor.group():
        cursor.take()
    return split(cursor.until(*_AFTER_THE_LIST))


def _without_alias(item: Tokens) -> Tokens:
    if len(item) > 2 and item[1].key == "=":
        return item[2:]
    if len(item) > 1 and item[-1].is_name and (item[-2].kind is Kind.STRING or item[-2].is_name or item[-2].key == ")"):
        return item[: -2 if item[-2].key == "AS" else -1]
    return item
