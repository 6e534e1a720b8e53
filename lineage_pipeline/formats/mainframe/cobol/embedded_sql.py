"""EXEC SQL: host variables become parameters, and what INTO or FETCH names takes the query's columns."""

import re

from lineage_pipeline.formats.mainframe.cobol.context import ProgramState
from lineage_pipeline.formats.mainframe.cobol.db2_sql import uncommented
from lineage_pipeline.formats.mainframe.cobol.flow import FieldOrigin, Medium, Port
from lineage_pipeline.formats.mainframe.cobol.procedure import Statement
from lineage_pipeline.formats.mainframe.cobol.storage import Area, used
from lineage_pipeline.sdk.model import GapCode, Role
from lineage_pipeline.sdk.text import Text

_NAME = r"[A-Za-z0-9][\w#$@]*(?:-+[\w#$@]+)*"
_VARIABLE = rf":\s?(?P<name>{_NAME}(?:\.{_NAME})?)(?:\s*(?:INDICATOR\s*)?:\s?{_NAME}(?:\.{_NAME})?)?"
_HOST = re.compile(rf"'[^']*'|{_VARIABLE}", re.IGNORECASE)
_INTO = re.compile(r"\bINTO\s*:[^()]*?(?=\bFROM\b|\Z)", re.IGNORECASE)
_CURSOR = re.compile(rf"\s*DECLARE\s+({_NAME})\s+(?:[\w-]+\s+)*?CURSOR\b.*?\bFOR\s", re.IGNORECASE | re.DOTALL)
_USES_CURSOR = re.compile(rf"\s*(?:OPEN\s+({_NAME})|FETCH\b[^:]*?({_NAME})\s+(?:INTO|FOR\s+\S+\s+ROWS|USING)\b)", re.I)
# The cursor's name is a word of COBOL, which may have hyphens.
_POSITIONED = re.compile(rf"\bWHERE\s+CURRENT\s+OF\s+{_NAME}\s*\Z", re.IGNORECASE)
_ASSIGNMENTS = (
    re.compile(r"\s*SET\s*(?=\(?\s*:)(?P<targets>[^=]*)=(?P<value>.*)", re.IGNORECASE | re.DOTALL),
    re.compile(r"\s*VALUES\b(?P<value>.*)\bINTO\s*(?P<targets>:.*)", re.IGNORECASE | re.DOTALL),
)
# Oracle's precompiler takes a connection and a count of rows before the statement.
_PREFIX = re.compile(rf"\s*(?:(?:AT|FOR)\s+:?{_NAME}\s+)+", re.IGNORECASE)
_MOVES_DATA = re.compile(r"\s*\(*\s*(?:SELECT|WITH|INSERT|UPDATE|DELETE|MERGE|TRUNCATE|CALL|CREATE|DROP)\b", re.I)
_DYNAMIC = re.compile(r"\s*(?:PREPARE|EXECUTE\s+IMMEDIATE)\b", re.IGNORECASE)
_IDLE = re.compile(
    r"\s*(?:(?:CLOSE|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|WHENEVER|DECLARE|BEGIN|END|SET|CONNECT|DISCONNECT|LOCK|GET|"
    r"DESCRIBE|FREE|GRANT|REVOKE|START|OPEN|FETCH|VAR)\b|EXECUTE\s+(?!BEGIN\b|DECLARE\b))",
    re.IGNORECASE,
)
_ZERO = r"(?:\+?0+|ZERO\w*)(?: THEN)?"
_SUCCEEDED = re.compile(rf"SQLCODE (?:IS )?(?:=|EQUAL(?: TO)?) {_ZERO}")
_FAILED = re.compile(
    rf"SQLCODE (?:IS )?(?:NOT =|NOT EQUAL(?: TO)?|<|LESS(?: THAN)?) {_ZERO}|"
    rf"SQLCODE {_ZERO}(?: [+-]?\d+)* (?:OTHER|-\d+)"
)


def _bare(sql: Text) -> Text:
    sql = uncommented(sql)
    return sql.part(prefix.end()) if (prefix := _PREFIX.match(sql)) else sql


