"""Goes through a script's clauses, and decides for each kind which of its literals are data."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import pairwise

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.built_sql import BuiltSql
from lineage_pipeline.compiler.sql.literals.clauses import Holds, KeywordClause, clauses
from lineage_pipeline.compiler.sql.literals.edits import Edit
from lineage_pipeline.compiler.sql.literals.expressions import SHORT_NUMBER, ExpressionMasker, Hide
from lineage_pipeline.compiler.sql.literals.names import NamingClauses
from lineage_pipeline.compiler.sql.literals.nesting import (
    Group,
    Items,
    end_of_name,
    find,
    flat,
    key_at,
    name_of,
    nest,
    split,
)
from lineage_pipeline.compiler.sql.literals.select_lists import Targets, is_constant, outputs_of, read_outputs
from lineage_pipeline.compiler.sql.tokens import Kind, Token, Tokens, keywords

_SET_OPERATORS = keywords("UNION EXCEPT INTERSECT MINUS")
_ROUTINES = keywords("FUNCTION PROCEDURE PROC PACKAGE TRIGGER")
_ACCOUNT = re.compile(
    r"(?:(?:OR|REPLACE|MASTER|A?SYMMETRIC|DATABASE SCOPED|PERSISTENT|TEMPORARY) )*"
    r"(?:USER|ROLE|LOGIN|CREDENTIAL|SECRET|KEY|CERTIFICATE|SUBSCRIPTION|SYSTEM|DATABASE \S* SET) "
)
_SESSION_NAMES = keywords("SEARCH_PATH SCHEMA CURRENT_SCHEMA CATALOG DATASET_ID DATASET_PROJECT_ID")
_ROW_KEYS = keywords("ID PK UUID GUID")
_BEFORE_A_VARIABLE = keywords("IN OUT INOUT VAR VARIABLE LOCAL SESSION OR REPLACE")
_INITIALISERS = ("DEFAULT", ":=", "=")
# Procedures whose strings the reader needs: the position of the one that is SQL, or None where they are names.
_TAKE_TEXT = {
    "SP_EXECUTESQL": 0,
    "SYSEXECSQL": 0,
    "EXEC_DDL_STATEMENT": 0,
    "PARSE": 1,
    "SP_RENAME": None,
    "SP_ADDEXTENDEDPROPERTY": None,
}


class StatementMasker:
    """Collects the edits that mask a script's data. `find_edits` does the same for SQL inside a string."""

    def __init__(self, dialect: Dialect, find_edits: Callable[[str], Sequence[Edit]]) -> None:
        self.expressions = ExpressionMasker(self._query)
        self.built = BuiltSql(dialect, find_edits)
        self.names = NamingClauses(self.expressions, self.built, self._query)
        self.in_routine = False
        self._family = dialect.family

    @property
    def edits(self) -> dict[int, list[Edit]]:
        """By the start of their token."""
        return self.expressions.edits | self.built.edits

    def read(self, tokens: Tokens, *, is_ended: bool) -> None:
        """All up to a semicolon, which in T-SQL may be many statements."""
        self._query(items := nest(tokens), is_ended=is_ended)
        if self.expressions.edits:
            self._hide_in_guards(tokens, items)
        for at, token in enumerate(tokens if self.built else ()):
            if token.key in ("IDENTIFIER", "TABLE") and key_at(tokens, at + 1) == "(":
                self.built.run(nest(tokens[at + 1 : at + 40])[:1])

    def _hide_in_guards(self, tokens: Tokens, items: Items) -> None:
        """A row that is added only if it is missing has its key in a condition too.

        INSERT INTO roles SELECT 'admin' WHERE NOT EXISTS (SELECT 1 FROM roles WHERE code = 'admin')
        """
        keys = {token.key for token in tokens}
        if "INSERT" not in keys or keys.isdisjoint(("EXISTS", "IF", "DUAL")):
            return
        edits = self.expressions.edits
        withheld = {token.text.lstrip("Nn") for token in tokens if token.start in edits and not token.is_name}
        is_all_a_guard = tokens[0].key == "IF" or {"MERGE", "DUAL"} <= keys
        guards = [item for item in items if isinstance(item, Group) and item.function == "EXISTS"]
        for token in tokens if is_all_a_guard else flat(guards):
            is_telling = token.start not in edits and len(token.text.lstrip("Nn").strip("'")) > SHORT_NUMBER
            if is_telling and token.text.lstrip("Nn") in withheld:
                self.expressions.mask(token)

    def _query(self, items: Items, targets: Targets | None = None, *, is_ended: bool = False) -> bool:
        """Says whether an output of its last SELECT is sensitive."""
        found = list(clauses(items))
        verb, is_sensitive = "", False
        for at, clause in enumerate(found):
            if self._family == "postgres" and clause.keyword in ("SELECT", "FROM") and _is_a_call(clause.items):
                self._pass_arguments(clause.items)
            match clause.holds:
                case Holds.OUTPUTS:
                    targets = self._outputs(found, at, targets or Targets())
                    is_sensitive = bool(targets.sensitive)
                    if not _goes_on(found, at):
                        targets, verb = None, ""
                case Holds.NAMES if clause.keyword == "UPDATE" and key_at(clause.items, 1) == "=":
                    self._set_columns(clause.items)  # ON DUPLICATE KEY UPDATE
                case Holds.NAMES:
                    verb = clause.keyword if clause.keyword in ("INSERT", "MERGE", "UPDATE") else verb
                    targets = self._names(found, at, targets)
                case Holds.ROWS:
                    is_plain_insert = verb == "INSERT" and found[0].keyword == "INSERT"
                    self._rows(clause.items, found[at - 1].items if at else (), is_plain_insert=is_plain_insert)
                    targets, verb = None, ""
                case Holds.ASSIGNMENTS if clause.keyword == "SET" and verb in ("UPDATE", "INSERT"):
                    self._set_columns(clause.items)
                    verb = ""
                case Holds.ASSIGNMENTS:
                    self._set_variables(clause)
                case Holds.ARGUMENTS:
                    self._call(clause.keyword, clause.items)
                case Holds.STATEMENT:
                    self.in_routine |= clause.keyword == "BEGIN"
                    self._statement(clause.items, targets, is_ended=is_ended and at + 1 == len(found))
                case _:
                    self.expressions.read(clause.items)
                    if clause.holds is Holds.MESSAGE:
                        self.expressions.hide(clause.items, Hide.TEXT)
        return is_sensitive

    def _outputs(self, found: list[KeywordClause], at: int, targets: Targets) -> Targets:
        items, later = found[at].items, found[at + 1 : at + 3]
        if any(_sets_search_path(item) for item in items[:4] if isinstance(item, Group)):
            return targets
        outputs = outputs_of(items)
        variables = split(later.pop(0).items) if later and later[0].keyword == "INTO" else []
        if self._family != "tsql" and len(variables) == len(outputs):
            for variable, output in zip(variables, outputs, strict=True):
                if self.in_routine or variable[-1].key.startswith("@"):
                    self._assign(variable[-1:], output.value)
        for value, _ in outputs:
            if key_at(value, 0).startswith("@") and key_at(value, 1) in ("=", ":=", "+"):
                self._assignment(value)
        has_table = bool(later) and later[0].keyword == "FROM" and key_at(later[0].items, 0) != "DUAL"
        if (
            self.in_routine
            and has_table
            and not any(clause.keyword == "INSERT" for clause in found[max(at - 2, 0) : at])
        ):
            for value, _ in outputs:
                self.built.run_if_statement(value)
        # DuckDB and Hive can have the FROM first.
        is_fed = found[at].keyword == "RETURNING" or (self._family in ("duckdb", "spark") and _has_from_first(found))
        return read_outputs(outputs, targets, self.expressions, is_row=not (has_table or is_fed))

    def _names(self, found: list[KeywordClause], at: int, targets: Targets | None) -> Targets | None:
        """Returns the targets of the SELECT that follows."""
        keyword, _, items = found[at]
        is_insert = keyword == "INSERT" or (keyword == "INTO" and found[at - 1].keyword == "INSERT")
        if is_insert and at + 1 < len(found) and found[at + 1].holds is Holds.ROWS and all(map(_is_name, flat(items))):
            return None  # The usual `INSERT INTO t (a, b)` of a dump.
        if is_insert or keyword == "CREATE":
            lists = map(self.names.listed, items[: find(items, ("AS",))] if keyword == "CREATE" else items)
            targets = next(filter(None, lists), Targets(are_unknown=is_insert))
        head = [item.key for item in items[:5]] if keyword in ("CREATE", "ALTER") else []
        if _ACCOUNT.match(" ".join([*head, ""])):
            self.expressions.hide(items, Hide.ALL)
        elif keyword == "DO" or (not _ROUTINES.isdisjoint(head[:4]) and {"TABLE", "VIEW"}.isdisjoint(head[:3])):
            self._routine(items, is_block=keyword == "DO")
        elif keyword != "COMMENT":
            if is_insert:
                self._inline_rows(items)
            in_brackets = targets if is_insert or keyword == "CREATE" or keyword in _SET_OPERATORS else None
            self.names.read(items, in_brackets, is_from=keyword in ("FROM", "JOIN"))
        return targets

    def _inline_rows(self, items: Items) -> None:
        """ClickHouse's `INSERT INTO t FORMAT CSV a,b`, and Teradata's `INSERT INTO t ('a', 'b')`."""
        if self._family == "clickhouse":
            self._discard(items[find(items, ("FORMAT",)) + 2 :])
        elif self._family == "teradata":
            self.expressions.hide(items, Hide.ALL)

    def _routine(self, items: Items, *, is_block: bool) -> None:
        """A header, whose parameters may have defaults; and perhaps the body in a string, or the first declaration."""
        self.in_routine = True
        language = items[at + 1] if (at := find(items, ("LANGUAGE",))) + 1 < len(items) else None
        is_sql = not isinstance(language, Token) or name_of(language).strip("'") in ("SQL", "PLPGSQL")
        for at, item in enumerate(items):
            before = key_at(items, at - 1)
            if isinstance(item, Group) and before == "AS":
                self.expressions.read([item])
            elif isinstance(item, Group) and before != "OPTIONS":
                for parameter in split(item.items):
                    self._assignment(parameter, _INITIALISERS)
            elif item.kind is Kind.STRING and item is not language and (is_block or before == "AS"):
                self.built.run([item]) if is_sql else self.expressions.hide([item], Hide.ALL)
            elif item.kind is Kind.STRING and before in ("=", "TO") and key_at(items, at - 3) in ("SET", "."):
                self.expressions.hide([] if key_at(items, at - 2) in _SESSION_NAMES else [item])
        if self._family == "tsql":
            for parameter in split(items):
                self._assignment(parameter)
        elif (operator := find(items, (":=", "DEFAULT"))) < len(items):
            start = max((at for at in range(operator) if items[at].key in ("IS", "AS", "DECLARE")), default=-1)
            self._assignment(items[start + 1 :], ("DEFAULT", ":="))

    def _rows(self, items: Items, target: Items, *, is_plain_insert: bool) -> None:
        rows = [item for item in items if isinstance(item, Group)]
        if any(row.is_query or any(isinstance(item, Group) for item in row.items) for row in rows):
            self.expressions.read(items)
        if len(items) == len(rows) == 1 and target and _uses_a_column(items):
            self._computed_row(rows[0], self.names.listed(target[-1]))
        else:
            self.expressions.hide(items, Hide.ALL)
        for row in rows if is_plain_insert and not self.in_routine else ():
            for value in split(row.items) if any(item.kind is Kind.QUOTED for item in row.items) else ():
                # SQLite and a dump in an unknown dialect put text in double quotes.
                if len(value) == 1 and isinstance(value[0], Token) and value[0].text[0] == '"' and not row.is_query:
                    self.expressions.mask(value[0])
        tokens = list(flat(items))
        for at, token in enumerate(tokens[1:]):
            if token.key == "'" or (not token.spaced and token.is_name and tokens[at].kind is Kind.STRING):
                self._discard(tokens[at:])  # A stray quote turns the values after it into words.
                break

    def _computed_row(self, row: Group, targets: Targets | None) -> None:
        """The row of a MERGE or a trigger. `s.amount * 100` and `s.status = 'paid'` are logic, as in a select list."""
        for position, value in enumerate(split(row.items)):
            if targets is None or position in targets.sensitive or not _uses_a_column(value):
                self.expressions.hide(value, Hide.ALL)
            else:
                self.expressions.read(value)
                is_condition = find(value, ("=", "IN", "LIKE")) < len(value)
                if not is_condition:
                    self.expressions.hide(value, Hide.TEXT)

    def _discard(self, items: Items) -> None:
        """The edit belongs to no token, so the parser still sees them all."""
        if tokens := list(flat(items)):
            self.expressions.edits[-tokens[0].start] = [Edit(tokens[0].start, tokens[-1].start + len(tokens[-1].text))]

    def _set_columns(self, items: Items) -> None:
        for part in split(items):
            at = find(part, ("=",))
            self._set(part[:at], part[at + 1 :])
            if _is_value_by_row(part[at + 1 :]):
                self.expressions.hide(part[at + 1 :])

    def _set_variables(self, clause: KeywordClause) -> None:
        keyword, _, items = clause
        if keyword == "FOREACH":
            self._assign(items[:1], items[-1:] if key_at(items, len(items) - 1) == "[" else items[3:])
        elif keyword != "SET":
            self.in_routine = True
            for part in split(items) if self._family == "tsql" else [items]:
                self._assignment(part, _INITIALISERS)
        elif any(_is_a_setting(item) for item in items[:2] if isinstance(item, Token)):
            self.names.kept.update(token.start for token in flat(items))
        elif key_at(items, 0) not in ("HIVEVAR", "HIVECONF"):
            for part in split(items):
                self._assignment(part, (":=", "=", "TO"))

    def _assignment(self, items: Items, operators: Container[str] = (":=", "=")) -> None:
        at = find(items, operators)
        if at == len(items):
            self.names.read(items)
        else:
            self._assign(items[:at], items[at + 1 :])

    def _assign(self, target: Items, value: Items) -> None:
        names = self._set(target, value)
        if names and (self.built or any(token.kind is Kind.STRING for token in flat(value))):
            variable = next((name for name in names if name.text[0] == "@"), names[0])
            self.built.assign(name_of(variable), value, adds=key_at(target, len(target) - 1) == "+")

    def _set(self, target: Items, value: Items) -> list[Token]:
        """Returns the names in the target, unless it is sensitive."""
        names = [token for token in flat(target) if token.is_name and token.key not in _BEFORE_A_VARIABLE]
        is_sensitive = any(self.expressions.is_sensitive(name.text) for name in names)
        self.expressions.read(value)
        self.expressions.hide(value, Hide.VALUES if is_sensitive or is_constant(value) else Hide.TEXT)
        return [] if is_sensitive else names

    def _statement(self, items: Items, targets: Targets | None, *, is_ended: bool) -> None:
        name_end, first = end_of_name(items), key_at(items, 0)
        if first in ("PROCEDURE", "FUNCTION") and self.in_routine:
            self._routine(items, is_block=False)
        elif find(items, (":=",)) < len(items) or (is_ended and key_at(items, name_end) == "="):
            self._assignment(items)
        elif is_ended and self.in_routine and find(items, ("DEFAULT", "=")) < len(items) and name_end == 1:
            self._assignment(items, ("DEFAULT", "="))
        elif first == "FOR" or (
            name_end and is_ended and name_end + 1 == len(items) and key_at(items, name_end) == "("
        ):
            self._call("CALL", items)
        elif self._family == "tsql" and 0 < name_end < len(items) and _starts_arguments(items[name_end:]):
            self._call("EXEC", items)
        elif items and isinstance(items[0], Group) and items[0].is_query:
            self._query(items[0].items, targets)
            self.expressions.read(items[1:])
        else:
            self.expressions.read(items)

    def _call(self, keyword: str, items: Items) -> None:
        """Arguments and bound values are data. A string that is run is read as the SQL that it is."""
        items = items[2:] if key_at(items, 1) == "=" else items
        name, arguments = _called(items)
        position = _TAKE_TEXT.get(name, -1)
        if position is None:
            return
        if position < 0 and name != "IMMEDIATE":
            self._pass_arguments(items)
        self.expressions.read(items)
        self.expressions.hide(items)
        for argument in arguments if name and position < 0 else ():
            self.built.run_if_statement(argument[2:] if argument[2:] and argument[1].key in ("=", "=>") else argument)
        if position >= 0:
            for argument in arguments[position : position + (2 if keyword != "CALL" else 1)]:
                self.built.run(argument[2:] if key_at(argument, 1) in ("=", "=>") else argument)
        elif keyword in ("OPEN", "PREPARE"):
            self.built.run(items[find(items, ("FOR", "FROM")) + 1 : find(items, ("USING",))])
        elif keyword in ("EXEC", "EXECUTE") and self._family == "tsql" and name:
            for argument in arguments:  # A word without quotes is a string here.
                if isinstance(word := argument[-1], Token) and _is_bare_string(word, argument):
                    self.expressions.mask(word)
        elif keyword in ("EXEC", "EXECUTE"):
            sql = items[key_at(items, 0) == "IMMEDIATE" : find(items, ("INTO", "USING", "BULK", "AT"))]
            if sql and isinstance(sql[0], Group) and (len(sql) == 1 or self._family == "tsql"):
                sql = sql[0].items[: find(sql[0].items, (",",))]
            if find(sql, (",", "=")) == len(sql):
                self.built.run(sql)

    def _pass_arguments(self, call: Items) -> None:
        routine, arguments = _called(call)
        for argument in arguments if routine else ():
            self.built.pass_on(routine, argument)


