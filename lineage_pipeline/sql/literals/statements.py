"""Goes through a script's clauses, and decides for each kind which of its literals are data."""

import re
from collections.abc import Callable, Container, Sequence

from lineage_pipeline.redaction.personal import is_like_a_password, is_personal_value
from lineage_pipeline.sql.dialects import Dialect
from lineage_pipeline.sql.literals.built_sql import BuiltSql
from lineage_pipeline.sql.literals.clauses import DEFINITIONS, Clause, Holds, clauses
from lineage_pipeline.sql.literals.edits import Edit
from lineage_pipeline.sql.literals.expressions import HASHES, Expressions, Hide
from lineage_pipeline.sql.literals.nesting import Group, Item, Items, find, flat, key_at, name_of, nest, split
from lineage_pipeline.sql.literals.select_lists import Targets, is_constant, outputs_of, read_outputs
from lineage_pipeline.sql.strings import body_of
from lineage_pipeline.sql.tokens import Kind, Token, Tokens, keywords

_SET_OPERATORS = keywords("UNION EXCEPT INTERSECT MINUS")
_ROUTINES = keywords("FUNCTION PROCEDURE PROC PACKAGE TRIGGER")
_ACCOUNTS = keywords("USER ROLE LOGIN CREDENTIAL SECRET KEY CERTIFICATE SUBSCRIPTION")
_SESSION_NAMES = keywords("SEARCH_PATH SCHEMA CURRENT_SCHEMA CATALOG DATASET_ID DATASET_PROJECT_ID HIVEVAR HIVECONF")
_BEFORE_A_VARIABLE = keywords("IN OUT INOUT VAR VARIABLE LOCAL SESSION OR REPLACE")
MAKES_ROWS = re.compile(r"UNNEST|EXPLODE|INLINE|FLATTEN|JSON|SPLIT|^STACK$|^VALUES$|LIST$")
STARTS_AS_SQL = re.compile(r"[\s(]*(?:select|with|insert|update|delete|merge|exec|execute|call|set)\s", re.IGNORECASE)
# Procedures whose strings the reader needs: the position of the one that is SQL, or None where they are names.
_TAKE_TEXT = {
    "SP_EXECUTESQL": 0,
    "SYSEXECSQL": 0,
    "EXEC_DDL_STATEMENT": 0,
    "PARSE": 1,
    "SP_RENAME": None,
    "SP_ADDEXTENDEDPROPERTY": None,
}
# It is no part of a dataset's name.
URL_QUERY = re.compile(r"(?:https?|azure)://[^?\s]*\?(?P<query>.+)", re.IGNORECASE | re.DOTALL)
_WORD_OF_A_COMMAND = re.compile(r"""[^\s"'|;&<>]+""")
_FILE_OR_FLAG = re.compile(
    r"--?[a-z]{1,2}|--[a-z-]+|(?:\w+://|\.{0,2}/)[\w./*{}-]*|[\w*{}-]+\.[a-z]{2,7}(?:\.[a-z\d]+)?"
)


