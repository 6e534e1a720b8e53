"""Separates a language's code from the text that it only carries: strings, arguments, values and comments.

Each function returns an outline of a text: a copy in which carried text is `CARRIED` and comments are `COMMENT`.
"""

import posixpath
import re
from collections.abc import Callable

CARRIED, COMMENT = "\0", "\1"

Outline = Callable[[str], str]

PYTHON_STRING = (
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)|\'\'\'(?:[^'\\]++|\\.|'(?!''))*+(?:\'\'\'|\Z)|'''
    r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
)
_C_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_NUMBER = r"(?<![\w.])(?<![A-Za-z]-)\d[\w.]{2,}"
_PLACEHOLDER = r"(?<=[{$])[A-Za-z_][A-Za-z_.]*\d?\b|(?<=%\()\w+\)s|(?<=%)[sd]\b"
_KEY = r"[A-Za-z_][A-Za-z_.:-]{0,80}+\d?"
_OPTION = r"(?<![\w-])(?:--[a-z][a-z_-]*+|-[A-Za-z]{1,2})\b"
# Their values describe a part of an ETL job.
_XML_ATTRIBUTES = (
    r"name|field|type|pattern|precision|length|originalLength|pos[XY]|component\w+|"
    r"(?:DTS:)?(?:ObjectName|refId|\w+Type)"
)
_WITHOUT_QUOTED_KEYS = re.compile(
    rf"""
      {_PLACEHOLDER}
    | {_OPTION}
    | (?<=\s) (?:{_XML_ATTRIBUTES}) ="[^"<]*"
    | (?<=<) /? [\w:.-]+                                                               # a tag
    | (?<![\w.:-]) {_KEY} (?= =[^=\s] | [ ]=[ ] | \( | (?<=:)(?:\s|$) )                # what a value is given to
    | (?: ^[ \t]* | [|;&][ ] ) (?: [a-z][a-z_-]*(?=[ ]-) | [A-Z][A-Za-z]+(?=[ ]") )    # a program; a property
    | ^//\S*[ ]+(?: EXEC[ ]+(?:PGM=|PROC=)?\w+ | [A-Z]+\b )                            # a JCL statement
    """,
    re.VERBOSE | re.MULTILINE,
)
# A key of JSON, but not the first value of `a ? "b" : "c"`.
_QUOTED_KEY = rf"""(?<![\w.:-]) (?<!\?") (?<!\?[ ]") {_KEY} (?= "[ ]?: )"""
_STRUCTURE = re.compile(f"{_WITHOUT_QUOTED_KEYS.pattern} | {_QUOTED_KEY}", re.VERBOSE | re.MULTILINE)
_IN_A_STRING = re.compile(f"{_PLACEHOLDER}|{_OPTION}")
_NOT_A_BREAK = re.compile(r"[^\n]")


def plain(text: str) -> str:
    """Shell, JCL, XML, YAML and JSON, and any language that is not known: all is carried but options, keys and tags."""
    return _only(_STRUCTURE, text)


def etl_job(text: str) -> str:
    """As `plain`, where `"a" : b` is a choice or a concatenation, and so no key with its value."""
    return _only(_WITHOUT_QUOTED_KEYS, text)


def own_words(text: str) -> str:
    """For a text whose data has been taken out already."""
    return text


def _with_quotes(string: str, comment: str, other: str = "(?!)", name: str = "(?!)") -> Outline:
    """A language whose data is in strings and long numbers. `other` matches lines that are not in it."""
    pattern = re.compile(
        rf"(?P<name>{name})|(?P<string>{string}|{_NUMBER})|(?P<comment>{comment})|(?P<other>{other})", re.DOTALL | re.M
    )

    def outline(found: re.Match[str]) -> str:
        if found.lastgroup == "comment":
            return _NOT_A_BREAK.sub(COMMENT, found[0])
        if found.lastgroup == "string":
            return _only(_IN_A_STRING, found[0])
        return found[0] if found.lastgroup == "name" else plain(found[0])

    return lambda text: pattern.sub(outline, text)


python = _with_quotes(PYTHON_STRING, r"#[^\n]*", other=r"^[ \t]*[!%][^\n]*")
jvm = _with_quotes(r'''""".*?(?:"""|\Z)|"(?:[^"\\\n]++|\\.)*+"?''', _C_COMMENT, name=r"'\\?.'")
power_bi = _with_quotes(
    r'"(?:[^"]++|"")*+"?', rf"{_C_COMMENT}|--[^\n]*", name=r"""\#"[^"\n]*"|'[^'\n]*'|\[[\w %#]*\]"""
)
# COBOL and Pick BASIC, whose strings end with their line.
legacy = _with_quotes(r""""[^"\n]*"?|'[^'\n]*'?|\\[^\\\n]*\\""", r"(?:\*>|^[^\n]{6}\*|(?:^|;)[ \t]*[*!])[^\n]*")

_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyw"), python),
    **dict.fromkeys((".java", ".scala", ".sc"), jvm),
    **dict.fromkeys((".dtsx", ".item", ".dsx"), etl_job),
    ".tmdl": power_bi,
}


def outline_for(path: str) -> Outline | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())


def _only(kept: re.Pattern[str], text: str) -> str:
    pieces, position = list[str](), 0
    for found in kept.finditer(text):
        pieces += _carried(text[position : found.start()]), found[0]
        position = found.end()
    return "".join([*pieces, _carried(text[position:])])


def _carried(text: str) -> str:
    return "\n".join([CARRIED * len(line) for line in text.split("\n")])