def _called(call: Items) -> tuple[str, Sequence[Items]]:
    """The last part of the routine's name, and its arguments."""
    name_end = end_of_name(call)
    name, rest = call[name_end - 1] if name_end else None, call[name_end:]
    arguments = split(rest[0].items if rest and isinstance(rest[0], Group) else rest)
    return name_of(name) if isinstance(name, Token) else "", arguments


def _is_a_call(items: Items) -> bool:
    name_end = end_of_name(items)
    return 0 < name_end == len(items) - 1 and key_at(items, name_end) == "("


def _is_name(token: Token) -> bool:
    return token.is_name or token.key in (",", ".")


def _uses_a_column(items: Items) -> bool:
    """Whether a name such as `s.amount` stands here. `app.lookup(` is a function's, and `::app.kind` a type's."""
    for at, item in enumerate(items):
        if isinstance(item, Group):
            if not item.is_query and _uses_a_column(item.items):
                return True
        elif item.key == "." and key_at(items, at - 2) not in ("::", "AS") and key_at(items, at + 2) not in ("(", "."):
            return True
    return False


def _is_a_setting(token: Token) -> bool:
    """One that says where names are looked for. `@schema` is only a variable."""
    return token.key in _SESSION_NAMES or (token.key.startswith("@@") and name_of(token) in _SESSION_NAMES)


