"""Finds the data in clauses that list tables, columns, paths and options: only defaults and arguments are."""

import re
from collections.abc import Callable

from lineage_pipeline.compiler.sql.literals.built_sql import BuiltSql
from lineage_pipeline.compiler.sql.literals.edits import Edit
from lineage_pipeline.compiler.sql.literals.expressions import HASHES, ExpressionMasker, Hide
from lineage_pipeline.compiler.sql.literals.nesting import Group, Item, Items, end_of_name, find, flat, key_at, split
from lineage_pipeline.compiler.sql.literals.select_lists import Targets, is_constant
from lineage_pipeline.compiler.sql.naming_functions import REMOTE_TABLES, takes_names
from lineage_pipeline.compiler.sql.strings import body_of
from lineage_pipeline.compiler.sql.tokens import QUOTED, STRING, WORD, Token, keywords
from lineage_pipeline.core.redaction.personal import is_like_a_password, is_personal_value

STARTS_AS_SQL = re.compile(r"[\s(]*(?:select|with|insert|update|delete|merge|exec|execute|call|set)\s", re.IGNORECASE)
# It is no part of a dataset's name.
URL_QUERY = re.compile(r"(?:https?|azure)://[^?\s]*\?(?P<hidden>.+)", re.IGNORECASE | re.DOTALL)
_USER = re.compile(r"\b(?:user|uid|user id)\s*=\s*(?P<hidden>[^\s;']+)", re.IGNORECASE)
_BEFORE_A_SOURCE = keywords(", APPLY LATERAL USING VIEW OUTER")
_WHEN_A_DEFAULT_APPLIES = keywords("ON NULL FOR INSERT ONLY AND UPDATE")
_NO_FUNCTIONS = keywords("FILES KAFKA STREAM LATERAL ONLY SEMANTIC_VIEW")
_HOLD_EXPRESSIONS = keywords("CHECK AS USING FACTS DIMENSIONS METRICS SEMANTIC_VIEW")
_TAKES_KEYS = re.compile("JSON_TUPLE|JSON_EACH|JSONB_PATH_QUERY")
_WORD_OF_A_COMMAND = re.compile(r"""[^\s"'|;&<>]+""")
_FILE_OR_FLAG = re.compile(
    r"--?[a-z]{1,2}|--[a-z-]+|(?:\w+://|\.{0,2}/)[\w./*{}-]*|[\w*{}-]+\.[a-z]{2,7}(?:\.[a-z\d]+)?"
)


