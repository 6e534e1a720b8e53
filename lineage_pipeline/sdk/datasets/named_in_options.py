"""Records the data that options such as `--input-table a.b` and `--output gs://c/d` name for a program that is unseen.

An option counts only if its name says which way the data goes and its value can be nothing but a dataset.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.steps import Report, Step
from lineage_pipeline.core.plan.twins import statements_in
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_BY_OPTION = Basis(Confidence.SPECULATIVE, "an option names it, and the program that gets it is not among the files")
_READ = frozenset({"input", "in", "source", "src", "from"})
_WRITTEN = frozenset({"output", "out", "destination", "dest", "dst", "target", "to", "sink"})
_NO_DATA = frozenset({"log", "logs", "tmp", "temp", "config", "checkpoint", "template", "code", "password", "secret"})
_STORAGE = re.compile(r"(?:gs|s3[an]?|abfss?|wasbs?|hdfs)://[^\s,]+")
_TABLE = re.compile(r"[A-Za-z_][\w-]*(?:[.:][A-Za-z_]\w*){0,2}(?:\$\w+)?")
_BUCKET = re.compile(r"[a-z\d][\w.-]+")
_OBJECT = re.compile(r"\w[^\s:]*/[^\s:]*")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_CLOUDS = {"gcs": "gs", "gcp": "gs", "s3": "s3", "aws": "s3"}


def only_misses_programs(steps: Sequence[Step]) -> bool:
    """Whether all that the steps say is that something is run which is not among the files."""
    found = [step for step, _, _ in statements_in(steps, "")]
    return bool(found) and all(isinstance(step, Report) and step.code is GapCode.JOB_NOT_FOUND for step in found)


def record_named_datasets(recorder: Recorder, place: Span, parameters: Parameters, scheme: str = "") -> None:
    """`scheme` is that of the cloud's buckets, if the cloud is known."""
    transfers = Transfers(recorder, place)
    given = [
        *_options_in([word for given in parameters.arguments for word in _words_in(given)]),
        *parameters.environment.items(),
        *parameters.named.items(),
    ]
    options = [(frozenset(re.findall("[a-z0-9]+", name.lower())) - {"id", "name"}, value) for name, value in given]
    read, written = list[End](), list[End]()
    for words, value in options:
        if bool(words & _READ) != bool(words & _WRITTEN) and not words & _NO_DATA:
            end = _dataset(words, value.weakened(_BY_OPTION).at(place), dict(options), scheme, transfers)
            (read if words & _READ else written).extend([end] if end and end.name else [])
    frames = [transfers.read(end) for end in read]
    for end in written:
        transfers.pour(end, frames)


def words_of(command: Text) -> list[Text]:
    """Split at blanks outside quotes."""
    return [command.group(word, word.lastindex or 0) for word in _WORD.finditer(command)]


def _words_in(argument: Text) -> list[Text]:
    """An argument may be a whole command line, as after `bash -c`."""
    return words_of(argument) if " --" in argument else [argument]


def _options_in(words: Sequence[Text]) -> Iterator[tuple[str, Text]]:
    for at, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if word.startswith("--") and equals:
            yield name, word.part(len(name) + 1)
        elif word.startswith("--") and words[at + 1 :] and not words[at + 1].startswith("-"):
            yield name, words[at + 1]
        elif word == "-o" and words[at + 1 :]:
            yield "--output", words[at + 1]


def _dataset(
    words: frozenset[str], value: Text, options: Mapping[frozenset[str], Text], scheme: str, transfers: Transfers
) -> End | None:
    def sibling(own: str, *others: str) -> Text | None:
        """`--output-dataset` for `--output-table`, or else plain `--dataset`."""
        names = [base | {other} for base in (words - {own}, frozenset[str]()) for other in others]
        return next((options[name] for name in names if name in options), None)

    if _STORAGE.fullmatch(value):
        return transfers.file(value)
    if "bucket" in words and _BUCKET.fullmatch(value):
        scheme = "s3" if "s3" in words else "gs" if "gcs" in words else scheme
        return transfers.in_bucket(scheme, value, sibling("bucket", "prefix", "path")) if scheme else None
    buckets = [(name, bucket) for name, bucket in options.items() if "bucket" in name]
    if len(buckets) == 1 and not buckets[0][0] & (_READ | _WRITTEN | _NO_DATA) and _OBJECT.fullmatch(value):
        name, bucket = buckets[0]  # As in `--gcs-bucket lake --output day/orders.csv`.
        signs = (*sorted(name), *(given for key, given in options.items() if key & {"cloud", "provider"}))
        scheme = next((_CLOUDS[sign] for sign in signs if sign in _CLOUDS), scheme)
        return transfers.in_bucket(scheme, bucket, value) if scheme and _BUCKET.fullmatch(bucket) else None
    if "table" not in words or not _TABLE.fullmatch(value):
        return None
    parts = len(re.split("[.:]", value))
    schema = sibling("table", "dataset", "schema") if parts == 1 else None
    database = sibling("table", "project", "database", "catalog") if schema or parts == 2 else None
    if parts == 1 and not (schema and _TABLE.fullmatch(schema)):
        return None
    is_bigquery = "bq" in words or scheme == "gs" or sibling("table", "dataset") is not None
    return transfers.table(database, schema, value, connection=Connection("bigquery" if is_bigquery else None))
