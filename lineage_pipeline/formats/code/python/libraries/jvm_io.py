"""How Java and Scala reach files and tables beside plain JDBC: class-path resources, streams, Spring Batch and JDBI.

A resource is treated as its path, as a `Path` is.
"""

import re
from collections.abc import Callable

from lineage_pipeline.formats.code.python.connections import connection_of
from lineage_pipeline.formats.code.python.libraries import jpa
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.string_methods import with_fields
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, dotted, flattened
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_sql, names_sql_file
from lineage_pipeline.sdk.files.paths import ROOT, nearest
from lineage_pipeline.sdk.text import Text, joined, separated

Handler = Callable[[Unknown, Call], Value]

_SCHEME = re.compile(r"classpath\*?:/?|file:(?!/)")
_CLAUSE_WORD = re.compile(r"\s*(?:select|from)\s+", re.IGNORECASE)
_HANDLERS: dict[str, Handler] = {"createQuery": jpa.run_query}


def rule(callee: Unknown, call: Call) -> Value:
    handler = _HANDLERS.get(callee.name)
    return handler(callee, call) if handler and call.args and not callee.called else MISSING


def resource_path(location: Text, call: Call, *, on_class_path: bool = False) -> Text:
    """`classpath:in/eggs.csv` is the nearest `in/eggs.csv` of the tree, as in `src/main/resources`."""
    scheme = _SCHEME.match(location)
    path = location.part(scheme.end()) if scheme else location
    if not (on_class_path or location.startswith("classpath")) or names_sql_file(path):
        return path
    written = path.stripped("/")
    found = nearest(call.recorder.tree.find(written), call.source.path)
    return written.substituted([(0, 0, f"{ROOT}/{found.removesuffix(written)}")]) if found else path


def _handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


@_handles("ClassPathResource FileSystemResource PathResource EncodedResource getResource")
def _resource(callee: Unknown, call: Call) -> Value:
    location = call.get(0)
    if not isinstance(location, Text) or (callee.name == "getResource" and "." not in location):
        return MISSING
    return resource_path(location, call, on_class_path=callee.name in ("ClassPathResource", "getResource"))


@_handles(
    "String InputStreamReader BufferedReader BufferedInputStream Scanner fromInputStream fromURL "
    "toString toByteArray copyToString copyToByteArray readFileToString resourceToString"
)
def _sql_in_stream(callee: Unknown, call: Call) -> Value:
    """These hand on the SQL of a file, which they get as its path, as a stream or as its text."""
    given = call.get(0)
    if isinstance(given, Text) and names_sql_file(given) and callee.name != "String":
        return dotted("Files.readString").call(call.given(given))
    text = content_of(given, call)
    return text if text and (names_sql_file(text.main_file()) or is_sql(text)) else MISSING


@_handles("executeSqlScript ResourceDatabasePopulator addScript addScripts")
def _run_scripts(callee: Unknown, call: Call) -> Value:
    scripts = [path for path in flattened(call.args) if isinstance(path, Text) and names_sql_file(path)]
    for path in scripts:
        SqlRunner(call.recorder, call.place, connection_of(callee)).run_file(resource_path(path, call))
    return callee.after(call) if scripts else MISSING


@_handles("createUpdate prepareBatch createScript copyIn copyOut")
def _run_sql(callee: Unknown, call: Call) -> Value:
    """JDBI's statements, and PostgreSQL's `CopyManager`, which works like psycopg's `copy_expert`."""
    if not isinstance(sql := call.get(0), Text) or not is_sql(sql):
        return MISSING
    return Unknown("copy_expert" if callee.name.startswith("copy") else "executeUpdate", callee.parent).call(call)


@_handles("format")
def _message_format(callee: Unknown, call: Call) -> Value:
    if not callee.path.endswith("MessageFormat.format") or not isinstance(pattern := call.get(0), Text):
        return MISSING
    return with_fields(pattern.sub(re.compile("''"), lambda _: "'"), flattened(call.args[1:]), {}, call)