class NamingClauses:
    """Reads such clauses. `kept` are the offsets of the strings that are names, and so stay."""

    def __init__(
        self, expressions: ExpressionMasker, built: BuiltSql, read_query: Callable[[Items, Targets | None], object]
    ) -> None:
        self.kept: set[int] = set()
        self._expressions = expressions
        self._built = built
        self._read_query = read_query

    def read(self, items: Items, targets: Targets | None = None, *, is_from: bool = False) -> None:
        """`targets` are those of a query in brackets. After FROM, a name before brackets is a table function."""
        call = end_of_name(items) if is_from else 0
        for at, item in enumerate(items):
            before = items[at - 1].key if at else ""
            if isinstance(item, Group):
                if at and at == call and item.key == "(" and not item.is_query and item.function not in _NO_FUNCTIONS:
                    self._table_function(item)
                elif before == "AS" and at > 1 and (columns := self.listed(items[at - 2])):
                    self._brackets(item, columns)
                else:
                    self._brackets(item, targets)
            elif item.key in _BEFORE_A_SOURCE and (is_from or item.key == "USING"):
                call = at + 1 + end_of_name(items[at + 1 : at + 9])
            elif item.key == "DEFAULT" and key_at(items, at + 1) not in ("CHARSET", "CHARACTER", "COLLATE", "."):
                self._expressions.hide(items[at + 1 : _end_of_value(items, _start_of_default(items, at + 1))])
            elif item.kind is STRING and item.start not in self._expressions.data:
                self._string(item, before, items[at - 2] if before in ("=", "=>") and at > 1 else None)

    def listed(self, item: Item) -> Targets | None:
        """The sensitive ones, if this is a list of columns."""
        if not isinstance(item, Group) or item.key != "(" or item.is_query:
            return None
        names = [part[0] for part in split(item.items)]
        if item.function in ("PARTITION", "WITH", "TOP") or any(name.kind not in (WORD, QUOTED) for name in names):
            return None
        is_sensitive = (isinstance(name, Token) and self._expressions.is_sensitive(name.text) for name in names)
        return Targets(frozenset(at for at, flag in enumerate(is_sensitive) if flag))

    def _brackets(self, group: Group, targets: Targets | None) -> None:
        items = group.items
        if group.is_query:
            self._read_query(items, targets)
        elif group.function.lower() in REMOTE_TABLES:
            self._remote_table(group)
        elif group.key == "CASE" or group.function in _HOLD_EXPRESSIONS:
            self._expressions.read([group])
        elif find(items, ("JOIN",)) < len(items):
            self._read_query([Token(WORD, "FROM", "FROM", 0), *items], None)
        else:
            self._expressions.read([item for item in items if isinstance(item, Group) and HASHES.search(item.function)])
            self.read(items, None if group.function else targets)

    def _table_function(self, call: Group) -> None:
        """Constant arguments are rows, as those of UNNEST are, or else a caller's values."""
        if call.function == "TABLE":
            self.read(call.items, is_from=True)
        elif call.function.lower() in REMOTE_TABLES:
            self._remote_table(call)
        elif takes_names(call.function.lower()) or call.function == "QUERY":
            self.read(call.items)
            strings = (item for item in call.items if isinstance(item, Token) and item.kind is STRING)
            self._expressions.hide([string for string in strings if _is_no_name(string.text[1:-1])])
        else:
            takes_paths = call.function.endswith(("JSON", "_TABLE", "XMLTABLE")) or _TAKES_KEYS.fullmatch(call.function)
            for argument in split(call.items)[: 1 if takes_paths else None]:
                if (
                    call.function == "FLATTEN"
                    and argument
                    and argument[0].key in ("PATH", "MODE")
                    and len(argument) > 1
                ):
                    continue
                value = argument[find(argument, ("=>",)) + 1 :] or argument
                self._expressions.read(value)
                if is_constant(value):
                    self._expressions.hide(value)

    def _remote_table(self, call: Group) -> None:
        """`remote('host', 'db', 't', 'user', 'password')` loses its last two strings, as with `'db.t'`."""
        arguments = split(call.items)
        is_dotted = any("." in token.text for argument in arguments[1:2] for token in flat(argument))
        login = 2 if is_dotted else 3
        for at, argument in enumerate(arguments):
            if at in (login, login + 1) and len(argument) == 1:
                self._expressions.hide(argument, Hide.ALL)
            else:
                self.read(argument)

    def _string(self, string: Token, before: str, given_to: Item | None) -> None:
        start, end = body_of(string.text)
        if before == "PROGRAM":
            # Of a shell command, the program, its flags and its files stay.
            words = list(_WORD_OF_A_COMMAND.finditer(string.text, start, end))[1:]
            self._mask(string, [word.span() for word in words if not _FILE_OR_FLAG.fullmatch(word[0])])
        elif before in ("COMMENT", "IS") or (given_to and given_to.key in ("COMMENT", "DESCRIPTION")):
            return
        elif STARTS_AS_SQL.match(string.text, start) or (before == "AS" and string.text[0] == "$"):  # a metric view
            self._built.run([string])
        elif before == "USER" or (isinstance(given_to, Token) and self._expressions.is_sensitive(given_to.text)):
            self._expressions.hide([string])
        else:
            self.kept.add(string.start)
            if found := URL_QUERY.match(string.text, start, end) or _USER.search(string.text, start, end):
                self._mask(string, [found.span("hidden")])

    def _mask(self, string: Token, spans: list[tuple[int, int]]) -> None:
        self._expressions.edits[string.start] = [Edit(string.start + start, string.start + end) for start, end in spans]


def _start_of_default(items: Items, at: int) -> int:
    """Past Oracle's `ON NULL FOR INSERT ONLY`."""
    if key_at(items, at) == "ON":
        while key_at(items, at) in _WHEN_A_DEFAULT_APPLIES:
            at += 1
    return at


def _end_of_value(items: Items, at: int) -> int:
    """Operands with operators between them, as in `lower('a') || 'b'`, up to the next word of the definition."""
    while at < len(items):
        is_named = items[at].kind is WORD and at + 1 < len(items) and items[at + 1].kind in (STRING, None)
        at += 2 if is_named or items[at].key == "-" else 1
        if key_at(items, at) not in ("||", "+", "::", "."):
            break
        at += 1
    return at


def _is_no_name(value: str) -> bool:
    is_path = "/" in value or "\\" in value or STARTS_AS_SQL.match(value)
    return not is_path and (is_personal_value(value) or (is_like_a_password(value) and "." not in value))
