"""Rewrites what sqlglot cannot parse, but means nothing to lineage, into what it can."""

from collections.abc import Callable

from msgspec.structs import replace

from lineage_pipeline.sql.tokens import Cursor, Kind, Token, Tokens, words

_WRITES = ("INSERT", "UPDATE", "DELETE", "MERGE")
_CURSOR_ATTRIBUTES = {"FOUND", "NOTFOUND", "ROWCOUNT", "ISOPEN", "BULK_ROWCOUNT"}
_OPERATOR_SYMBOLS = frozenset("<>@#&|~^?!=-*/%+")
_PLAIN_OPERATORS = frozenset({"=", "<", ">", "<=", ">=", "<>", "!=", "-", "+", "*", "/", "%", "=-", "*-", ">>", ">>>"})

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


def _psql_string(cursor: Cursor) -> Tokens | None:
    """`:'name'` is a constant, whatever its value."""
    if cursor.peek().kind is not Kind.STRING or cursor.peek().spaced:
        return None
    colon = cursor.take()
    return [replace(cursor.take(), spaced=colon.spaced)]


def _portion(cursor: Cursor) -> Tokens | None:
    return cursor.until("SET", "WHERE", "RETURNING")[:0] if cursor.sees("FOR", "PORTION", "OF") else None


def _replace_into(cursor: Cursor) -> Tokens | None:
    return words("INSERT", cursor.take().line) if cursor.at == 0 else None


def _modifier(cursor: Cursor) -> Tokens | None:
    return [cursor.take()][:0] if cursor.peek(-1).key in (*_WRITES, "REPLACE", "LOW_PRIORITY") else None


_EVERYWHERE: dict[str, tuple[Repair, ...]] = {
    "OVERRIDING": (_dropping("OVERRIDING", "SYSTEM", "VALUE"), _dropping("OVERRIDING", "USER", "VALUE")),
    "WHERE": (_dropping("WHERE", "CURRENT", "OF", and_tokens=1),),
    "REPLACE": (_replace_into,),
    "UPSERT": (_replace_into,),
}
_BY_FAMILY: dict[str, dict[str, tuple[Repair, ...]]] = {
    "tsql": {
        "TOP": (_top_of_write,),
        "OPTION": (_dropping("OPTION", and_group=True),),
        **dict.fromkeys("+-*/", (_compound_assignment,)),
    },
    "postgres": {":": (_psql_string,), "FOR": (_portion,)},
    "oracle": {":": (_trigger_row,), "LOG": (_to_the_end("LOG", "ERRORS"),)},
    "mysql": dict.fromkeys(("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE"), (_modifier,)),
    "teradata": {
        "SEL": (_spelled_out("SELECT"),),
        "INS": (_spelled_out("INSERT"),),
        "UPD": (_spelled_out("UPDATE"),),
        "DEL": (_spelled_out("DELETE"),),
    },
}


def repaired(tokens: Tokens, family: str) -> Tokens:
    repairs = _EVERYWHERE | _BY_FAMILY.get(family, {})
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


def with_closed_join(tokens: Tokens) -> Tokens:
    """After a join that needs no condition, sqlglot takes the ON of an upsert for one."""
    for at in range(len(tokens) - 2, 0, -1):
        if tokens[at].key == "ON" and tokens[at + 1].key in ("CONFLICT", "DUPLICATE") and tokens[at - 1].key != ")":
            tokens = [*tokens[:at], *words("LIMIT 1", tokens[at].line), *tokens[at:]]
    return tokens


def with_plain_operators(tokens: Tokens) -> Tokens:
    """Extensions bring operators of their own. To lineage, one is as good as another."""
    result: list[Token] = []
    cursor = Cursor(tokens)
    while not cursor.done:
        run = [cursor.take()]
        while _is_operator(run[-1]) and _is_operator(cursor.token) and not cursor.token.spaced:
            run.append(cursor.take())
        if run[0].key == "OPERATOR" and cursor.key == "(":
            cursor.group()
            result += words("+", run[0].line)
        elif _is_operator(run[0]) and "".join(token.key for token in run) not in _PLAIN_OPERATORS:
            result += words("+", run[0].line)
        else:
            result += run
    return result


def _is_operator(token: Token) -> bool:
    return token.kind is Kind.SYMBOL and token.key in _OPERATOR_SYMBOLS
