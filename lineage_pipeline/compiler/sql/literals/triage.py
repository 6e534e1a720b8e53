"""A quick test for whether a statement can hold data at all, so that most queries skip the full search."""

from functools import lru_cache

from lineage_pipeline.compiler.sql.literals.expressions import HASHES, JSON_KEY, SHORT_NUMBER
from lineage_pipeline.compiler.sql.literals.names import STARTS_AS_SQL
from lineage_pipeline.compiler.sql.literals.select_lists import AGGREGATES, NO_COLUMNS
from lineage_pipeline.compiler.sql.tokens import NUMBER, STRING, Tokens, keywords
from lineage_pipeline.core.redaction.calls import TAKE_A_LOGIN
from lineage_pipeline.core.redaction.personal import is_sensitive, looks_like_data

_STARTS_QUERY = keywords("SELECT WITH ( CREATE INSERT DELETE")
_CLAUSES = keywords("SELECT FROM JOIN USING APPLY LATERAL ON WHERE GROUP HAVING QUALIFY ORDER LIMIT")
_MAY_HOLD_DATA = keywords(
    "VALUES VALUE FORMAT ' SET UPDATE DEFAULT := DECLARE LET FOREACH EXEC EXECUTE CALL PERFORM PREPARE OPEN RETURN "
    "RAISE RAISERROR PRINT THROW SIGNAL RESIGNAL RETURNING SEL PROGRAM DUAL FUNCTION PROCEDURE PROC PACKAGE TRIGGER "
    "USER ROLE CREDENTIAL KEY CERTIFICATE SUBSCRIPTION BEGIN"
) | {function.upper() for function in TAKE_A_LOGIN}


def may_hold_data(tokens: Tokens) -> bool:
    """False only where a closer look would find nothing."""
    keys = [token.key for token in tokens]
    others = [token for token in tokens if not token.key]
    distinct = set(keys)
    if distinct.isdisjoint(("VALUES", "FORMAT", "'", "EXEC")) and not any(
        token.kind is STRING or (token.kind is NUMBER and len(token.text) > SHORT_NUMBER) for token in others
    ):
        return False
    if keys[0] not in _STARTS_QUERY or not distinct.isdisjoint(_MAY_HOLD_DATA):
        return True
    if any(map(_is_telling_word, {token.text for token in tokens if token.key})):
        return True
    if any(_is_telling_text(token.text) for token in others):
        return True
    if "INSERT" in distinct and not _fills_listed_columns(keys):
        return True
    if "INTO" in keys[2:] or keys.count("SELECT") > keys.count("FROM") or _may_call_in_from(keys):
        return True
    return not all(_selects_a_column(keys, at) for at, key in enumerate(keys) if key == "SELECT")


@lru_cache(maxsize=16_384)
def _is_telling_word(word: str) -> bool:
    return word[0] == "@" or is_sensitive(word) or bool(HASHES.search(word.upper()))


@lru_cache(maxsize=4_096)
def _is_telling_text(text: str) -> bool:
    """Of a string, a number or a quoted name."""
    value = text if text[0].isdigit() else text[1:-1]
    is_plain = text[0] in "'\"`[" or text[0].isdigit()
    return (
        not is_plain
        or "?" in value
        or "=" in value
        or "$" in value  # Whether a client's variable is a name depends on the strings that use it.
        or looks_like_data(value)
        or bool(JSON_KEY.search(value))
        or bool(STARTS_AS_SQL.match(value))
        or _is_telling_word(value or " ")
    )


def _may_call_in_from(keys: list[str]) -> bool:
    """Whether a table function could stand here, as in `FROM f(` or `FROM t, s.f(`."""
    in_from = [False]
    for before, key, after in zip(keys, keys[1:], [*keys[2:], ")"], strict=False):
        if key == "(":
            is_literal = not after
            if in_from[-1] and (before not in ("FROM", "JOIN", ",", "AS") or is_literal):
                return True
            in_from.append(in_from[-1])
        elif key == ")" and len(in_from) > 1:
            in_from.pop()
        elif key in _CLAUSES:
            in_from[-1] = key in ("FROM", "JOIN", "USING", "APPLY", "LATERAL")
    return False


def _fills_listed_columns(keys: list[str]) -> bool:
    """`INSERT INTO t (a, b) SELECT ... FROM`, with a table behind each SELECT."""
    select = keys.index("SELECT") if "SELECT" in keys else 0
    is_listed = (
        keys[select - 1] == ")"
        and keys[:select].count("(") == 1
        and all(map(_is_plain, keys[:select]))
        and {"PARTITION", "WITH"}.isdisjoint(keys[:select])
    )
    return keys[0] == "INSERT" and is_listed and keys.count("SELECT") == keys.count("FROM") == keys.count("INSERT")


def _is_plain(key: str) -> bool:
    return key in ("", "(", ")", ",", ".") or key[0].isalpha() or key[0] in "_#"


def _selects_a_column(keys: list[str], select: int) -> bool:
    """Whether the first output surely is no constant."""
    start = select + (2 if keys[select + 1 : select + 2] == ["DISTINCT"] else 1)
    first, second, _, fourth = [*keys[start : start + 4], "", "", "", ""][:4]
    if first == "*" or (first in AGGREGATES and second == "("):
        return True
    is_name = first[:1].isalpha() and first not in NO_COLUMNS and first not in ("TOP", "ALL", "ON")
    return first == "CASE" or (is_name and (second in (",", "FROM", "AS") or (second == "." and fourth != "(")))
