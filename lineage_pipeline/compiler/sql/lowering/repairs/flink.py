"""Repairs for the windows and patterns of Flink and other streaming engines."""

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, find_any, keywords, split, words

WINDOWS = ("TUMBLE", "HOP", "CUMULATE", "SESSION")
_UNITS = keywords("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND NANOSECOND")
_BOUNDS = ("window_start", "window_end", "window_time")


def window_function(cursor: Cursor) -> Tokens | None:
    """`TABLE(TUMBLE(TABLE t, DESCRIPTOR(at), ...))` is `t` with the window's bounds, which come from `at`."""
    if cursor.peek(-1).key not in ("FROM", "JOIN") and cursor.key != "TABLE":
        return None
    call = Cursor(cursor.group()) if cursor.accept("TABLE") else cursor
    if call.key not in WINDOWS or call.peek().key != "(":
        return None
    function, arguments = (
        call.take(),
        [part[2:] if part[1:] and part[1].key == "=>" else part for part in split(call.group())],
    )
    descriptors = [part[2:-1] for part in arguments if part[0].key == "DESCRIPTOR"]
    if len(arguments) < 2:
        return None
    time, line = (descriptors or arguments[1:])[0], function.line
    data = arguments[0][arguments[0][0].key == "TABLE" : find_any(arguments[0], ("PARTITION",))]
    bounds: list[Token] = []
    for bound in _BOUNDS if descriptors else _BOUNDS[:2]:  # RisingWave has no descriptor, and no `window_time`.
        bounds += [*words(f", {function.key}_{bound.partition('_')[2]} (", line), *time, *words(f") AS {bound}", line)]
    return [*words("( SELECT *", line), *bounds, *words("FROM", line), *data, *words(")", line)]


def time_limit(cursor: Cursor) -> Tokens | None:
    """`PATTERN (a b) WITHIN INTERVAL '1' HOUR`, and the `SUBSET u = (a, b)` that may follow a pattern."""
    is_limit = cursor.sees("WITHIN", "INTERVAL") or (cursor.key == "SUBSET" and cursor.peek(2).key == "=")
    return cursor.until("DEFINE")[:0] if is_limit and any(token.key == "DEFINE" for token in cursor.tokens) else None


def as_of_a_time(cursor: Cursor) -> Tokens | None:
    """`JOIN rates FOR SYSTEM_TIME AS OF o.seen`, which few parsers take."""
    if not cursor.accept("FOR", "SYSTEM_TIME", "AS", "OF"):
        return None
    cursor.take()
    while cursor.accept("."):
        cursor.take()
    cursor.group()
    return []


def session_group(cursor: Cursor) -> Tokens | None:
    """`GROUP BY SESSION(at, INTERVAL '1' HOUR)`, where parsers take the word for a keyword."""
    is_key = cursor.peek(-1).key in ("BY", ",") and cursor.peek().key == "("
    return [replace(cursor.take(), text="SESSION_GROUP")] if is_key else None


def time_unit(cursor: Cursor) -> Tokens | None:
    """`TIMESTAMPDIFF(DAY, a, b)` becomes `TIMESTAMPDIFF_DAY(a, b)`, since most parsers look for the unit last."""
    function, bracket, unit, comma = cursor.take(), cursor.take(), cursor.take(), cursor.take()
    if bracket.key != "(" or unit.key not in _UNITS or comma.key != ",":
        return None
    return [replace(function, text=f"{function.key}_{unit.key}"), bracket]


def with_standard_quotes(tokens: Tokens) -> Tokens:
    """No parser takes both backticks and MATCH_RECOGNIZE."""
    return [
        replace(token, text=f'"{token.text[1:-1]}"') if token.kind is Kind.QUOTED and token.text[0] == "`" else token
        for token in tokens
    ]
