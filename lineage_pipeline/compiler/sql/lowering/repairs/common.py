"""The type of a repair, and the repairs that several dialects need."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, keywords, split, words

WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE")
PIPED_STARS = {"DROP": "EXCEPT", "SET": "REPLACE", "RENAME": "RENAME"}
_COMPARISONS = {">=": ">=", "<=": "<=", "<>": "<>", "!=": "!=", "!<": ">=", "!>": "<="}
BEFORE_A_NAME = keywords(", ( = SELECT FROM JOIN WHERE AND OR WHEN THEN ELSE")

# A repair stands on its first token. It passes what it replaces, and returns the replacement; or returns None.
Repair = Callable[[Cursor], Tokens | None]


def spaced_comparison(cursor: Cursor) -> Tokens | None:
    """SQL Server and Oracle take `> =` for `>=`."""
    operator = cursor.key + cursor.peek().key
    if operator not in _COMPARISONS or not (cursor.peek().spaced or operator in ("!<", "!>")):
        return None
    cursor.take()
    return words(_COMPARISONS[operator], cursor.take().line)


def dropping(*keys: str, and_tokens: int = 0, and_group: bool = False) -> Repair:
    def repair(cursor: Cursor) -> Tokens | None:
        if not cursor.sees(*keys) or (and_group and cursor.peek(len(keys)).key != "("):
            return None
        cursor.at += len(keys) + and_tokens
        if and_group:
            cursor.group()
        return []

    return repair


def to_the_end(*keys: str) -> Repair:
    return lambda cursor: cursor.rest()[:0] if cursor.sees(*keys) else None


def empty_database(cursor: Cursor) -> Tokens | None:
    """`{{ target.database }}.schema.f()` starts with its dot where the database is not known."""
    if not cursor.at or cursor.tokens[cursor.at - 1].key not in BEFORE_A_NAME:
        return None
    if not cursor.peek().is_name or cursor.peek(2).key != ".":
        return None
    cursor.take()
    return [replace(cursor.take(), spaced=True)]


def in_a_table(cursor: Cursor) -> Tokens | None:
    """`a IN db.t` and `a IN cte`. Any other bare name may be that of an array or of a template's list."""
    name, tokens = cursor.peek(), cursor.tokens
    is_cte = name.is_name and any(
        token.text == name.text and Cursor(tokens, at + 1).sees("AS", "(") for at, token in enumerate(tokens)
    )
    length = 3 if cursor.peek(2).key == "." else int(is_cte)
    if not name.is_name or not length or cursor.peek(length + 1).key == "(":
        return None
    word, *table = (cursor.take() for _ in range(length + 1))
    return [word, *words("( SELECT * FROM", word.line), *table, *words(")", table[-1].line)]


def legacy_table(cursor: Cursor) -> Tokens | None:
    """BigQuery's `FROM [project:dataset.table]`."""
    if cursor.peek().kind is not Kind.QUOTED or not cursor.peek().text.startswith("["):
        return None
    word, table = cursor.take(), cursor.take()
    return [word, replace(table, text=f"`{table.text[1:-1].replace(':', '.')}`")]


def delete_all_columns(cursor: Cursor) -> Tokens | None:
    """Access writes `DELETE * FROM t`."""
    delete = cursor.take()
    return [delete] if cursor.accept("*") else None


def portion(cursor: Cursor) -> Tokens | None:
    return cursor.until("SET", "WHERE", "RETURNING")[:0] if cursor.sees("FOR", "PORTION", "OF") else None


def replace_into(cursor: Cursor) -> Tokens | None:
    return words("INSERT", cursor.take().line) if cursor.at == 0 else None


def method_of_value(cursor: Cursor) -> Tokens | None:
    """Below `(...).value('.')` sqlglot no longer tells columns from other names."""
    if cursor.peek(-1).key != ")" or not cursor.peek().is_name or cursor.peek(2).key != "(":
        return None
    cursor.at += 2
    line, arguments = cursor.token.line, cursor.group()
    if not any(token.is_name for token in arguments):
        return []
    return [*words("|| CONCAT (", line), *arguments, *words(")", arguments[-1].line)]


def changes_of(cursor: Cursor) -> Tokens | None:
    """`CHANGETABLE(CHANGES t, @since)` and `APPENDS(TABLE t, NULL, NULL)` give rows of the table."""
    if cursor.peek().key != "(" or cursor.peek(2).key not in ("CHANGES", "TABLE"):
        return None
    cursor.take()
    table = split(cursor.group())[0][1:]
    return [replace(table[0], spaced=True), *table[1:]]


def pipe_operator(cursor: Cursor) -> Tokens | None:
    """`|> DROP`, `|> SET` and `|> RENAME` are stars with a modifier."""
    modifier = PIPED_STARS.get(cursor.key)
    if not modifier or (cursor.peek(-2).key, cursor.peek(-1).key) != ("|", ">"):
        return None
    line, start = cursor.take().line, cursor.at
    while not (cursor.done or cursor.key == ")" or cursor.sees("|", ">")):
        cursor.group() if cursor.key in ("(", "[") else cursor.take()
    listed: list[Token] = []
    for part in split(cursor.tokens[start : cursor.at]):
        listed += words(",", part[0].line) if listed else ()
        listed += [*part[2:], *words("AS", line), part[0]] if modifier == "REPLACE" else part
    return [*words(f"SELECT * {modifier} (", line), *listed, *words(")", line)]


def qualified_targets(cursor: Cursor) -> Tokens | None:
    """T-SQL and Oracle pass over any qualifier in the column list of an INSERT."""
    start = cursor.at
    cursor.until("(", "SELECT", "VALUES")
    head, listed = cursor.tokens[start : cursor.at], cursor.group()
    if not any(token.key == "." for token in listed) or not all(t.is_name or t.key in (".", ",") for t in listed):
        return None
    if listed[0].key in ("SELECT", "WITH"):
        return None
    kept = [token for token, after in pairwise([*listed, cursor.peek(-1)]) if "." not in (token.key, after.key)]
    return [*head, *words("(", head[-1].line), *kept, cursor.peek(-1)]
