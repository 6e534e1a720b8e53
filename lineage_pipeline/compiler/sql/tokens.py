"""Tokens, and a cursor for reading statements from them."""

from collections.abc import Container, Iterator, Sequence
from enum import Enum, auto

from msgspec import Struct


class Kind(Enum):
    WORD = auto()
    QUOTED = auto()
    STRING = auto()
    NUMBER = auto()
    SYMBOL = auto()
    COMMAND = auto()  # a line for the client, such as psql's `\i`
    BATCH = auto()  # GO, `/`, a custom delimiter; and the end of the text


# For code that runs once for each token: Python 3.11 takes ten times as long to look a member up in its enum.
WORD, QUOTED, STRING, NUMBER, SYMBOL = Kind.WORD, Kind.QUOTED, Kind.STRING, Kind.NUMBER, Kind.SYMBOL
COMMAND, BATCH = Kind.COMMAND, Kind.BATCH


class Token(Struct, gc=False):
    """A word, a symbol or a literal.

    `key` is a word in upper case, a symbol as it is, and empty for the rest.

    `start` is its offset in the text, and -1 for a token of our own making. The lexer counts `line` in the text, and
    a reading makes it the line in the file. A literal that holds data is `shown` without it, also to the parser.
    """

    kind: Kind
    text: str
    key: str
    line: int
    spaced: bool = True
    starts_line: bool = False
    start: int = -1
    shown: str = ""

    @property
    def is_name(self) -> bool:
        return self.kind is WORD or self.kind is QUOTED


Tokens = Sequence[Token]

_OPENERS = {"(", "["}
_CLOSERS = {")", "]"}
_NESTING = {*_OPENERS, *_CLOSERS, "CASE", "END"}


class Unreadable(Exception):
    """A statement's syntax is not what its first keywords call for. The message quotes none of its text."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line


def keywords(text: str) -> frozenset[str]:
    return frozenset(text.split())


def words(text: str, line: int) -> list[Token]:
    """Tokens of our own making, to splice into a statement."""
    return [Token(Kind.WORD if word.isalpha() else Kind.SYMBOL, f"{word} ", word, line) for word in text.split()]


def outermost(tokens: Tokens, start: int = 0, keys: Container[str] | None = None) -> Iterator[int]:
    """The positions that lie outside all brackets and CASE expressions, the opening brackets included.

    With `keys`, only those where one of them stands.
    """
    depth = cases = 0
    for at in range(start, len(tokens)):
        key = tokens[at].key
        if not (depth or cases) and (keys is None or key in keys):
            yield at
        if key not in _NESTING:
            continue
        if key in _OPENERS:
            depth += 1
        elif key in _CLOSERS:
            depth -= 1
        elif key == "CASE" and depth == 0:
            cases += 1
        elif key == "END" and depth == 0 and cases:
            cases -= 1


def find(tokens: Tokens, *keys: str, start: int = 0) -> int | None:
    """The first outermost position at which the keys stand in a row."""
    for at in outermost(tokens, start, keys[:1]):
        if tuple([token.key for token in tokens[at : at + len(keys)]]) == keys:
            return at
    return None


def find_any(tokens: Tokens, keys: Container[str], start: int = 0) -> int:
    """The first outermost position of one of the keys, or the end."""
    return next(outermost(tokens, start, keys), len(tokens))


def split(tokens: Tokens, *separators: str) -> list[Tokens]:
    cuts = list(outermost(tokens, 0, separators or (",",)))
    parts = (tokens[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True))
    return [part for part in parts if part]


def spelled(tokens: Tokens) -> str:
    """The tokens on one line."""
    return "".join([" " + token.text if token.spaced else token.text for token in tokens]).lstrip()


class Cursor:
    def __init__(self, tokens: Tokens, at: int = 0) -> None:
        self.tokens = tokens
        self.at = at

    @property
    def _end(self) -> Token:
        return Token(BATCH, "", "", self.tokens[-1].line if self.tokens else 1)

    @property
    def done(self) -> bool:
        return self.at >= len(self.tokens)

    @property
    def token(self) -> Token:
        return self.tokens[self.at] if 0 <= self.at < len(self.tokens) else self._end

    @property
    def key(self) -> str:
        return self.tokens[self.at].key if 0 <= self.at < len(self.tokens) else ""

    def peek(self, ahead: int = 1) -> Token:
        at = self.at + ahead
        return self.tokens[at] if 0 <= at < len(self.tokens) else self._end

    def take(self) -> Token:
        token = self.token
        self.at += 1
        return token

    def sees(self, *keys: str) -> bool:
        return self.key == keys[0] and (len(keys) == 1 or self._sees_all(keys))

    def _sees_all(self, keys: tuple[str, ...]) -> bool:
        return all(self.peek(ahead).key == key for ahead, key in enumerate(keys))

    def accept(self, *keys: str) -> bool:
        """Pass the keys if they all stand here, in this order."""
        if seen := self.key == keys[0] and (len(keys) == 1 or self._sees_all(keys)):
            self.at += len(keys)
        return seen

    def accept_any(self, *keys: str) -> str:
        return self.take().key if self.key in keys else ""

    def expect(self, *keys: str) -> None:
        if not self.accept(*keys):
            raise Unreadable(f"{' '.join(keys)} is missing", self.token.line)

    def group(self) -> Tokens:
        """What stands in the brackets that open here; nothing if none do."""
        if self.key not in _OPENERS:
            return []
        start, depth = self.at + 1, 0
        for at in range(self.at, len(self.tokens)):
            if (key := self.tokens[at].key) in _OPENERS:
                depth += 1
            elif key in _CLOSERS and (depth := depth - 1) == 0:
                self.at = at + 1
                return self.tokens[start:at]
        raise Unreadable("a bracket is never closed", self.token.line)

    def until(self, *keys: str) -> Tokens:
        """All before the first outermost of the keys; never past a semicolon or the end of a batch."""
        start, tokens = self.at, self.tokens
        stops = outermost(tokens, start, {*keys, ";", ""})  # The end of a batch has no key.
        self.at = next((at for at in stops if tokens[at].key in keys or ends_statement(tokens[at])), len(tokens))
        return tokens[start : self.at]

    def rest(self) -> Tokens:
        start, self.at = self.at, len(self.tokens)
        return self.tokens[start:]


def ends_statement(token: Token) -> bool:
    return token.key == ";" or token.kind is BATCH
