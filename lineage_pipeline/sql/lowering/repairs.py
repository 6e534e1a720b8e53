"""Rewrites what sqlglot cannot parse, but means nothing to lineage, into what it can."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.sql.tokens import Cursor, Kind, Token, Tokens, find, keywords, outermost, split, words

_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE")
_CURSOR_ATTRIBUTES = {"FOUND", "NOTFOUND", "ROWCOUNT", "ISOPEN", "BULK_ROWCOUNT"}
_TERADATA_TYPES = keywords(
    "BYTEINT SMALLINT INT INTEGER BIGINT DECIMAL DEC FLOAT CHAR VARCHAR DATE TIME TIMESTAMP CASESPECIFIC CS UPPERCASE"
)
_PIPED_STARS = {"DROP": "EXCEPT", "SET": "REPLACE", "RENAME": "RENAME"}
_TABLE_HINTS = keywords("NOLOCK TABLOCK TABLOCKX HOLDLOCK ROWLOCK UPDLOCK PAGLOCK SERIALIZABLE KEEPIDENTITY")
_BEFORE_BRACKETS = keywords("SELECT SEL VALUES IN AND OR WHERE ON WHEN THEN ELSE BY AS BETWEEN INDEX")
_BEFORE_A_NAME = keywords(", ( = SELECT FROM JOIN WHERE AND OR WHEN THEN ELSE")
_AFTER_A_COLUMN = keywords(", ) = < > ! :: IS IN AS FROM LIKE")

# A repair stands on its first token. It passes what it replaces, and returns the replacement; or returns None.
Repair = Callable[[Cursor], Tokens | None]


def _dropping(*keys: str, and_tokens: int = 0, and_group: bool = False) -> Repair:
    def repair(cursor: Cursor) -> Tokens | None:
        if not cursor.sees(*keys) or (and_group and cursor.peek(len(keys)).key != "("):
            return None
        cursor.at += len(keys) + and_tokens
        if and_group:
            cursor.group()
        return []

    return repair


def _to_the_end(*keys: str) -> Repair:
    return lambda cursor: cursor.rest()[:0] if cursor.sees(*keys) else None


def _spelled_out(word: str) -> Repair:
    def repair(cursor: Cursor) -> Tokens | None:
        if cursor.at and cursor.peek(-1).key in (".", ",", "AS") and word != "SELECT":
            return None
        return [replace(cursor.take(), text=word, key=word)]

    return repair


def _top_of_write(cursor: Cursor) -> Tokens | None:
    if cursor.peek(-1).key not in _WRITES or not cursor.accept("TOP", "("):
        return None
    cursor.at -= 1
    cursor.group()
    cursor.accept("PERCENT")
    return []


def _compound_assignment(cursor: Cursor) -> Tokens | None:
    """`a += b` is `a = a + b`."""
    if cursor.peek().key != "=" or cursor.peek().spaced or not cursor.peek(-1).is_name:
        return None
    start = cursor.at - (3 if cursor.peek(-2).key == "." else 1)
    target, operator = cursor.tokens[start : cursor.at], cursor.take()
    return [cursor.take(), *target, operator]


def _cursor_attribute(cursor: Cursor) -> Tokens | None:
    if cursor.peek(1).key != "%" or cursor.peek(2).key not in _CURSOR_ATTRIBUTES:
        return None
    line = cursor.token.line
    cursor.at += 3
    return words("NULL", line)


def _trigger_row(cursor: Cursor) -> Tokens | None:
    if cursor.peek().key not in ("NEW", "OLD"):
        return None
    colon = cursor.take()
    return [replace(cursor.take(), spaced=colon.spaced)]


def _member_of(cursor: Cursor) -> Tokens | None:
    """To lineage, a test of a collection is any comparison."""
    line = cursor.token.line
    cursor.accept("NOT")
    return words("=", line) if cursor.accept("MEMBER", "OF") or cursor.accept("SUBMULTISET", "OF") else None


def _empty_database(cursor: Cursor) -> Tokens | None:
    """`{{ target.database }}.schema.f()` starts with its dot where the database is not known."""
    starts_name = cursor.peek(-1).key in _BEFORE_A_NAME and cursor.peek().is_name and cursor.peek(2).key == "."
    if not starts_name:
        return None
    cursor.take()
    return [replace(cursor.take(), spaced=True)]


def _star_of_delete(cursor: Cursor) -> Tokens | None:
    """`DELETE a.* FROM t a`."""
    if cursor.tokens[0].key != "DELETE" or cursor.peek().key != "*":
        return None
    return [] if cursor.at in outermost(cursor.tokens) and cursor.accept(".", "*") else None


def _psql_string(cursor: Cursor) -> Tokens | None:
    """`:'name'` is a constant, whatever its value."""
    if cursor.peek().kind is not Kind.STRING or cursor.peek().spaced:
        return None
    colon = cursor.take()
    return [replace(cursor.take(), spaced=colon.spaced)]


def _from_of_trim(cursor: Cursor) -> Tokens | None:
    """`TRIM(FROM a, 'x')`."""
    return [cursor.take()][:0] if (cursor.peek(-2).key, cursor.peek(-1).key) == ("TRIM", "(") else None


def _unreserved_word(cursor: Cursor) -> Tokens | None:
    """PostgreSQL lets a column be called `drop`, and sqlglot does not."""
    if not cursor.at or cursor.peek(-1).key not in _BEFORE_A_NAME or cursor.peek().key not in _AFTER_A_COLUMN:
        return None
    word = cursor.take()
    return [replace(word, kind=Kind.QUOTED, text=f'"{word.text.lower()}"', key="")]


def _in_a_table(cursor: Cursor) -> Tokens | None:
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


def _portion(cursor: Cursor) -> Tokens | None:
    return cursor.until("SET", "WHERE", "RETURNING")[:0] if cursor.sees("FOR", "PORTION", "OF") else None


def _replace_into(cursor: Cursor) -> Tokens | None:
    return words("INSERT", cursor.take().line) if cursor.at == 0 else None


def _modifier(cursor: Cursor) -> Tokens | None:
    return [cursor.take()][:0] if cursor.peek(-1).key in (*_WRITES, "REPLACE", "LOW_PRIORITY") else None


def _method_of_value(cursor: Cursor) -> Tokens | None:
    """Below `(...).value('.')` sqlglot no longer tells columns from other names."""
    if cursor.peek(-1).key != ")" or not cursor.peek().is_name or cursor.peek(2).key != "(":
        return None
    cursor.at += 2
    line, arguments = cursor.token.line, cursor.group()
    if not any(token.is_name for token in arguments):
        return []
    return [*words("|| CONCAT (", line), *arguments, *words(")", arguments[-1].line)]


def _changes_of(cursor: Cursor) -> Tokens | None:
    """`CHANGETABLE(CHANGES t, @since)` and `APPENDS(TABLE t, NULL, NULL)` give rows of the table."""
    if cursor.peek().key != "(" or cursor.peek(2).key not in ("CHANGES", "TABLE"):
        return None
    cursor.take()
    table = split(cursor.group())[0][1:]
    return [replace(table[0], spaced=True), *table[1:]]


def _qualified_targets(cursor: Cursor) -> Tokens | None:
    """T-SQL passes over any qualifier in the column list of an INSERT."""
    start = cursor.at
    cursor.until("(", "SELECT", "VALUES")
    head, listed = cursor.tokens[start : cursor.at], cursor.group()
    if not any(token.key == "." for token in listed) or not all(t.is_name or t.key in (".", ",") for t in listed):
        return None
    if listed[0].key in ("SELECT", "WITH"):
        return None
    kept = [token for token, after in pairwise([*listed, cursor.peek(-1)]) if "." not in (token.key, after.key)]
    return [*head, *words("(", head[-1].line), *kept, cursor.peek(-1)]


def _on_empty(cursor: Cursor) -> Tokens | None:
    """What a column of JSON_TABLE is where its path finds nothing."""
    length = 2 if cursor.key == "DEFAULT" else 1
    if cursor.peek(length).key != "ON" or cursor.peek(length + 1).key not in ("EMPTY", "ERROR"):
        return None
    cursor.at += length + 2
    return []


def _pipe_operator(cursor: Cursor) -> Tokens | None:
    """`|> DROP`, `|> SET` and `|> RENAME` are stars with a modifier."""
    modifier = _PIPED_STARS.get(cursor.key)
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


def _interval_fields(cursor: Cursor) -> Tokens | None:
    """`(a - b) DAY(4) TO SECOND` says how to show the difference."""
    if cursor.peek(-1).key != ")" or cursor.peek().key not in ("(", "TO"):
        return None
    cursor.take()
    cursor.group()
    if cursor.accept("TO"):
        cursor.take()
        cursor.group()
    return []


def _partitioned_join(cursor: Cursor) -> Tokens | None:
    """`t PARTITION BY (a) RIGHT JOIN u` only adds rows."""
    if not cursor.accept("PARTITION", "BY") or not cursor.group():
        return None
    return [] if cursor.key in ("LEFT", "RIGHT", "ON") else None


def _xml_namespaces(cursor: Cursor) -> Tokens | None:
    if not cursor.sees("WITH", "XMLNAMESPACES"):
        return None
    opener = cursor.take()
    cursor.take()
    cursor.group()
    return [opener] if cursor.accept(",") else []


def _table_hints(cursor: Cursor) -> Tokens | None:
    if cursor.peek().key != "(" or cursor.peek(2).key not in _TABLE_HINTS:
        return None
    cursor.take()
    return cursor.group()[:0]


def _bare_table_hints(cursor: Cursor) -> Tokens | None:
    is_hint = cursor.peek().key in _TABLE_HINTS and cursor.peek(2).key in (")", ",") and cursor.peek(-1).is_name
    return cursor.group()[:0] if is_hint else None


def _identity(cursor: Cursor) -> Tokens | None:
    """`IDENTITY(INT, 1, 1)` numbers the rows of a SELECT INTO."""
    line = cursor.take().line
    return words("NULL", line) if cursor.key == "(" and cursor.group() else None


def _old_system_function(cursor: Cursor) -> Tokens | None:
    return [cursor.take()][:0] if cursor.peek(-1).key == "FROM" else None


def _first_from_of_delete(cursor: Cursor) -> Tokens | None:
    """`DELETE FROM a FROM t a`."""
    is_doubled = cursor.peek(-1).key == "DELETE" and find(cursor.tokens, "FROM", start=cursor.at + 1) is not None
    return [cursor.take()][:0] if is_doubled else None


def _bulk_rowset(cursor: Cursor) -> Tokens | None:
    """`OPENROWSET(BULK 'path', ...) WITH (...)` reads a file."""
    if not cursor.sees("OPENROWSET", "(", "BULK"):
        return None
    name, path = cursor.take(), next((token for token in cursor.group() if token.kind is Kind.STRING), None)
    if cursor.accept("WITH"):
        cursor.group()
    return [replace(name, text="read_bulk"), *words("(", name.line), path, *words(")", path.line)] if path else None


def _delete_of_merge(cursor: Cursor) -> Tokens | None:
    """Oracle's `UPDATE SET ... DELETE WHERE c` is a branch of its own."""
    if cursor.tokens[0].key != "MERGE" or not cursor.accept("DELETE", "WHERE"):
        return None
    condition = cursor.until("WHEN", "LOG")
    return [*words("WHEN MATCHED AND", condition[0].line), *condition, *words("THEN DELETE", condition[-1].line)]


