"""What the formats of this family share in recording a definition as a job."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.named_in_options import only_misses_programs, record_named_datasets
from lineage_pipeline.sdk.documents import listed
from lineage_pipeline.sdk.files.jobs import run_job
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.plans import Relate, Report, Step, only
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, RecordedJob, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.detection import mentions_sql
from lineage_pipeline.sdk.text import Text

_DATA_SCRIPT = re.compile(r"\.(?:py|ipynb|sql|hql|sh|R)\b|\bmodule\b|\bdbt\b")
_SPARK_SETTING = re.compile(r"([\w.]+)=(\S+)")
_STARTS_SERVER = re.compile(r"(?:entrypoint|server|start(?:up)?|wait-for[\w-]*)\.sh\b")
_NO_DATA_JOB = re.compile(r".*(?:\.js|(?:^|/)(?:setup|manage)\.py)")
# Among commands that mostly install and build, only these are followed.
DATA_COMMAND = re.compile(
    r"(?<![\w.-])(?:psql|mysql|sqlite3|duckdb|sqlcmd|sqlplus|snowsql|beeline|bq|spark-submit|spark-sql|papermill)\s|"
    r"\bdbt\s+(?:run|build|seed|snapshot)\b|(?<!setup)(?<!manage)(?<!get-pip)\.py\b|\.sql\b"
)
_CHECK = re.compile(
    r"(?:unit|integration|e2e|smoke)?tests?|pytest|lint(?:er|ing)?|fmt|format|mypy|flake8|ruff|black|isort|sqlfluff|"
    r"typecheck|coverage|pre-?commit"
)


def is_check(name: str) -> bool:
    """A service or a target such as `lint` or `test-unit`. Its tables are no more real than a test's."""
    return any(map(_CHECK.fullmatch, re.split(r"[-_/:.]", name.lower())))


@contextmanager
def defined_job(
    recorder: Recorder, symbol: str, line: int, *, label: str = "", kind: str = "task", schedule: str = ""
) -> Iterator[RecordedJob]:
    """Other code starts it by its `label`, such as `glue:load_orders`."""
    job = recorder.named_job(symbol, kind, line)
    job.annotations |= recorder.annotations(schedule=schedule)
    if label.partition(":")[2]:
        job.labels.append(label)
    with recorder.recording(job):
        yield job


@contextmanager
def possible_job(recorder: Recorder, symbol: str, line: int, *, is_server: bool = False) -> Iterator[RecordedJob]:
    """A service or a target, which is a job only if it runs a script or moves data.

    A program that is not found is no gap here, unless it is a script. Nor is a script in the image of a server.
    """
    with defined_job(recorder, symbol, line) as job:
        yield job
    job.steps[:] = only(job.steps, lambda step: not _is_idle(step, is_server))
    if not job.steps:
        job.kind, job.labels = "function", []


def _names_data_script(reason: str) -> bool:
    return _DATA_SCRIPT.search(reason) is not None and not _STARTS_SERVER.search(reason)


def _is_idle(step: Step, is_server: bool) -> bool:
    if isinstance(step, Report):
        return step.code is GapCode.JOB_NOT_FOUND and (is_server or not _names_data_script(step.reason))
    return isinstance(step, Relate) and _NO_DATA_JOB.fullmatch(step.target) is not None


@contextmanager
def naming_data_if_unseen(recorder: Recorder, place: Span, parameters: Parameters) -> Iterator[None]:
    """Of a program that is not among the files, all that is known is what options such as `--output` name."""
    start = len(recorder.job.steps)
    yield
    if only_misses_programs(recorder.job.steps[start:]):
        record_named_datasets(recorder, place, parameters)


def run_glue_script(recorder: Recorder, place: Span, script: Text, arguments: Mapping[str, Text]) -> None:
    conf = arguments.get("--conf", Text("", place))
    settings = {found[1]: conf.group(found, 2) for found in _SPARK_SETTING.finditer(conf)}
    parameters = Parameters(as_options(arguments), named=settings)
    with naming_data_if_unseen(recorder, place, parameters):
        run_job(recorder, place, script, parameters)


def finish(context: Context, *, may_hold_sql: bool = True) -> None:
    """Reads the SQL in values that no job has used, as in any other settings file. The file itself is no job."""
    recorder = context.recorder
    if may_hold_sql and mentions_sql(context.text):
        recorder.run_code("embedded_sql", EmbeddedCode(context.text))
    if not recorder.jobs[""].steps:
        recorder.jobs[""].kind = "function"


def scalar(value: object, place: Span) -> Text | None:
    """A string or a truth value of a document, as a script gets it."""
    return Text(str(value).lower(), place) if isinstance(value, bool) else value if isinstance(value, Text) else None


def words(value: object, place: Span) -> list[Text]:
    return [word for item in listed(value) if (word := scalar(item, place)) is not None]


def named_values(mapping: object, place: Span) -> dict[str, Text]:
    pairs = mapping.items() if isinstance(mapping, dict) else ()
    return {name: text for name, value in pairs if (text := scalar(value, place)) is not None}


def listed_values(items: Iterable[Any], place: Span, name: str = "name", value: str = "value") -> dict[str, Text]:
    """Of a list such as `[{name: DAY, value: "1"}]`."""
    pairs = (item for item in items if isinstance(item, dict) and isinstance(item.get(name), str))
    return named_values({item[name]: item.get(value) for item in pairs}, place)


def as_options(values: Mapping[str, Text], prefix: str = "") -> list[Text]:
    """`{"table": "orders"}` as `--table orders`."""
    pairs = ((Text(prefix + name, value.place), value) for name, value in values.items())
    return [word for pair in pairs for word in pair]