class ExecSql:
    def __init__(self, context: ProgramState) -> None:
        self._context = context
        self._cursors: dict[tuple[str, str], Text] = {}
        self._queries: dict[tuple[str, str], Port] = {}
        self._filled: list[Area] = []

    def declare(self, sql: Text) -> None:
        if cursor := _CURSOR.match(sql := _bare(sql)):
            self._cursors[self._context.program.name, cursor[1].upper()] = sql.part(cursor.end())

    def run(self, sql: Text) -> None:
        context, sql = self._context, _bare(sql)
        into = _INTO.search(sql)
        targets = self._areas(sql.part(*into.span())) if into else []
        self._filled = [area for area in targets if area]
        if use := _USES_CURSOR.match(sql):
            key = context.program.name, (use[1] or use[2]).upper()
            if _MOVES_DATA.match(self._cursors.get(key, "")) and (use[1] or key not in self._queries):
                self._queries[key] = self._port(self._cursors[key])
            self._receive(self._queries.get(key), targets)
        elif assignment := next(filter(None, (pattern.match(sql) for pattern in _ASSIGNMENTS)), None):
            self._assign(self._areas(sql.part(*assignment.span("targets"))), sql.part(*assignment.span("value")))
        elif _MOVES_DATA.match(sql):
            self._receive(self._port(sql.substituted([(*into.span(), " ")]) if into else sql), targets)
        elif _DYNAMIC.match(sql):
            context.report(sql.place, GapCode.DYNAMIC_SQL, "the SQL that is run here is only known at run time")
        elif not _IDLE.match(sql):
            context.report(sql.place, GapCode.STATEMENT_UNSUPPORTED, "this kind of embedded SQL is not read")

    def enter_arm(self, statement: Statement, number: int) -> None:
        """Where the last statement has failed, it has filled nothing."""
        condition = " ".join(token.word for token in statement.arms[number].condition)
        if (_SUCCEEDED if statement.head.word == "IF" and number else _FAILED).fullmatch(condition):
            for area in self._filled:
                self._context.storage.fill(area, ())

    def _assign(self, targets: list[Area | None], value: Text) -> None:
        context = self._context
        if re.search(r"\bSELECT\b", value, re.IGNORECASE):
            query = value if len(targets) > 1 else value.substituted([(0, 0, "SELECT ")])
            self._receive(self._port(query), targets)
            return
        given = {source for area in self._areas(value) if area for source in context.storage.sources(area)}
        for area in filter(None, targets):
            context.assign(area, used(given, Role.TRANSFORMATION))

    def _port(self, sql: Text) -> Port:
        context, replacements, taken = self._context, [], dict[str, set[FieldOrigin]]()
        for found in _HOST.finditer(sql):
            if found["name"]:
                areas = self._fields(sql.group(found, "name"))
                names = [re.sub(r"\W", "_", f"{area.item.name if area else found['name']}").lower() for area in areas]
                names = [name if name[:1].isalpha() else f"v{name}" for name in names]
                replacements.append((*found.span(), ", ".join(f":{name}" for name in names)))
                taken |= {name: context.storage.sources(area) for name, area in zip(names, areas, strict=True) if area}
        is_write = not re.match(r"[\s(]*(?:SELECT|WITH)\b", sql, re.IGNORECASE)
        text = sql.substituted(replacements).sub(_POSITIONED, lambda _: " ")
        port = context.port(Medium.SQL, text, sql.place, is_write=is_write, key=sql.place)
        for name, sources in taken.items():
            port.taken[name] |= sources
        return port

    def _receive(self, port: Port | None, targets: list[Area | None]) -> None:
        if port:
            port.results = max(port.results, len(targets))
        for number, area in enumerate(targets):
            if area:
                self._context.storage.fill(area, [FieldOrigin(port, f"c{number}")] if port else ())

    def _areas(self, text: Text) -> list[Area | None]:
        named = (found for found in _HOST.finditer(text) if found["name"])
        return [area for found in named for area in self._fields(text.group(found, "name"))]

    def _fields(self, written: Text) -> list[Area | None]:
        """A group stands for the list of its fields."""
        *qualifiers, name = written.upper().split(".")
        item = self._context.program.data.find(name, qualifiers)
        return (
            [Area.of(leaf, written.part(written.rfind(".") + 1).place) for leaf, other in item.leaves() if not other]
            if item
            else [None]
        )