def _set_after_subquery(cursor: Cursor) -> Tokens | None:
    """sqlglot would take this SET for the subquery's alias."""
    is_bare = cursor.peek(-1).key == ")" and [token.key for token in cursor.tokens[:2]] == ["UPDATE", "("]
    return [*words("changed", cursor.token.line), cursor.take()] if is_bare else None


def _whole_record(cursor: Cursor) -> Tokens | None:
    """PL/SQL's `VALUES r` inserts the fields of a record."""
    if not cursor.peek().is_name:
        return None
    line, record = cursor.take().line, cursor.take()
    cursor.group()
    return [*words("SELECT", line), record, *words(". *", record.line)]


def _remove_duplicates(cursor: Cursor) -> Tokens | None:
    line = cursor.token.line
    return words("WHEN NOT MATCHED THEN INSERT ROW", line) if cursor.accept("REMOVE", "DUPLICATES") else None


def _stream(cursor: Cursor) -> Tokens | None:
    is_wrapper = cursor.peek(-1).key in ("FROM", "JOIN") and (cursor.peek().is_name or cursor.peek().key == "(")
    return [cursor.take()][:0] if is_wrapper and cursor.peek().key not in ("WHERE", "AS", "JOIN") else None


def _format_of_directory(cursor: Cursor) -> Tokens | None:
    """`DIRECTORY ['path'] USING csv [OPTIONS (...)]`, where the path may be among the options."""
    if cursor.peek(-1).key not in ("OVERWRITE", "LOCAL"):
        return None
    word, path = cursor.take(), [cursor.take()] if cursor.token.kind is Kind.STRING else []
    if not cursor.accept("USING"):
        return None
    cursor.take()
    while cursor.accept("."):
        cursor.take()
    options = split(cursor.group()) if cursor.accept("OPTIONS") else []
    return [word, *(path or (each[-1] for each in options if each and each[0].text.strip("'\"").lower() == "path"))]


