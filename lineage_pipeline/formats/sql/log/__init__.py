"""SQL in server and application logs. All statements of one shape are one job, and no literal is kept."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from lineage_pipeline.compiler.sql.shapes import footprint_of, key_of, name_of, shape_of
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.program.queries import Queries, is_sql
from lineage_pipeline.sdk.program.text import Place, Text
from lineage_pipeline.sdk.quoted import Quoted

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

_Key = tuple[str, Connection]
_Logged = tuple[int, str, Basis]  # The line where a shape first occurs, the shape, and its basis.


def read(text: str, context: Context) -> FileFacts:
    recorder, shapes = context.recorder, dict[_Key, _Logged]()
    recorder.finds_unplaced = True
    for line, statement, connection, basis in _statements(text):
        shape = shape_of(statement, is_mysql=connection.dialect == "mysql")
        if is_sql(shape) and name_of(shape) and not _only_inspects_the_catalog(shape):
            shapes.setdefault((key_of(shape), connection), (line, shape, basis))
    if not shapes:
        return FileFacts(unread=Unread("a log with no SQL"))
    kept, counts = _worth_reading(shapes), Counter[str]()
    # Evidence quotes the shape, since the log's own line holds users' values.
    captions = {line: (number, "") for number, (_, (line, _, _)) in enumerate(kept, 1)}
    recorder.builder.quote("", Quoted("\n".join(shape for _, (_, shape, _) in kept), captions))
    recorder.job.kind = "function"
    if len(shapes) > MOST_SHAPES:
        reason = f"only {MOST_SHAPES} of {len(shapes)} shapes of statement are read, first one for each set of tables"
        recorder.report(recorder.here(1), GapCode.EVALUATION_LIMIT, reason)
    for (_, connection), (line, shape, basis) in kept:
        name = name_of(shape)
        counts[name] += 1
        with recorder.recording(
            recorder.named_job(name + (f"~{counts[name]}" if counts[name] > 1 else ""), "query", line)
        ):
            place = Place(context.path, line)
            use = f"USE {connection.database}; " if connection.dialect == "mysql" and connection.database else ""
            sql = Text(use + shape.replace("?", ":value"), place, basis)
            Queries(recorder, place, Connection("mysql") if connection.dialect == "mysql" else connection).run(sql)
    return recorder.facts()


def _only_inspects_the_catalog(shape: str) -> bool:
    """As tools do all day. A cast to `pg_catalog.text` or a call of `pg_catalog.now()` is no such thing."""
    is_query = shape.lstrip("( ")[:4].lower() in ("sele", "with")
    return is_query and _OF_THE_CATALOG.search(_CATALOG_CALL.sub("", shape)) is not None


def _worth_reading(shapes: dict[_Key, _Logged]) -> list[tuple[_Key, _Logged]]:
    """Past the limit, variants of one query must not crowd out the only statement that uses some table."""
    if len(shapes) <= MOST_SHAPES:
        return list(shapes.items())
    seen, repeats = Counter[tuple[object, ...]](), {}
    for key, (_, shape, _) in shapes.items():
        footprint = (key[1], *footprint_of(shape))
        repeats[key] = seen[footprint]
        seen[footprint] += 1
    kept = set(sorted(shapes, key=repeats.__getitem__)[:MOST_SHAPES])
    return [(key, logged) for key, logged in shapes.items() if key in kept]


def _statements(text: str) -> Iterator[tuple[int, str, Connection, Basis]]:
    lines, is_slow_log = text.split("\n"), _SLOW.search(text) is not None
    is_server = is_slow_log or any(_POSTGRES.search(line) or _MYSQL.match(line) for line in lines)
    databases: dict[str, str] = {}
    at = 0

    def rest(first: str, goes_on: Callable[[str], object]) -> str:
        nonlocal at
        start = at
        while at < len(lines) and goes_on(lines[at]):
            at += 1
        return "\n".join([first, *lines[start:at]])

    while at < len(lines):
        line, at = lines[at], at + 1
        number = at
        if found := _POSTGRES.search(line):
            database = re.search(r"\bdb=(\w+)|\w@(\w+) ", line[: found.start()])
            connection = Connection("postgres", None, database and (database[1] or database[2]))
            yield number, rest(line[found.end() :], lambda line: line.startswith("\t")), connection, LITERAL
        elif found := _MYSQL.match(line):
            statement = rest(
                line[found.end() :], lambda line: not re.match(r"[^\t]*\t+ *\d+ [A-Z]|\S+, Version: ", line)
            )
            chosen = re.match(
                r"(?i)use\s+`?(\w+)|\S+ on (\w+) using" if found[2] != "Init DB" else r"(\w+)()", statement
            )
            databases[found[1]] = chosen[1] or chosen[2] if chosen else databases.get(found[1], "")
            yield number, statement, Connection("mysql", None, databases[found[1]] or None), LITERAL
        elif is_slow_log and (found := re.match(r"(?i)use\s+`?(\w+)", line)):
            databases[""] = found[1]
        elif is_slow_log and is_sql(line):
            yield (
                number,
                rest(line, lambda line: not line.startswith("# ")),
                Connection("mysql", None, databases.get("")),
                LITERAL,
            )
        elif not is_server and (found := _MESSAGE.search(line)):
            statement = re.split(
                r"; args=|\s+\[\[", rest(line[found.end() :], (_AFTER_PREFIX if found.start() else _CLAUSE).match)
            )[0]
            statement = re.sub(r'"[^"]*"', lambda match: match[0] if match[0][1:-1].isidentifier() else "?", statement)
            if re.search(
                r"(?is)^(?:select|with|delete)\b.*\bfrom\s+\S|\b(?:values|set|select)\b.*[(=,*]", statement
            ) and re.search(r"[=(*,?]", statement):
                yield number, statement, Connection(), _IN_A_MESSAGE
