"""Splits COBOL in fixed or free format into tokens, and expands COPY statements."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from lineage_pipeline.sdk.budget import Budget
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined

_MOST_COPIES = 5_000
_FIRST_COLUMN = 7
_BEFORE_CONTINUATION = re.compile(r"""^\s*['"]?""")
_FREE = re.compile(
    r"^(?:.{0,12}(?:>>\s*|\$\s*SET\s+)SOURCE.*FREE| {0,6}(?:(?:ID\w*|DATA|PROCEDURE)\s+DIVISION|PROGRAM-ID)\b|"
    r" {0,4}\d\d?\s+[A-Z][\w-]*\s*(?:\.|PIC\b))",
    re.IGNORECASE | re.MULTILINE,
)
_REMARK = re.compile(r"\s*(?:AUTHOR|INSTALLATION|DATE-WRITTEN|DATE-COMPILED|SECURITY|REMARKS)\s*\.", re.IGNORECASE)
_DIVISION = re.compile(r"\s*(?:\w+\s+DIVISION|PROGRAM-ID)\b", re.IGNORECASE)
_DIRECTIVE = re.compile(r"\s*(?:>>|\$SET\b|(?:EJECT|SKIP[123])\.?\s*$|TITLE\s+['\"])", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(r"""(?:[^'"*]++|'[^']*+'?|"[^"]*+"?|\*(?!>))*+""")
_TOKEN = re.compile(
    r"""(?P<exec>EXEC(?:UTE)?\s+(?=(?:SQL|CICS|DLI|SQLIMS)\b)(?P<body>.*?)(?:END-EXEC|\Z))"""
    r"""|PIC(?:TURE)?\s+(?:IS\s+)?(?P<picture>\S+?)(?=[.,;]?(?:\s|\Z))|==.*?=="""
    r"""|[XNGZ]?(?:'(?:[^'\n]|'')*+'?|"(?:[^"\n]|"")*+"?)|[+-]?\d*\.\d+|[+-]\d+(?![\w-])|[\w#$@][\w#$@-]*|[^\s,;]""",
    re.IGNORECASE | re.DOTALL,
)
_INCLUDE = re.compile(r"SQL\s+INCLUDE\s+['\"]?([\w#$@.-]+)", re.IGNORECASE)
# These come with DB2, CICS and MQ, and hold no field of the user's.
_SUPPLIED = re.compile(r"SQLCA|SQLDA|ORACA|DFH\w+|CMQ\w*|CEEIGZCT")


class Token(NamedTuple):
    """A token. `word` is in upper case unless it is a literal. An EXEC block's or a picture's text is in `body`."""

    word: str
    place: Span
    body: Text | None = None

    @property
    def text(self) -> Text:
        """The word with its place."""
        return Text(self.word, ((0, self.place),) if self.word.isascii() else self.place)

    @property
    def literal(self) -> str | None:
        return self.word[1:].removesuffix(self.word[0]).strip() if self.word[:1] in ("'", '"') else None


class Problem(NamedTuple):
    place: Span
    code: GapCode
    reason: str


def code_of(text: str, file: str) -> Text:
    """Without sequence numbers and comments, and with continued lines made whole."""
    written, lines = text.split("\n"), text.expandtabs(8).split("\n")
    is_free = _FREE.search(text) is not None
    # Text past column 80 shows that the compiler's margin is not at 72.
    margin = None if any(len(line.rstrip()) > 80 and line[6] == " " and "*>" not in line for line in lines) else 72
    pieces, in_remark = [Text.written("", file=file)], False
    for number, line in enumerate(lines, 1):
        end = None if "\t" in written[number - 1][:72] else margin  # How wide its author's tabs were is not known.
        indicator, code = (" ", line) if is_free else (line[6:7] or " ", line[_FIRST_COLUMN:end])
        if indicator not in " -" or _DIRECTIVE.match(code) or (is_free and code.startswith("*")):
            continue
        in_remark = bool(_REMARK.match(code)) or (in_remark and not _DIVISION.match(code))
        found = _BEFORE_COMMENT.match(code)
        if not in_remark and found and (code := found[0].rstrip()):
            whole, start = Text.written(written[number - 1], number, file=file), 0 if is_free else _FIRST_COLUMN
            piece = (whole.changed(line) if "\t" in whole else whole).part(start, start + len(code))
            if indicator == "-":
                pieces.append(piece.sub(_BEFORE_CONTINUATION, lambda _: ""))
            else:
                pieces += [Text("\n", piece.span(0, 0)), piece]
    return joined(pieces)


class Copier:
    """Expands copybooks. `load` gives a copybook's code by its name, as seen from a file."""

    def __init__(self, load: Callable[[str, str], Text | None]) -> None:
        self.problems: list[Problem] = []
        self._load = load
        self._open: list[str] = []
        self._copies = Budget(_MOST_COPIES)

    def tokens(self, code: Text) -> Iterator[Token]:
        stream = lexed(code)
        for token in stream:
            if token.word in ("COPY", "REPLACE"):
                words = list(takewhile(lambda token: token.word != ".", stream))
                if token.word == "COPY" and words:
                    yield from self._copied(words[0].literal or words[0].word, token.place, _replacements(words))
                elif words and words[0].word != "OFF":
                    self.problems.append(Problem(token.place, GapCode.STATEMENT_UNSUPPORTED, "REPLACE is not applied"))
            elif token.word == "EXEC" and token.body and (included := _INCLUDE.match(token.body)):
                yield from self._copied(included[1].upper(), token.place, ())
            else:
                yield token

    def _copied(self, name: str, place: Span, replacements: Sequence[tuple[str, str]]) -> Iterator[Token]:
        self._copies.spend()
        if name in self._open or (code := self._load(name, place.file)) is None:
            if not _SUPPLIED.fullmatch(name):
                self.problems.append(Problem(place, GapCode.INCLUDE_NOT_FOUND, f"the copybook {name} is missing"))
            return
        if replacements:
            pattern = "|".join(f"({old})" for old, _ in replacements)
            found = re.finditer(pattern, code, re.IGNORECASE)
            code = code.substituted((*match.span(), replacements[(match.lastindex or 1) - 1][1]) for match in found)
        self._open.append(name)
        yield from self.tokens(code)
        self._open.pop()


def lexed(code: Text) -> Iterator[Token]:
    for found in _TOKEN.finditer(code):
        place = code.span(*found.span())
        if found["exec"]:
            yield Token("EXEC", place, code.part(*found.span("body")))
        elif found["picture"]:
            yield Token("PIC", place, Text(found["picture"].upper(), place))
        else:
            yield Token(found[0] if found[0][0] in "'\"" else found[0].upper(), place)


def _replacements(words: Sequence[Token]) -> list[tuple[str, str]]:
    """Each as a pattern and what stands in its place. A tag such as `:X:` is part of a word."""
    pairs = []
    for at in range(2, len(words) - 1):
        if words[at].word == "BY" and (old := words[at - 1].word.strip("=").split()):
            part = words[at - 2].word
            before = r"(?<![\w-])" if old[0][0].isalnum() and part != "TRAILING" else ""
            after = r"(?![\w-])" if old[-1][-1].isalnum() and part != "LEADING" else ""
            pairs.append((before + r"\s+".join(map(re.escape, old)) + after, words[at + 1].word.strip("=").strip()))
    return pairs