@_handles("write writeString newOutputStream newInputStream lines copy move")
def _nio_file(callee: Unknown, call: Call) -> Value:
    if callee.parent is None or callee.parent.name != "Files":
        return MISSING
    if callee.name in ("copy", "move"):
        are_paths = all(isinstance(path, Text) for path in call.args[:2])
        return dotted("shutil.copy").call(call) if are_paths else _open("FileWriter", call.get(1), call)
    if callee.name.startswith("write"):
        return dotted("pathlib.write_bytes").call(call)
    return _open("FileWriter" if "Output" in callee.name else "FileReader", call.get(0), call)


@_handles("readString")
def _field_of_record(callee: Unknown, call: Call) -> Value:
    """Only that of `Files` takes a path. A `FieldSet` or a parser takes the name of a field."""
    return callee.after(call) if callee.parent and callee.parent.name != "Files" else MISSING


def _open(opener: str, path: Value, call: Call) -> Value:
    return dotted(opener).call(call.given(path))


@_handles("resource setResource resources setResources")
def _batch_file(callee: Unknown, call: Call) -> Value:
    """The file of one of Spring Batch's readers or writers."""
    if (kind := re.search("Item(Reader|Writer)", callee.path)) is None:
        return MISSING
    for path in flattened(call.args):
        _open(f"File{kind[1]}", path, call)
    return callee.after(call)


@_handles("selectClause setSelectClause fromClause setFromClause")
def _paging_query(callee: Unknown, call: Call) -> Value:
    """Spring Batch takes a paged query clause by clause."""

    def clause(link: Unknown, name: str, default: str) -> Text:
        text = call.as_text(link.assigned.get(name, default))
        return text.part(word.end()) if (word := _CLAUSE_WORD.match(text)) else text

    builder = _note_setting(callee, call)
    if "from" in callee.name.lower():

        def run() -> None:
            select, tables = clause(builder, "selectclause", "1"), clause(builder, "fromclause", "")
            sql = joined([Text("SELECT ", select.place), select, Text(" FROM ", tables.place), tables])
            SqlRunner(call.recorder, call.place).run(sql)

        _when_configured(run, call)
    return callee.after(call)


@_handles("withCatalogName withSchemaName withTableName withProcedureName withFunctionName")
def _simple_jdbc(callee: Unknown, call: Call) -> Value:
    """Spring's `SimpleJdbcInsert` and `SimpleJdbcCall`."""
    if "SimpleJdbc" not in callee.path:
        return MISSING
    builder = _note_setting(callee, call)

    def run() -> None:
        outer = [builder.assigned[key] for key in ("catalogname", "schemaname") if key in builder.assigned]
        name = separated(".", [call.as_text(part) for part in (*outer, call.get(0))])
        if callee.name == "withTableName":
            call.transfers.touch(call.transfers.table(name))
        else:
            SqlRunner(call.recorder, call.place).run(name.substituted([(0, 0, "CALL "), (len(name), len(name), "()")]))

    if callee.name not in ("withCatalogName", "withSchemaName"):
        _when_configured(run, call)
    return callee.after(call)


@_handles("execute")
def _simple_jdbc_values(callee: Unknown, call: Call) -> Value:
    """It takes values, and no SQL."""
    return callee.after(call) if "SimpleJdbc" in callee.path else MISSING


def _note_setting(callee: Unknown, call: Call) -> Unknown:
    """Keeps the argument on the object that is being set up, which it returns: `setFromClause` as `fromclause`."""
    builder = next((link for link in callee.chain() if link.name[:1].isupper()), callee.parent or callee)
    builder.assigned[re.sub("^(?:set|with)", "", callee.name).lower()] = call.get(0)
    return builder


def _when_configured(work: Callable[[], None], call: Call) -> None:
    """Settings come in any order, so their use is recorded at the end of the file."""
    job = call.recorder.job

    def record() -> None:
        with call.recorder.recording(job):
            work()

    if not call.recorder.muted:
        call.machine.closing.append(record)
