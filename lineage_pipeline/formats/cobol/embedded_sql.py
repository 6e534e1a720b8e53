"""EXEC SQL: host variables become parameters, and what INTO or FETCH names takes the query's columns."""

import re

from lineage_pipeline.formats.cobol.context import Context
from lineage_pipeline.formats.cobol.flow import Medium, Port, Source
from lineage_pipeline.formats.cobol.procedure import Statement
from lineage_pipeline.formats.cobol.storage import Area, used
from lineage_pipeline.formats.program.text import Text
from lineage_pipeline.model.edges import Role
from lineage_pipeline.model.gaps import GapCode

_NAME = r"[A-Za-z0-9][\w#$@]*(?:-+[\w#$@]+)*"
_VARIABLE = rf":\s?(?P<name>{_NAME}(?:\.{_NAME})?)(?:\s*(?:INDICATOR\s*)?:\s?{_NAME}(?:\.{_NAME})?)?"
_HOST = re.compile(rf"'[^']*'|{_VARIABLE}", re.IGNORECASE)
_INTO = re.compile(r"\bINTO\s*:[^()]*?(?=\bFROM\b|\Z)", re.IGNORECASE)
_CURSOR = re.compile(rf"\s*DECLARE\s+({_NAME})\s+(?:[\w-]+\s+)*?CURSOR\b.*?\bFOR\s", re.IGNORECASE | re.DOTALL)
_USES_CURSOR = re.compile(rf"\s*(?:OPEN\s+({_NAME})|FETCH\b[^:]*?({_NAME})\s+(?:INTO|FOR\s+\S+\s+ROWS|USING)\b)", re.I)
_SET = re.compile(r"\s*SET\s*(?=\(?\s*:)(?P<targets>[^=]*)=", re.IGNORECASE)
_MOVES_DATA = re.compile(r"\s*\(*\s*(?:SELECT|WITH|INSERT|UPDATE|DELETE|MERGE|TRUNCATE|CALL|CREATE|DROP)\b", re.I)
_DYNAMIC = re.compile(r"\s*(?:PREPARE|EXECUTE\s+IMMEDIATE)\b", re.IGNORECASE)
_NATIONAL = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w:])([A-Za-z]\w*[#@][\w#$@]*)""")
_TABLE = re.compile(r"SQL\s+DECLARE\s+(\S+)\s+TABLE\b", re.IGNORECASE)
_ZERO = r"(?:\+?0+|ZERO\w*)(?: THEN)?"
_SUCCEEDED = re.compile(rf"SQLCODE (?:IS )?(?:=|EQUAL(?: TO)?) {_ZERO}")
_FAILED = re.compile(
    rf"SQLCODE (?:IS )?(?:NOT =|NOT EQUAL(?: TO)?|<|LESS(?: THAN)?) {_ZERO}|"
    rf"SQLCODE {_ZERO}(?: [+-]?\d+)* (?:OTHER|-\d+)"
)
_REGISTER = re.compile(r"\bCURRENT\s+(DATE|TIMESTAMP|TIME)\b", re.IGNORECASE)
# Locking, isolation and hints, which move no data and which no parser of ours takes.
_DB2_ONLY = re.compile(
    rf"--[^\n]*|\bWITH\s+(?:UR|CS|RS|RR)\b(?:\s+USE\s+AND\s+KEEP\s+\w+\s+LOCKS)?|\bFOR\s+(?:FETCH|READ)\s+ONLY\b|"
    rf"\bFOR\s+UPDATE\b(?:\s+OF\s+\w+(?:\s*,\s*\w+)*)?|\bOPTIMIZE\s+FOR\s+\d+\s+ROWS?\b|\bQUERYNO\s+\d+|"
    rf"\bWHERE\s+CURRENT\s+OF\s+{_NAME}|\bSKIP\s+LOCKED\s+DATA\b|\bFROM\s+SYSIBM\.SYSDUMMY1\b|"
    r"\bWITH\s+DEFAULT(?=\s*[,)])|"
    r"(?<=[\d)])\s+(?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)S\b",
    re.IGNORECASE,
)


def portable(sql: Text) -> Text:
    """DB2's SQL as other engines would have it."""
    sql = sql.substituted((*found.span(), " ") for found in _DB2_ONLY.finditer(sql))
    national = (found for found in _NATIONAL.finditer(sql) if found[1])
    sql = sql.substituted((*found.span(), f'"{found[1].lower()}"') for found in national)
    return sql.substituted((*found.span(), f"CURRENT_{found[1].upper()}") for found in _REGISTER.finditer(sql))


def declared_table(block: Text) -> Text | None:
    """`DECLARE t TABLE`, as DCLGEN writes it, turned into DDL."""
    found = _TABLE.match(block)
    return found and portable(block.substituted([(*found.span(), f"CREATE TABLE {found[1]}")]))


class EmbeddedSql:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cursors: dict[tuple[str, str], Text] = {}
        self._queries: dict[tuple[str, str], Port] = {}
        self._filled: list[Area] = []

    def declare(self, sql: Text) -> None:
        if cursor := _CURSOR.match(sql):
            self._cursors[self._context.program.name, cursor[1].upper()] = sql.part(cursor.end())

    def run(self, sql: Text) -> None:
        context, into = self._context, _INTO.search(sql)
        targets = self._areas(sql.part(*into.span())) if into else []
        self._filled = [area for area in targets if area]
        if use := _USES_CURSOR.match(sql):
            key = context.program.name, (use[1] or use[2]).upper()
            if _MOVES_DATA.match(self._cursors.get(key, "")) and (use[1] or key not in self._queries):
                self._queries[key] = self._port(self._cursors[key])
            self._receive(self._queries.get(key), targets)
        elif assignment := _SET.match(sql):
            given = {
                each
                for area in self._areas(sql.part(assignment.end()))
                if area
                for each in context.storage.sources(area)
            }
            for area in filter(None, self._areas(sql.part(*assignment.span("targets")))):
                context.assign(area, used(given, Role.TRANSFORMATION))
        elif _MOVES_DATA.match(sql):
            self._receive(self._port(sql.substituted([(*into.span(), " ")]) if into else sql), targets)
        elif _DYNAMIC.match(sql):
            context.report(sql.place, GapCode.DYNAMIC_SQL, "the SQL that is run here is only known at run time")

    def enter_arm(self, statement: Statement, number: int) -> None:
        """Where the last statement has failed, it has filled nothing."""
        condition = " ".join(token.word for token in statement.arms[number].condition)
        if (_SUCCEEDED if statement.head.word == "IF" and number else _FAILED).fullmatch(condition):
            for area in self._filled:
                self._context.storage.fill(area, ())

    def _port(self, sql: Text) -> Port:
        context, replacements, taken = self._context, [], dict[str, set[Source]]()
        for found in _HOST.finditer(sql):
            if found["name"]:
                areas = self._fields(found["name"], sql, found.start())
                names = [re.sub(r"\W", "_", f"{area.item.name if area else found['name']}").lower() for area in areas]
                names = [name if name[:1].isalpha() else f"v{name}" for name in names]
                replacements.append((*found.span(), ", ".join(f":{name}" for name in names)))
                taken |= {name: context.storage.sources(area) for name, area in zip(names, areas, strict=True) if area}
        is_write = not re.match(r"[\s(]*(?:SELECT|WITH)\b", sql, re.IGNORECASE)
        text = portable(sql.substituted(replacements))
        port = context.port(Medium.SQL, text, sql.place, is_write=is_write, key=sql.place)
        for name, sources in taken.items():
            port.taken[name] |= sources
        return port

    def _receive(self, port: Port | None, targets: list[Area | None]) -> None:
        if port:
            port.results = max(port.results, len(targets))
        for number, area in enumerate(targets):
            if area:
                self._context.storage.fill(area, [Source(port, f"c{number}")] if port else ())

    def _areas(self, text: Text) -> list[Area | None]:
        named = (found for found in _HOST.finditer(text) if found["name"])
        return [area for found in named for area in self._fields(found["name"], text, found.start())]

    def _fields(self, written: str, text: Text, offset: int) -> list[Area | None]:
        """A group stands for the list of its fields."""
        *qualifiers, name = written.upper().split(".")
        item = self._context.program.data.find(name, qualifiers)
        return [Area.of(leaf, text.place_at(offset)) for leaf, other in item.leaves() if not other] if item else [None]
