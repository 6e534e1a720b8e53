"""SQL in server and application logs. All statements of one shape are one job, and no literal is kept."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql
from lineage_pipeline.sdk.model import LITERAL, Basis, Confidence, Connection, GapCode, Unread
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.source_text import line_starts
from lineage_pipeline.sdk.sql.literals import Statement, footprint_of, key_of, name_of, shape_of, without_quoted_values
from lineage_pipeline.sdk.text import Text, joined

MOST_SHAPES = 5_000
_IN_A_MESSAGE = Basis(Confidence.INFERRED, "a statement that an application logged")
_POSTGRES = re.compile(r"\bLOG:\s+(?:duration: \S+ ms\s+)?(?:statement|execute [^:]*): ")
_MYSQL = re.compile(r"^[^\t]*\t+ *(\d+) (Query|Execute|Init DB|Connect)\t")
_SLOW = re.compile(r"^# (?:Query_time|User@Host):", re.MULTILINE)
_MESSAGE = re.compile(
    r"(?:^|(?<=[:\]>=|-])|(?<=Engine))\s*(?=(?:SELECT|INSERT|UPDATE|DELETE|MERGE|WITH|CREATE)\s)", re.I
)
_CLAUSE = re.compile(r"\s|\)|(?:FROM|WHERE|JOIN|LEFT|INNER|GROUP|ORDER|HAVING|LIMIT|VALUES|SET|UNION|AND|ON)\s", re.I)
_AFTER_PREFIX = re.compile(rf"{_CLAUSE.pattern}|SELECT\s", re.IGNORECASE)
_OF_THE_CATALOG = re.compile(r"(?i)\b(?:pg_catalog|information_schema|performance_schema)\.|\bfrom pg_\w")
_CATALOG_CALL = re.compile(r"(?i)(?:::|\b(?=pg_catalog\.\w+\())pg_catalog\.")
_WORD = re.compile(r"\w+")
_PARAMETER = re.compile(r"\?")

_Key = tuple[str, Connection]


class _Logged(NamedTuple):
    """A statement as the log has it, at its offset there."""

    start: int
    statement: str
    connection: Connection
    basis: Basis = LITERAL


def read(text: str, context: Context) -> FileFacts:
    recorder, shapes = context.recorder, dict[_Key, _Logged]()
    for logged in _statements(text):
        shape = _shape(logged.statement, logged)
        if is_sql(shape) and name_of(shape) and not _only_inspects_the_catalog(shape):
            shapes.setdefault((key_of(shape), logged.connection), logged)
    if not shapes:
        return FileFacts(unread=Unread("a log with no SQL"))
    kept, counts = [(logged, _placed_shape(logged, recorder.text)) for logged in _worth_reading(shapes)], Counter[str]()
    # Evidence quotes the shape, since the log's own line holds users' values.
    recorder.builder.quote("", Quoted.of_code([shape for _, shape in kept]))
    recorder.job.kind = "function"
    if len(shapes) > MOST_SHAPES:
        reason = f"only {MOST_SHAPES} of {len(shapes)} shapes of statement are read, first one for each set of tables"
        recorder.report(recorder.here(1), GapCode.EVALUATION_LIMIT, reason)
    for (_, _, connection, basis), shape in kept:
        name, place = name_of(shape), shape.place
        counts[name] += 1
        with recorder.recording(
            recorder.named_job(name + (f"~{counts[name]}" if counts[name] > 1 else ""), "query", place.line)
        ):
            use = f"USE {connection.database}; " if connection.dialect == "mysql" and connection.database else ""
            sql = joined([Text(use, place), shape.sub(_PARAMETER, lambda _: ":value")], basis)
            SqlRunner(recorder, place, Connection("mysql") if connection.dialect == "mysql" else connection).run(sql)
    return recorder.facts()


def _shape(statement: Statement, logged: _Logged) -> Statement:
    statement = without_quoted_values(statement) if logged.basis is _IN_A_MESSAGE else statement
    return shape_of(statement, is_mysql=logged.connection.dialect == "mysql")


def _placed_shape(logged: _Logged, log: Text) -> Text:
    """A log only records what ran, so each word has its place, and none can be edited there."""
    shape = _shape(log.part(logged.start, logged.start + len(logged.statement)), logged)
    return shape.substituted((*word.span(), word[0]) for word in _WORD.finditer(shape))


def _only_inspects_the_catalog(shape: str) -> bool:
    """As tools do all day. A cast to `pg_catalog.text` or a call of `pg_catalog.now()` is no such thing."""
    is_query = shape.lstrip("( ")[:4].lower() in ("sele", "with")
    return is_query and _OF_THE_CATALOG.search(_CATALOG_CALL.sub("", shape)) is not None


def _worth_reading(shapes: dict[_Key, _Logged]) -> list[_Logged]:
    """Past the limit, variants of one query must not crowd out the only statement that uses some table."""
    if len(shapes) <= MOST_SHAPES:
        return list(shapes.values())
    seen, repeats = Counter[tuple[object, ...]](), {}
    for key in shapes:
        footprint = (key[1], *footprint_of(key[0]))
        repeats[key] = seen[footprint]
        seen[footprint] += 1
    kept = set(sorted(shapes, key=repeats.__getitem__)[:MOST_SHAPES])
    return [logged for key, logged in shapes.items() if key in kept]


def _statements(text: str) -> Iterator[_Logged]:
    lines, is_slow_log = text.split("\n"), _SLOW.search(text) is not None
    is_server = is_slow_log or any(_POSTGRES.search(line) or _MYSQL.match(line) for line in lines)
    databases: dict[str, str] = {}
    at, starts = 0, line_starts(text)

    def rest(first: str, goes_on: Callable[[str], object]) -> str:
        nonlocal at
        start = at
        while at < len(lines) and goes_on(lines[at]):
            at += 1
        return "\n".join([first, *lines[start:at]])

    while at < len(lines):
        line, offset, at = lines[at], starts[at], at + 1
        if found := _POSTGRES.search(line):
            database = re.search(r"\bdb=(\w+)|\w@(\w+) ", line[: found.start()])
            connection = Connection("postgres", None, database and (database[1] or database[2]))
            yield _Logged(
                offset + found.end(), rest(line[found.end() :], lambda line: line.startswith("\t")), connection
            )
        elif found := _MYSQL.match(line):
            statement = rest(
                line[found.end() :], lambda line: not re.match(r"[^\t]*\t+ *\d+ [A-Z]|\S+, Version: ", line)
            )
            chosen = re.match(
                r"(?i)use\s+`?(\w+)|\S+ on (\w+) using" if found[2] != "Init DB" else r"(\w+)()", statement
            )
            databases[found[1]] = chosen[1] or chosen[2] if chosen else databases.get(found[1], "")
            yield _Logged(offset + found.end(), statement, Connection("mysql", None, databases[found[1]] or None))
        elif is_slow_log and (found := re.match(r"(?i)use\s+`?(\w+)", line)):
            databases[""] = found[1]
        elif is_slow_log and is_sql(line):
            statement = rest(line, lambda line: not line.startswith("# "))
            yield _Logged(offset, statement, Connection("mysql", None, databases.get("")))
        elif not is_server and (found := _MESSAGE.search(line)):
            statement = re.split(
                r"; args=|\s+\[\[", rest(line[found.end() :], (_AFTER_PREFIX if found.start() else _CLAUSE).match)
            )[0]
            if _seems_a_statement(without_quoted_values(statement)):
                yield _Logged(offset + found.end(), statement, Connection(), _IN_A_MESSAGE)


def _seems_a_statement(message: str) -> bool:
    clauses = r"(?is)^(?:select|with|delete)\b.*\bfrom\s+\S|\b(?:values|set|select)\b.*[(=,*]"
    return bool(re.search(clauses, message) and re.search(r"[=(*,?]", message))
