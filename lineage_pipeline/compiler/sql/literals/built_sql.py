"""Finds the data in strings that a routine joins into dynamic SQL.

In `SET @who = 'ada'; SET @t = 'users'; EXEC('DELETE ' + @t + ' WHERE login = ''' + @who + '''')`, `'users'` turns out
to be a name and stays, while `'ada'` is withheld.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.edits import Edit
from lineage_pipeline.compiler.sql.literals.expressions import results_of_case
from lineage_pipeline.compiler.sql.literals.nesting import Group, Items, find, flat, key_at, name_of, split
from lineage_pipeline.compiler.sql.literals.table_arguments import NAME_QUOTES, TABLE_NAME, suggests_a_table
from lineage_pipeline.compiler.sql.strings import unquoted, written_offsets
from lineage_pipeline.compiler.sql.tokens import Kind, Token, keywords
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import looks_like_data

_MOST_PIECES = 5_000
_UNKNOWN = "x"
_PASS_TEXT_ON = keywords("CAST CONVERT LOWER UPPER TRIM LTRIM RTRIM QUOTENAME QUOTE_IDENT COALESCE ISNULL NVL TO_CHAR")
_QUOTE_TEXT = keywords("QUOTE_LITERAL QUOTE_NULLABLE QUOTE")
_SQL_WORD = re.compile(
    r"\b(?:select|insert|update|delete|merge|from|join|into|where|set|and|or|on|as|by|exec|execute|table|union|case|end)\b",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"\s*(?:(?:insert|merge)\s+into|delete\s+from|update\s+\S+\s+set|(?:create|alter|drop|truncate)\s+(?:\w+\s+){0,3}"
    r"(?:table|view)|with\s+\w+\s+as|select\s.*\bfrom)\b",
    re.IGNORECASE | re.DOTALL,
)
_SQL_MARK = re.compile(r"""^\s|\s$|[\n'"()\[\],=;#%]|^[.@]|\.$""")
_FORMAT_SLOT = re.compile(r"%(?:(\d+)\$)?-?\d*([sILditT%])")


class Piece(NamedTuple):
    """Text that starts at `offset` in the value of a string `token`. With no token, it stands in for something else."""

    text: str
    token: Token | None = None
    offset: int = 0


# Pieces in order. A variable's are shared, not copied, so that a thousand additions to one string stay cheap.
Rope = Piece | tuple["Rope", ...]
_SPACE, _QUOTE = Piece(" "), Piece("'")


class BuiltSql:
    """Follows string variables to the places where they are run as SQL.

    `find_edits` takes the data out of a text of SQL. `edits` has an entry for each string that was run.
    """

    def __init__(self, dialect: Dialect, find_edits: Callable[[str], Sequence[Edit]]) -> None:
        self.edits: dict[int, list[Edit]] = {}
        self._dialect = dialect
        self._find_edits = find_edits
        self._variables: dict[str, Rope] = {}
        self._unused: set[str] = set()
        self._holders: dict[int, str] = {}
        self._combined: set[str] = set()
        self._is_dynamic = False
        self._passed_names: set[int] = set()

    def __bool__(self) -> bool:
        """Whether any variable holds text."""
        return bool(self._variables)

    def assign(self, variable: str, value: Items, *, adds: bool = False) -> None:
        """A value that nothing has used yet may be that of another branch, so it stays beside the new one."""
        rope = self._concatenation(value)
        self._holders.update((token.start, variable) for token in flat(value) if token.kind is Kind.STRING)
        if adds or variable in self._unused:
            rope = (self._variables.get(variable, ()), *(() if adds else (_SPACE,)), rope)
        self._variables[variable] = rope
        self._unused.add(variable)

    def run(self, value: Items) -> None:
        pieces = _pieces(self._concatenation(value))
        if len(value) > 1 or (value and value[0].kind is not Kind.STRING and any(piece.token for piece in pieces)):
            self._is_dynamic = True
            self._holders.update((token.start, "") for token in flat(value) if token.kind is Kind.STRING)
        edits: dict[int, list[list[Edit]]] = {}
        starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        found: list[list[Edit]] = [[] for _ in pieces]
        if any(piece.token for piece in pieces):
            for start, end, new in self._find_edits("".join(piece.text for piece in pieces)):
                at = bisect_right(starts, start) - 1
                while at < len(pieces) and starts[at] < end:
                    found[at].append(
                        Edit(max(start, starts[at]) - starts[at], min(end, starts[at + 1]) - starts[at], new)
                    )
                    at += 1
        for piece, own in zip(pieces, found, strict=True):
            if piece.token:
                uses = edits.setdefault(piece.token.start, [])
                if not piece.offset or not uses:
                    uses.append([])
                uses[-1] += self._in_the_source(piece.token, piece, own)
        for start, uses in edits.items():
            # What any statement needs as a name has to stay.
            self.edits[start] = min([*uses, self.edits.get(start, uses[0])], key=_length)

    def pass_on(self, routine: str, argument: Items) -> None:
        """A routine may put its argument into dynamic SQL of its own, as a table's name."""
        parameter = ""
        if key_at(argument, 1) in ("=", "=>", ":=") and isinstance(argument[0], Token):
            parameter, argument = argument[0].text, argument[2:]
        for token in flat(argument):
            if suggests_a_table(routine, parameter, token.text, builds_sql=self._is_dynamic):
                held = self._variables.get(name_of(token), ()) if token.is_name else self._term([token])
                names = (piece for piece in _pieces(held) if TABLE_NAME.fullmatch(NAME_QUOTES.sub("", piece.text)))
                self._passed_names.update(piece.token.start for piece in names if piece.token)

    def run_if_statement(self, value: Items) -> None:
        """For a value that a cursor may fetch or a routine be handed, to run it."""
        first = value[0]
        if isinstance(first, Token) and (first.kind is Kind.STRING or name_of(first) in self._variables):
            rope = self._variables.get(name_of(first), ()) if first.is_name else self._term([first])
            if _STATEMENT.match("".join(piece.text for piece in _pieces(rope)[:3])):
                self.run(value)

    def could_be_sql(self, token_start: int, edit: Edit, text: str) -> bool:
        """Whether an edit might take out a part of a statement. Branches can make the joined text wrong."""
        if token_start in self._passed_names:
            return not looks_like_data(text[edit.start : edit.end])
        if (variable := self._holders.get(token_start)) is None:
            return False
        removed = text[edit.start : edit.end]
        if not edit.new.strip() or _SQL_WORD.search(removed):
            return True
        if not self._is_dynamic or (looks_like_data(removed) and " " not in removed):
            return False
        is_unseen = variable in self._combined and token_start not in self.edits
        return is_unseen or bool(_SQL_MARK.search(removed)) or (edit.new == MASK and text[edit.start - 1] not in "'\"$")

    def _in_the_source(self, token: Token, piece: Piece, edits: list[Edit]) -> list[Edit]:
        edits = [edit for edit in edits if piece.text[edit.start : edit.end].strip(" \t\n'%")]
        written = written_offsets(token, self._dialect) if edits else ()
        return [
            Edit(token.start + written[piece.offset + start], token.start + written[piece.offset + end], new)
            for start, end, new in edits
        ]

    def _concatenation(self, items: Items) -> Rope:
        return tuple(self._term(term[: find(term, ("::", "AS", "COLLATE"))]) for term in split(items, ("||", "+")))

    def _term(self, term: Items) -> Rope:
        last = term[-1] if term else None
        if isinstance(last, Group):
            return self._call(last) if len(term) <= 2 else Piece(_UNKNOWN)
        tokens = [item for item in term if isinstance(item, Token)]
        if tokens and all(token.kind in (Kind.STRING, Kind.NUMBER) for token in tokens):
            return tuple(Piece(unquoted(token, self._dialect, line_break="\r"), token) for token in tokens)
        if last and last.is_name and (len(term) == 1 or key_at(term, len(term) - 2) in (":", ".")):
            self._unused.discard(name_of(last))
            self._combined.add(name_of(last))
            return self._variables.get(name_of(last), Piece(_UNKNOWN))
        return Piece(_UNKNOWN)

    def _call(self, group: Group) -> Rope:
        function, written = group.function, results_of_case(group) if group.key == "CASE" else split(group.items)
        if group.is_query or not written:
            return Piece(_UNKNOWN)
        if function in ("CHAR", "CHR", "NCHAR"):
            code = written[0][0].text if isinstance(written[0][0], Token) else ""
            return Piece({"39": "'", "10": "\n", "13": "\n"}.get(code, " "))
        is_known = group.key != "(" or not function or function in _PASS_TEXT_ON or function in _QUOTE_TEXT
        if not is_known and function not in ("CONCAT", "FORMAT", "REPLACE"):
            return Piece(_UNKNOWN)
        arguments = [self._concatenation(argument) for argument in written[function == "CONVERT" :]]
        if function == "FORMAT":
            return _formatted(arguments[0], arguments[1:])
        if function == "REPLACE" and len(arguments) == 3:
            return _replaced(*arguments)
        if function in _QUOTE_TEXT:
            return _QUOTE, arguments[0], _QUOTE
        if function == "CONCAT" or len(arguments) == 1:
            return tuple(arguments)
        return tuple((argument, _SPACE) for argument in arguments)


def _formatted(template: Rope, values: list[Rope]) -> Rope:
    position = 0

    def fill(slot: re.Match[str]) -> Rope:
        nonlocal position
        if slot[2] == "%":
            return Piece("%")
        position = int(slot[1] or position + 1)
        value = values[position - 1] if 0 < position <= len(values) else Piece(_UNKNOWN)
        return (_QUOTE, value, _QUOTE) if slot[2] in "LT" else value

    return tuple(_substituted(template, _FORMAT_SLOT, fill))


def _replaced(text: Rope, old: Rope, new: Rope) -> Rope:
    """What is looked for stays, as a piece that shows nothing."""
    sought = _pieces(old)
    pattern = re.compile(re.escape("".join(piece.text for piece in sought)) or "(?!)")
    return *_substituted(text, pattern, lambda _: new), *(piece._replace(text="") for piece in sought)


def _substituted(text: Rope, pattern: re.Pattern[str], fill: Callable[[re.Match[str]], Rope]) -> Iterator[Rope]:
    for piece in _pieces(text):
        position = 0
        for found in pattern.finditer(piece.text) if piece.token else ():
            yield Piece(piece.text[position : found.start()], piece.token, piece.offset + position)
            yield fill(found)
            position = found.end()
        yield Piece(piece.text[position:], piece.token, piece.offset + position)


def _pieces(rope: Rope) -> list[Piece]:
    pieces: list[Piece] = []
    pending = [rope]
    for _ in range(4 * _MOST_PIECES):
        if not pending or len(pieces) == _MOST_PIECES:
            break
        if isinstance(part := pending.pop(), Piece):
            pieces.append(part)
        else:
            pending += reversed(part)
    return pieces


def _length(edits: list[Edit]) -> int:
    return sum(edit.end - edit.start for edit in edits)
