"""Reads a quoted value without knowing the language around it."""

import re
from functools import cache
from typing import NamedTuple

_LONGEST_VALUE = 16_384
_LONGEST_LOOK_BACK = 300

_OPENING = re.compile(
    r"""
      (?P<dollar> \$(?:[a-z_]\w{0,30})?\$ )
    | q'(?P<bracket> [\[({<!|\#] )
    | (?: [nerbxuf@] | [bf]r | r[bf] | u& | _utf8\w{0,3} )? (?P<quotes> '{1,8}+ | "{1,3}+ | \\{1,3}['"] )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING_BRACKET = {"[": "]", "(": ")", "{": "}", "<": ">"}
_AFTER_A_LITERAL = re.compile(r"[\s,;)\]}]|\|\||\Z")
_CONCATENATION = re.compile(r"\s*(?:\|\||\+\s*@|\+\s)|\s+[+&]|\+[\w.()]{1,80}\+['\"]|\s*,\s*@\w+\s*,")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_PLACEHOLDER = re.compile(
    r"""
      \$?\{\{.*\}\} | \$\{[\w.:]+\} | \{[a-z_.]*\} | \{[A-Z_]+\} | \{\d\} | \{[\w.]+[(\[].*[)\]]\}
    | \$\(.+\) | \$[A-Z_][A-Z_0-9]* | \$\d
    | %[sL] | %\(\w+\)s | %[A-Z_]+% | <[A-Za-z_ -]+> | &&?[a-z_]+\.? | \?
    """,
    re.VERBOSE,
)


class Literal(NamedTuple):
    """`text[start:end]` stands between the quotes, and `after` is just past the closing one."""

    start: int
    end: int
    after: int


def read_literal(text: str, at: int) -> Literal | None:
    """The literal that opens at `at`: 'x', N'x', "x", $$x$$, q'[x]', or ''x'' and \\"x\\" within another string.

    One that never closes, as in a cut-off snippet, runs to the end of its line.
    """
    opening = _OPENING.match(text, at)
    if opening is None:
        return None
    start, limit = opening.end(), opening.end() + _LONGEST_VALUE
    quotes = opening["quotes"]
    if quotes is None:
        closing = opening["dollar"] or _CLOSING_BRACKET.get(opening["bracket"], opening["bracket"]) + "'"
    elif quotes[0] != "\\" and len(quotes) % 2 == 0 and _AFTER_A_LITERAL.match(text, start):
        return Literal(start, start, start)
    elif _closes_a_string(text, opening):
        return None
    else:
        closing = quotes
        if closed := _body_before(quotes).match(text, start, limit):
            return Literal(start, closed.end(), closed.end() + len(quotes))
    if (end := text.find(closing, start, limit)) >= 0:
        return Literal(start, end, end + len(closing))
    end = end_of(_REST_OF_LINE, text, start)
    return Literal(start, end, end)


def is_placeholder(value: str) -> bool:
    """Whether a value only names a secret that is kept elsewhere, as `${PASSWORD}` does."""
    return len(value) < 200 and _PLACEHOLDER.fullmatch(value) is not None


def run_around(run: re.Pattern[str], text: str, at: int) -> tuple[int, int]:
    """The span of the name in which a trigger stands. `run` matches its characters, and so matches backwards too."""
    return at - end_of(run, text_before(text, at)[::-1], 0), end_of(run, text, at)


def line_before(text: str, at: int) -> str:
    before = text_before(text, at)
    return before[max(before.rfind("\n"), before.rfind("\r")) + 1 :]


def text_before(text: str, at: int) -> str:
    return text[max(0, at - _LONGEST_LOOK_BACK) : at]


def end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Where a match that starts at `at` ends, or `at` if there is none. It looks only so far."""
    match = pattern.match(text, at, at + _LONGEST_VALUE)
    return match.end() if match else at


def _closes_a_string(text: str, opening: re.Match[str]) -> bool:
    """In `'password=' || secret` the second quote opens nothing."""
    if _CONCATENATION.match(text, opening.end(), opening.end() + 100):
        return True
    if not _AFTER_A_LITERAL.match(text, opening.end()):
        return False
    return line_before(text, opening.start("quotes")).count(opening["quotes"][-1]) % 2 == 1


@cache
def _body_before(quotes: str) -> re.Pattern[str]:
    """Passes over doubled quotes, and over a backslashed one unless the literal seems to end there."""
    quote = re.escape(quotes)
    return re.compile(rf"(?:{quote}{quote}|\\{quote}(?![\s,;)]|\Z)|\\\\|(?!{quote}).)*+(?={quote})", re.DOTALL)