class Statements:
    """`find_edits` does the same for SQL in a string. `kept` are the starts of the strings that stay, as names."""

    def __init__(self, dialect: Dialect, find_edits: Callable[[str], Sequence[Edit]]) -> None:
        self.expressions = Expressions(self._query)
        self.built = BuiltSql(dialect, find_edits)
        self.kept: set[int] = set()
        self.in_routine = False
        self._family = dialect.family

    @property
    def edits(self) -> dict[int, list[Edit]]:
        """By the start of their token."""
        return self.expressions.edits | self.built.edits

    def read(self, tokens: Tokens, *, is_ended: bool) -> None:
        """All up to a semicolon, which in T-SQL may be many statements."""
        self._query(nest(tokens), is_ended=is_ended)
        for at, token in enumerate(tokens if self.built else ()):
            if token.key in ("IDENTIFIER", "TABLE") and key_at(tokens, at + 1) == "(":
                self.built.run(nest(tokens[at + 1 : at + 40])[:1])

    def _query(self, items: Items, targets: Targets | None = None, *, is_ended: bool = False) -> None:
        found = list(clauses(items))
        verb = ""
        for at, clause in enumerate(found):
            before, after = found[at - 1] if at else None, found[at + 1] if at + 1 < len(found) else None
            match clause.holds:
                case Holds.OUTPUTS:
                    has_rows = verb != "INSERT" or found[0].keyword == "FROM" or _is_a_table(after)
                    targets = self._outputs(clause, targets or Targets(), after, is_row=not has_rows)
                    if not _goes_on(found, at):
                        targets, verb = None, ""
                case Holds.NAMES if clause.keyword == "UPDATE" and key_at(clause.items, 1) == "=":
                    self._assignments(clause._replace(keyword="SET"), to_columns=True)  # ON DUPLICATE KEY UPDATE
                case Holds.NAMES:
                    verb = clause.keyword if clause.keyword in ("INSERT", "MERGE", "UPDATE") else verb
                    is_target = clause.keyword in ("INSERT", "CREATE") or (before and before.keyword == "INSERT")
                    if after and after.holds is Holds.ROWS and is_target:
                        if all(map(_is_a_name, flat(clause.items))):
                            continue  # The usual `INSERT INTO t (a, b)` of a dump.
                    elif is_target and clause.keyword in ("INSERT", "CREATE", "INTO"):
                        targets = self._targets(clause)
                    self._names(clause, targets if is_target or clause.keyword in _SET_OPERATORS else None)
                case Holds.ROWS:
                    self._rows(clause.items, is_plain_insert=verb == "INSERT" and found[0].keyword == "INSERT")
                    targets, verb = None, ""
                case Holds.ASSIGNMENTS:
                    self._assignments(clause, to_columns=verb in ("UPDATE", "INSERT"))
                    verb = ""
                case Holds.ARGUMENTS:
                    self._call(clause.keyword, clause.items)
                case Holds.STATEMENT:
                    self.in_routine |= clause.keyword == "BEGIN"
                    self._statement(clause.items, targets, is_ended=is_ended and after is None)
                case _:
                    self.expressions.read(clause.items)
                    if clause.holds is Holds.MESSAGE:
                        self.expressions.hide(clause.items, Hide.TEXT)

    def _outputs(self, clause: Clause, targets: Targets, after: Clause | None, *, is_row: bool) -> Targets:
        outputs = outputs_of(clause.items)
        if [token.text.lower() for token in flat(clause.items[:4]) if token.kind is Kind.STRING][:1] == [
            "'search_path'"
        ]:
            return targets
        variables = split(after.items) if after and after.keyword == "INTO" else []
        if variables and len(variables) == len(outputs) and (self.in_routine or variables[0][-1].key.startswith("@")):
            for variable, output in zip(variables, outputs, strict=True) if self._family != "tsql" else ():
                self._assign(variable[-1:], output.value)
        for value, _ in outputs:
            if key_at(value, 0).startswith("@") and key_at(value, 1) in ("=", ":=", "+"):
                self._assignment(value)
        return read_outputs(outputs, targets, self.expressions, is_row=is_row)

    def _targets(self, clause: Clause) -> Targets:
        """The columns that an INSERT or a view lists."""
        items = clause.items[: find(clause.items, ("AS", "WITH"))] if clause.keyword == "CREATE" else clause.items
        columns = next((item for item in items if _is_column_list(item)), None)
        if isinstance(columns, Group):
            return self._listed(columns)
        return Targets(are_unknown=clause.keyword != "CREATE")

    def _listed(self, columns: Group) -> Targets:
        names = (part[0].text if isinstance(part[0], Token) else "" for part in split(columns.items))
        return Targets(frozenset(at for at, name in enumerate(names) if self.expressions.is_sensitive(name)))

    def _names(self, clause: Clause, targets: Targets | None) -> None:
        """Tables, paths and options. Their strings are names, but for defaults and for what holds further code."""
        keyword, items = clause.keyword, clause.items
        head = {item.key for item in items[:4]} if keyword in DEFINITIONS else set()
        if head & _ACCOUNTS and not head & {"TABLE", "VIEW", *_ROUTINES}:
            self.expressions.hide(items, Hide.ALL)
        elif head & _ROUTINES or keyword == "DO":
            self._routine(items, is_block=keyword == "DO")
        elif keyword == "COMMENT":
            return
        else:
            self._declarations(items, targets)

    def _declarations(self, items: Items, targets: Targets | None = None) -> None:
        for at, item in enumerate(items):
            before = key_at(items, at - 1)
            if isinstance(item, Group):
                is_named_query = before == "AS" and at > 1 and _is_column_list(columns := items[at - 2])
                self._brackets(
                    item, self._listed(columns) if is_named_query and isinstance(columns, Group) else targets
                )
            elif item.key == "DEFAULT" and key_at(items, at + 1) not in ("CHARSET", "CHARACTER", "COLLATE"):
                is_short = at + 1 < len(items) and items[at + 1].kind in (Kind.STRING, Kind.NUMBER, None)
                self.expressions.hide(items[at + 1 : at + (2 if is_short else 3)])
            elif item.kind is Kind.STRING and item.start not in self.expressions.data:
                self._name(item, before, items[at - 2] if before in ("=", "=>") and at > 1 else None)
            elif item.key == "FORMAT" and self._family == "clickhouse" and targets:
                self._discard(items[at + 2 :])

    def _name(self, string: Token, before: str, given_to: Item | None) -> None:
        value = string.text[slice(*body_of(string.text))]
        if before == "PROGRAM":
            self._command(string)
        elif before not in ("COMMENT", "IS") and STARTS_AS_SQL.match(value):
            self.built.run([string])
        elif isinstance(given_to, Token) and self.expressions.is_sensitive(given_to.text):
            self.expressions.hide([string])
        else:
            self.kept.add(string.start)
            if query := URL_QUERY.match(value):
                start = string.start + body_of(string.text)[0]
                self.expressions.edits[string.start] = [Edit(start + query.start("query"), start + len(value))]

    def _brackets(self, group: Group, targets: Targets | None) -> None:
        function, items = group.function, group.items
        if group.is_query:
            self._query(items, targets)
        elif group.key == "CASE" or function in ("CHECK", "AS", "USING") or HASHES.search(function):
            self.expressions.read([group])
        elif find(items, ("JOIN",)) < len(items):
            self._query([Token(Kind.WORD, "FROM", "FROM", 0), *items])
        elif MAKES_ROWS.search(function) and not function.startswith("READ_") and items:
            for argument in split(items)[: 1 if "JSON" in function or "SPLIT" in function else None]:
                self.expressions.read(argument)
                if is_constant(argument):
                    self.expressions.hide(argument)
        else:
            for item in items if function not in ("OPTIONS", "TBLPROPERTIES", "IN") else ():
                if isinstance(item, Token) and item.kind is Kind.STRING and _is_no_name(item.text[1:-1]):
                    self.expressions.hide([item])
            self._declarations(items, None if function else targets)

    def _routine(self, items: Items, *, is_block: bool) -> None:
        """A header, whose parameters may have defaults; and perhaps the body in a string, or the first declaration."""
        self.in_routine = True
        language = items[at + 1] if (at := find(items, ("LANGUAGE",))) + 1 < len(items) else None
        is_sql = not isinstance(language, Token) or name_of(language).strip("'") in ("SQL", "PLPGSQL")
        for at, item in enumerate(items):
            if isinstance(item, Group) and not item.is_query and key_at(items, at - 1) not in ("AS", "OPTIONS"):
                for parameter in split(item.items):
                    self._assignment(parameter, ("DEFAULT", ":=", "="))
            elif isinstance(item, Group) and key_at(items, at - 1) == "AS":
                self.expressions.read([item])
            elif item.kind is Kind.STRING and item is not language and (is_block or key_at(items, at - 1) == "AS"):
                self.built.run([item]) if is_sql else self.expressions.hide([item], Hide.ALL)
        if self._family == "tsql":
            for parameter in split(items):
                self._assignment(parameter)
        elif (operator := find(items, (":=", "DEFAULT"))) < len(items):
            start = max((at for at in range(operator) if items[at].key in ("IS", "AS", "DECLARE")), default=-1)
            self._assignment(items[start + 1 :], ("DEFAULT", ":="))

    def _rows(self, items: Items, *, is_plain_insert: bool) -> None:
        rows = [item for item in items if isinstance(item, Group)]
        if any(row.is_query or any(isinstance(item, Group) for item in row.items) for row in rows):
            self.expressions.read(items)
        self.expressions.hide(items, Hide.ALL)
        for row in (row.items for row in rows if not row.is_query):
            has_quoted = is_plain_insert and not self.in_routine and any(item.kind is Kind.QUOTED for item in row)
            for value in split(row) if has_quoted else ():
                # SQLite and a dump in an unknown dialect put text in double quotes.
                if len(value) == 1 and isinstance(value[0], Token) and value[0].text[0] == '"':
                    self.expressions.mask(value[0])
        tokens = list(flat(items))
        for at, token in enumerate(tokens[1:]):
            if token.key == "'" or (token.is_name and not token.spaced and tokens[at].kind is Kind.STRING):
                self._discard(tokens[at:])  # A stray quote turns the values after it into words.
                break

    def _discard(self, items: Items) -> None:
        if tokens := list(flat(items)):
            self.expressions.edits[-tokens[0].start] = [Edit(tokens[0].start, tokens[-1].start + len(tokens[-1].text))]

    def _assignments(self, clause: Clause, *, to_columns: bool) -> None:
        items = clause.items
        if clause.keyword == "FOREACH":
            self._assign(items[:1], items[-1:] if key_at(items, len(items) - 1) == "[" else items[3:])
        elif clause.keyword != "SET":
            self.in_routine = True
            for part in split(items) if self._family == "tsql" else [items]:
                self._assignment(part, ("DEFAULT", ":=", "="))
        elif to_columns:
            for part in split(items):
                at = find(part, ("=",))
                self._set(part[:at], part[at + 1 :])
        elif not any(isinstance(item, Token) and name_of(item) in _SESSION_NAMES for item in items[:2]):
            for part in split(items):
                self._assignment(part, (":=", "=", "TO"))
        elif items[0].key not in ("HIVEVAR", "HIVECONF"):
            self.kept.update(token.start for token in flat(items))

    def _assignment(self, items: Items, operators: Container[str] = (":=", "=")) -> None:
        at = find(items, operators)
        if at == len(items):
            self._declarations(items)
        else:
            self._assign(items[:at], items[at + 1 :])

    def _assign(self, target: Items, value: Items) -> None:
        names = self._set(target, value)
        if names and (self.built or any(token.kind is Kind.STRING for token in flat(value))):
            variable = next((name for name in names if name.text[0] == "@"), names[0])
            self.built.assign(name_of(variable), value, adds=key_at(target, len(target) - 1) == "+")

    def _set(self, target: Items, value: Items) -> list[Token]:
        """Returns the names in the target, unless it is sensitive."""
        expressions = self.expressions
        expressions.read(value)
        expressions.hide(value, Hide.VALUES if is_constant(value) else Hide.TEXT)
        names = [token for token in flat(target) if token.is_name and token.key not in _BEFORE_A_VARIABLE]
        if not any(expressions.is_sensitive(name.text) for name in names):
            return names
        expressions.hide(value)
        return []

    def _statement(self, items: Items, targets: Targets | None, *, is_ended: bool) -> None:
        name_end = _end_of_name(items)
        if key_at(items, 0) in ("PROCEDURE", "FUNCTION") and self.in_routine:
            self._routine(items, is_block=False)
        elif find(items, (":=",)) < len(items) or (is_ended and key_at(items, name_end) == "="):
            self._assignment(items)
        elif is_ended and self.in_routine and find(items, ("DEFAULT", "=")) < len(items) and name_end == 1:
            self._assignment(items, ("DEFAULT", "="))
        elif name_end and is_ended and name_end + 1 == len(items) and key_at(items, name_end) == "(":
            self._call("CALL", items)
        elif self._family == "tsql" and 0 < name_end < len(items) and _is_argument(items[name_end]):
            self._call("EXEC", items)
        elif items and isinstance(items[0], Group) and items[0].is_query:
            self._query(items[0].items, targets)
            self.expressions.read(items[1:])
        else:
            self.expressions.read(items)

    def _call(self, keyword: str, items: Items) -> None:
        """Arguments and bound values are data. A string that is run is read as the SQL that it is."""
        items = items[2:] if key_at(items, 1) == "=" else items
        name_end = _end_of_name(items)
        name = items[name_end - 1] if name_end else None
        rest = items[name_end:]
        arguments = split(rest[0].items if rest and isinstance(rest[0], Group) else rest)
        position = _TAKE_TEXT.get(name_of(name) if isinstance(name, Token) else "", -1)
        if position is None:
            return
        self.expressions.read(items)
        self.expressions.hide(items)
        if position >= 0:
            for argument in arguments[position : position + (2 if keyword != "CALL" else 1)]:
                self.built.run(argument[2:] if key_at(argument, 1) in ("=", "=>") else argument)
        elif keyword in ("OPEN", "PREPARE"):
            self.built.run(items[find(items, ("FOR", "FROM")) + 1 : find(items, ("USING",))])
        elif keyword in ("EXEC", "EXECUTE"):
            sql = items[key_at(items, 0) == "IMMEDIATE" : find(items, ("INTO", "USING", "BULK", "AT"))]
            if len(sql) == 1 and isinstance(sql[0], Group):
                sql = sql[0].items[: find(sql[0].items, (",",))]
            if find(sql, (",", "=")) == len(sql):
                self.built.run(sql)

    def _command(self, string: Token) -> None:
        """Of a shell command, the program, its flags and its files stay."""
        words = list(_WORD_OF_A_COMMAND.finditer(string.text, *body_of(string.text)))[1:]
        data = (word for word in words if not _FILE_OR_FLAG.fullmatch(word[0]))
        self.expressions.edits[string.start] = [Edit(string.start + w.start(), string.start + w.end()) for w in data]