def _attributes(cursor: Cursor) -> Tokens | None:
    """Teradata's `a (FORMAT '9(4)')` and `a (INTEGER)` convert a value, and `a (NAMED b)` names it."""
    before, first, second = cursor.peek(-1), cursor.peek().key, cursor.peek(2)
    is_value = before.key not in _BEFORE_BRACKETS and (before.key == ")" or before.kind is not Kind.SYMBOL)
    if first in ("FORMAT", "TITLE"):
        is_attribute = second.kind is Kind.STRING
    else:
        is_attribute = first == "NAMED" or (
            first in _TERADATA_TYPES and cursor.token.spaced and second.key in ("(", ")", ",")
        )
    if not (is_value and is_attribute and second.kind is not Kind.BATCH):
        return None
    inside = cursor.group()
    named = find(inside, "NAMED")
    return [] if named is None else [*words("AS", inside[named].line), *inside[named + 1 : named + 2]]


_EVERYWHERE: dict[str, tuple[Repair, ...]] = {
    "OVERRIDING": (_dropping("OVERRIDING", "SYSTEM", "VALUE"), _dropping("OVERRIDING", "USER", "VALUE")),
    "WHERE": (_dropping("WHERE", "CURRENT", "OF", and_tokens=1),),
    ".": (_empty_database,),
    "REPLACE": (_replace_into,),
    "UPSERT": (_replace_into,),
}
_BY_FAMILY: dict[str, dict[str, tuple[Repair, ...]]] = {
    "tsql": {
        "TOP": (_top_of_write,),
        ".": (_method_of_value,),
        "CHANGETABLE": (_changes_of,),
        "INSERT": (_qualified_targets,),
        "::": (_old_system_function,),
        "WITH": (_xml_namespaces, _table_hints),
        "(": (_bare_table_hints,),
        "IDENTITY": (_identity,),
        "FROM": (_first_from_of_delete,),
        "OPENROWSET": (_bulk_rowset,),
        "OPTION": (_dropping("OPTION", and_group=True),),
        **dict.fromkeys("+-*/", (_compound_assignment,)),
    },
    "postgres": {
        ":": (_psql_string,),
        "FOR": (_portion,),
        "REMOVE": (_remove_duplicates,),
        "FROM": (_from_of_trim,),
        **dict.fromkeys(("DROP", "ALTER", "INSERT", "ROLLBACK", "REVOKE"), (_unreserved_word,)),
    },
    "spark": {
        "WITH": (_dropping("WITH", "SCHEMA", "EVOLUTION"),),
        "STREAM": (_stream,),
        **dict.fromkeys(_PIPED_STARS, (_pipe_operator,)),
        "DIRECTORY": (_format_of_directory,),
    },
    "oracle": {
        ":": (_trigger_row,),
        **dict.fromkeys(("NOT", "MEMBER", "SUBMULTISET"), (_member_of,)),
        **dict.fromkeys(
            ("$$PLSQL_UNIT", "$$PLSQL_LINE", "$$PLSQL_UNIT_OWNER"), (lambda cursor: words("NULL", cursor.take().line),)
        ),
        ".": (_method_of_value,),
        "PARTITION": (_partitioned_join,),
        "LOG": (_to_the_end("LOG", "ERRORS"),),
        "DELETE": (_delete_of_merge,),
        "VALUES": (_whole_record,),
        "SET": (_set_after_subquery,),
    },
    "mysql": {
        ".": (_star_of_delete,),
        **dict.fromkeys(("DEFAULT", "NULL", "ERROR"), (_on_empty,)),
        **dict.fromkeys(("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE"), (_modifier,)),
    },
    "bigquery": {
        ".": (_method_of_value,),
        **dict.fromkeys(("APPENDS", "CHANGES"), (_changes_of,)),
        **dict.fromkeys(_PIPED_STARS, (_pipe_operator,)),
    },
    "duckdb": {".": (_method_of_value,)},
    "clickhouse": {"IN": (_in_a_table,)},
    "sqlite": {"IN": (_in_a_table,)},
    "teradata": {
        "(": (_attributes,),
        **dict.fromkeys(("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"), (_interval_fields,)),
        "SEL": (_spelled_out("SELECT"),),
        "INS": (_spelled_out("INSERT"),),
        "UPD": (_spelled_out("UPDATE"),),
        "DEL": (_spelled_out("DELETE"),),
    },
}


@cache
def _repairs_of(family: str) -> dict[str, tuple[Repair, ...]]:
    own = _BY_FAMILY.get(family, {})
    return {key: (*own.get(key, ()), *_EVERYWHERE.get(key, ())) for key in own | _EVERYWHERE}


def repaired(tokens: Tokens, family: str) -> Tokens:
    repairs = _repairs_of(family)
    cursor, result, copied = Cursor(tokens), list[Token](), 0
    for at in [at for at, token in enumerate(tokens) if token.key in repairs or token.key == "%"]:
        is_attribute = tokens[at].key == "%"
        if (start := at - is_attribute) < copied:
            continue
        for repair in (_cursor_attribute,) if is_attribute else repairs[tokens[at].key]:
            cursor.at = start
            if (replacement := repair(cursor)) is not None:
                result += [*tokens[copied:start], *replacement]
                copied = cursor.at
                break
    return [*result, *tokens[copied:]] if copied else tokens