def _is_value_by_row(value: Items) -> bool:
    """`CASE id WHEN 1 THEN 'x' ...` lists rows, as an ORM's bulk update does, and not labels."""
    if not any(isinstance(item, Group) and "CASE" in (item.key, key_at(item.items, 0)) for item in value):
        return False
    words = [name_of(token) for token in flat(value)]
    is_by_key = any(name in _ROW_KEYS and following in ("WHEN", "=") for name, following in pairwise(words[:12]))
    return is_by_key and words.count("WHEN") > 1


def _sets_search_path(call: Group) -> bool:
    first = call.items[0] if call.items else None
    return call.function == "SET_CONFIG" and isinstance(first, Token) and first.text.lower() == "'search_path'"


def _has_from_first(found: list[KeywordClause]) -> bool:
    return next((clause.keyword for clause in found if clause.keyword in ("FROM", "SELECT")), "") == "FROM"


def _goes_on(found: list[KeywordClause], at: int) -> bool:
    """Whether a set operator joins the SELECT at this position with a later one."""
    for clause in found[at + 1 : at + 200]:
        if clause.keyword in _SET_OPERATORS or clause.holds is Holds.OUTPUTS:
            return clause.keyword in _SET_OPERATORS
    return False


def _starts_arguments(items: Items) -> bool:
    return items[0].kind is Kind.STRING or items[0].key.startswith("@")


def _is_bare_string(word: Token, argument: Items) -> bool:
    is_alone = len(argument) == 1 or (len(argument) == 3 and argument[1].key == "=")
    return is_alone and word.kind is Kind.WORD and word.key[0] not in "@#" and word.key not in ("NULL", "DEFAULT", "GO")