def _is_a_name(token: Token) -> bool:
    return token.is_name or token.key in (",", ".")


def _is_a_table(clause: Clause | None) -> bool:
    return clause is not None and clause.keyword == "FROM" and key_at(clause.items, 0) != "DUAL"


def _goes_on(found: list[Clause], at: int) -> bool:
    """Whether a set operator joins the SELECT at this position with a later one."""
    for clause in found[at + 1 : at + 200]:
        if clause.keyword in _SET_OPERATORS or clause.holds is Holds.OUTPUTS:
            return clause.keyword in _SET_OPERATORS
    return False


def _is_column_list(item: Item) -> bool:
    if not isinstance(item, Group) or item.key != "(" or item.is_query or item.function in ("PARTITION", "WITH", "TOP"):
        return False
    return all(isinstance(part[0], Token) and part[0].is_name for part in split(item.items))


def _is_no_name(value: str) -> bool:
    return not {"/", "\\"} & set(value) and (
        is_personal_value(value) or (is_like_a_password(value) and "." not in value)
    )


def _end_of_name(items: Items) -> int:
    """The length of the dotted name at the start."""
    end = 0
    while end < len(items) and items[end].kind in (Kind.WORD, Kind.QUOTED):
        if key_at(items, end + 1) not in (".", ".."):
            return end + 1
        end += 2
    return 0


def _is_argument(item: Item) -> bool:
    return item.kind is Kind.STRING or item.key.startswith("@")
