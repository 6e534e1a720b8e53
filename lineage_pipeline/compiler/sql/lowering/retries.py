"""Rewrites to try on a statement that did not parse. They are too risky to apply to every statement."""

from itertools import pairwise

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, words

_OPERATOR_SYMBOLS = frozenset("<>@#&|~^?!=-*/%+")
_PLAIN_OPERATORS = frozenset({"=", "<", ">", "<=", ">=", "<>", "!=", "-", "+", "*", "/", "%", "=-", "*-", ">>", ">>>"})


def without_continuations(tokens: Tokens) -> Tokens:
    """For SQL*Plus, a hyphen that ends a line only joins it to the next."""
    return [token for token, after in pairwise([*tokens, tokens[-1]]) if token.key != "-" or not after.starts_line]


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


def without_repeated_calls(tokens: Tokens) -> Tokens:
    """To lineage, `replace(replace(a, 'x', ''), 'y', '')` is its inner call. Cleaning macros nest hundreds."""
    opened: list[int] = []
    closing: dict[int, int] = {}
    dropped: set[int] = set()
    for at, token in enumerate(tokens):
        if token.key == "(":
            opened.append(at)
        elif token.key == ")" and opened:
            closing[start := opened.pop()] = at
            is_repeated = start + 2 in closing and tokens[start - 1].key == tokens[start + 1].key
            rest = tokens[closing[start + 2] + 1 : at] if is_repeated and tokens[start + 1].is_name else ()
            if rest and all(other.key == "," or other.kind in (Kind.STRING, Kind.NUMBER) for other in rest):
                dropped.update((start - 1, start, *range(at - len(rest), at + 1)))
    return [token for at, token in enumerate(tokens) if at not in dropped]
