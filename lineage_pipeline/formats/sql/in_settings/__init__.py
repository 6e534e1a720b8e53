"""SQL in files that are not code: the values of a settings file, or a script below a few lines of prose.

Each value is a job named after its keys, such as `jobs.yaml#steps.0.sql`. Code that loads the file and runs the value
absorbs that job, so the statement counts once.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from lineage_pipeline.formats.sql.in_settings.judging import Verdict, judge
from lineage_pipeline.formats.sql.in_settings.prose import script_start
from lineage_pipeline.formats.sql.in_settings.targets import run_into_target
from lineage_pipeline.formats.sql.in_settings.values import Setting, settings_in
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import key_path
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode, Unparsable, Unread
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.excerpts import quote_only
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, RecordedJob, Recorder
from lineage_pipeline.sdk.sql.detection import find_statement, mentions_sql

MOST_STATEMENTS = 2_000
# A larger file is data. It is searched, but not parsed.
MOST_CHARACTERS = 2_000_000
_LOOSE_SYNTAX = (".conf", ".cfg", ".ini", ".in", ".properties")
_TEMPORARY_TABLE = re.compile(
    r"create\s+(?:\w+\s+){0,3}?(?:temp|temporary|volatile)\s+(?:table|view)\s+(?:if not exists\s+)?(\w+)"
)
_IN_SETTINGS = Basis(Confidence.INFERRED, "SQL in a settings file; the code that runs it was not found")
_IN_TEXT = Basis(Confidence.INFERRED, "SQL in a text file")


def read(text: str, context: Context) -> FileFacts:
    without_sql = context.why_unclaimed() or Unread("settings or data")
    recorder = context.recorder
    if context.suffix == ".txt":
        return _script_in_text(text, recorder) or _gap_if_sql(text, "among prose") or FileFacts(unread=without_sql)
    if len(text) > MOST_CHARACTERS:
        return _gap_if_sql(text, "in a file that is too large for settings") or FileFacts(unread=without_sql)
    try:
        judged = [
            (setting, judge(setting, context.path))
            for setting in settings_in(recorder.text, context.path, context.suffix)
        ]
    except Unparsable as error:
        return _gap_if_sql(text, f"but {error}") or FileFacts(unread=without_sql)
    found = [(setting, verdict) for setting, verdict in judged if verdict is not Verdict.NO_SQL]
    if not found:
        is_missed = context.path.lower().endswith(_LOOSE_SYNTAX) and not any(
            mentions_sql(one.value) for one, _ in judged
        )
        return (_gap_if_sql(text, "outside any value") if is_missed else None) or FileFacts(unread=without_sql)
    if without_sql.code:
        recorder.builder.note(without_sql.code, 0, f"{without_sql.reason}, so only its SQL is read")
    recorder.job.kind = "function"  # The file itself is no job.
    quote_only(recorder, (setting.value for setting, verdict in found[:MOST_STATEMENTS] if verdict is Verdict.SQL))
    _record_statements(found, recorder)
    return recorder.facts()


def read_remaining(recorder: Recorder, code: EmbeddedCode) -> None:
    """For a YAML or JSON file that another format has read: the SQL in the values that it has not run."""
    path, used = recorder.tree.path, frozenset(recorder.sql_lines)
    with suppress(Unparsable):  # That format reports it.
        settings = settings_in(code.text, path, ".json" if code.text.lstrip().startswith("{") else ".yaml")
        unused = (setting for setting in settings if used.isdisjoint(line.place.line for line in setting.value.lines()))
        judged = ((setting, judge(setting, path)) for setting in unused)
        _record_statements(
            [(setting, verdict) for setting, verdict in judged if verdict is not Verdict.NO_SQL], recorder
        )


def _record_statements(found: Sequence[tuple[Setting, Verdict]], recorder: Recorder) -> None:
    if len(found) > MOST_STATEMENTS:
        reason = f"only the first {MOST_STATEMENTS:,} statements are read"
        recorder.builder.note(GapCode.EVALUATION_LIMIT, found[MOST_STATEMENTS][0].value.place.line, reason)
    # A statement that uses another's temporary table is a part of that one's job.
    creators: dict[str, RecordedJob] = {}
    for setting, verdict in found[:MOST_STATEMENTS]:
        sql = setting.value.weakened(_IN_SETTINGS) if verdict is Verdict.SQL else None
        place, code = (sql or setting.value).place, setting.value.lower()
        shared = (creators[word] for word in (re.findall(r"\w+", code) if creators else ()) if word in creators)
        job = next(shared, None) or recorder.named_job(key_path(setting.keys), "statement", place.line)
        creators |= dict.fromkeys(_TEMPORARY_TABLE.findall(code), job)
        with recorder.recording(job):
            if sql:
                run_into_target(sql, setting.beside, recorder)
            else:
                recorder.report(place, GapCode.LANGUAGE_UNSUPPORTED, verdict.value)


def _script_in_text(text: str, recorder: Recorder) -> FileFacts | None:
    lines = text.split("\n")
    if len(text) > MOST_CHARACTERS or (start := script_start(lines)) is None:
        return None
    sql = recorder.text.part(recorder.text.line_starts[start]).weakened(_IN_TEXT)
    quote_only(recorder, [sql])
    SqlRunner(recorder, sql.place).run(sql)
    return recorder.facts()


def _gap_if_sql(text: str, circumstance: str) -> FileFacts | None:
    if (offset := find_statement(text)) is None:
        return None
    line = text.count("\n", 0, offset) + 1
    return FileFacts(unread=Unread(f"it has SQL on line {line}, {circumstance}", GapCode.LANGUAGE_UNSUPPORTED))
