"""Exports of Oracle APEX applications: scripts of calls whose strings hold the pages' SQL. Each page is a job."""

import re
from collections.abc import Iterator, Mapping

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner, is_statement
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.sql.detection import mentions_sql
from lineage_pipeline.sdk.text import Text, joined

Arguments = Mapping[str, Text]

_ORACLE = Connection("oracle")
# An export has each argument on a line of its own, and each line of a text in a string of its own.
_CALL = re.compile(r"^wwv_flow\w*\.(create_\w+) ?\(\r?\n((?:(?!\);).*\n)*+)", re.MULTILINE)
_ARGUMENT = re.compile(r"^[ ,]p_(\w+)=>(.*(?:\n(?!,p_).+)*+)", re.MULTILINE)
_STRING = re.compile(r"'((?:[^']++|'')*+)'(\)?,)?")
_QUOTE = re.compile("''")
_OWN_SCHEMA = re.compile(r'"?#OWNER#"?\.')
_HOLDS_CODE = re.compile(
    r"(?:plug_|lov_|data_)?source|lov|\w*query|process_sql_clob|plsql_code|computation|validation|item_default|"
    r"attribute_\d+|\w*(?:when|condition|expr|expression)\d?"
)
_QUERY = re.compile(r"[\s(]*(?:select|with)\b", re.IGNORECASE)


def read(text: str, context: Context) -> FileFacts:
    recorder, job = context.recorder, context.recorder.job
    regions: dict[str, Arguments] = {}
    for call in _CALL.finditer(text):
        arguments = dict(_arguments(recorder.text.group(call, 2)))
        if call[1] == "create_page":
            job = recorder.named_job(f"page {arguments.get('id', '')}", "task", recorder.text.group(call).place.line)
        if "query_table" in arguments:
            regions[arguments.get("id", "")] = arguments
        with recorder.recording(job):
            _record_tables(arguments, regions, recorder)
            _record_code(arguments, recorder)
    return recorder.facts()


def _arguments(listed: Text) -> Iterator[tuple[str, Text]]:
    for found in _ARGUMENT.finditer(listed):
        value = listed.group(found, 2).stripped()
        yield found[1], _text_of(value) if _HOLDS_CODE.fullmatch(found[1]) else value.stripped("'")


def _text_of(value: Text) -> Text:
    """A comma after a string ends a line, and `||` goes on with it."""
    pieces = []
    for found in _STRING.finditer(value):
        piece = value.group(found, 1).sub(_QUOTE, lambda _: "'")
        pieces += [piece, Text("\n", piece.place)] if found[2] else [piece]
    return joined(pieces).sub(_OWN_SCHEMA, lambda _: "") if pieces else value


def _record_tables(arguments: Arguments, regions: Mapping[str, Arguments], recorder: Recorder) -> None:
    """Reports and forms that name a table in place of a query, and the processes that save such a form."""
    process = arguments.get("process_type", "")
    if process in ("NATIVE_FORM_FETCH", "NATIVE_FORM_PROCESS"):
        owner, name = arguments.get("attribute_01"), arguments.get("attribute_02")
    else:
        is_saved = process in ("NATIVE_FORM_DML", "NATIVE_IG_DML") and arguments.get("attribute_01") != "PLSQL_CODE"
        region = regions.get(arguments.get("region_id", ""), {}) if is_saved else arguments
        owner, name = region.get("query_owner"), region.get("query_table")
    if name:
        transfers = Transfers(recorder, arguments.get("process_type", name).place)
        table = transfers.table(None if owner == "#OWNER#" else owner, name, connection=_ORACLE)
        if process in ("", "NATIVE_FORM_FETCH"):
            transfers.read(table)
        else:
            transfers.touch(table)


def _record_code(arguments: Arguments, recorder: Recorder) -> None:
    if "JAVASCRIPT" in arguments.get("action", "") + arguments.get("process_clob_language", ""):
        return
    for name, code in arguments.items():
        if not _HOLDS_CODE.fullmatch(name):
            continue
        if _QUERY.match(code) and is_statement(code):
            SqlRunner(recorder, code.place, _ORACLE).run(code)
        elif ";" in code and (name == "process_sql_clob" or (mentions_sql(code) and "</" not in code)):
            block = code.substituted([(0, 0, "BEGIN "), (len(code), len(code), "\nEND;")])
            SqlRunner(recorder, code.place, _ORACLE).run(block)
