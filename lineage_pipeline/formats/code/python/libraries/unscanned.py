"""Keeps calls of unknown libraries from moving data unnoticed.

`client.upload(path)` is a gap by its name. `mylib.copy("a.users", "b.export")` is one if two strings name datasets.
"""

import re
import sys
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.libraries.files import is_data_file
from lineage_pipeline.formats.code.python.values import Call, Unknown, flattened
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import Text

_NAME = re.compile(r"[^\W\d][\w-]*(?:\.[^\W\d]\w*){0,2}")
# Any word may be a table's name, so a bare one counts only where the function or a keyword speaks of moving data.
_MOVES_DATA = re.compile(
    r"copy|sync|load|transfer|replicat|export|import|move|migrat|etl|upsert|ingest|clone|swap|publish|archive|"
    r"mirror|table|source|target|src|dest",
    re.IGNORECASE,
)
_MOVES_NOTHING = re.compile(
    r"(?:^|[._])(?:log(?:ger|ging|in)?|print\w*|assert\w*|debug|info|warn\w*|error|connect|format|equals\w*|"
    r"get|set|put|replace|startswith|endswith|contains|drop\w*|grant\w*|wait\w*|ref)(?:$|_)|"
    r"^(?:java|scala|sqlalchemy|alembic|pandas|pyspark|polars|numpy)\.|Sensor$",
    re.IGNORECASE,
)
_TRANSFERS = re.compile(r"(?:^|_)(?:up|down)load(?:$|_(?!button|url|link|dir$|path$))|^(?:up|down)load[A-Z]")
_USES_A_FILE = re.compile(
    r"(?:^|_)(?:read|load|open|import|ingest|write|save|dump|export|to)(?:$|_)|^(?:read|write)[A-Z]"
)
_USES_A_TABLE = re.compile(r"(?:^|_)(?:read|load|import|ingest|write|save|export|insert|upsert|merge|append)(?:$|_)")
_TABLE_KEYWORDS = frozenset({"table", "table_name", "tablename", "target_table", "destination_table"})
_FETCHES_SOFTWARE = re.compile(r"^(?:nltk|spacy|stanza|huggingface_hub|transformers|streamlit|google\.colab)\.")
_ONLY_PREPARES = re.compile(r"^(?:get|set|is|has|create|generate|abort|wait|expect|on)_")
# Libraries whose work is to move data, and that no rule follows.
_DATA_LIBRARIES = re.compile(
    r"(?:daft|vaex|datafusion|bigframes|chdb|lancedb|lance|hudi|pypaimon|pyflink|bytewax|pathway|quixstreams|faust|"
    r"fugue|siuba|datatable|pydiverse|pixeltable|bodo|xorq|feast|hopsworks|kedro\.io|kedro_datasets|intake|bonobo|"
    r"frictionless|dataflows|airbyte|odo|pygrametl|teradataml|verticapy|hana_ml|odps|ray\.data)(?=\.)"
)
_NAMES_A_TABLE = re.compile(
    r"(?:read|scan|load|open|write|save|append|insert|upsert|overwrite)_(?:\w+_)?(?:table|dataset)"
)
# What the client of any store is asked to do. Plain `insert`, `get` and `write` are too common elsewhere.
_OF_A_STORE = re.compile(
    r"upsert\w*|bulk_(?:insert|upsert|load|write|update|create)|(?:execute|run)_(?:query|sql|statement)|"
    r"(?:insert|write|put|add|load|append|get|fetch|read|query)_(?:many|records|documents|points|df|dataframe)"
)


@dataclass
class _Reported:
    libraries: set[tuple[str, str]] = field(default_factory=set)  # Each with the job that uses it.


def report_data_library(callee: Unknown, call: Call) -> None:
    """Once in a job. A library that is not listed gives itself away by a call such as `write_table` or `upsert`."""
    if listed := _DATA_LIBRARIES.match(callee.path):
        library = listed[0]
    elif _seems_to_use_a_store(callee, call):
        library = callee.path.partition(".")[0]
    else:
        return
    reported, key = call.machine.state(_Reported).libraries, (library, call.recorder.job.symbol)
    is_imported = any(f"{library}.".startswith(f"{module.partition('.')[0]}.") for module in call.machine.imported)
    if is_imported and key not in reported and not call.recorder.muted and not _is_of_python(callee):
        reported.add(key)
        reason = f"what the library {library} reads and writes is not followed"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)


def _seems_to_use_a_store(callee: Unknown, call: Call) -> bool:
    if _NAMES_A_TABLE.fullmatch(callee.name):
        return any(isinstance(value, Text) for value in call.values)
    return bool(_OF_A_STORE.fullmatch(callee.name) and call.values) and any(link.called for link in callee.chain()[1:])


def report_transfer(callee: Unknown, call: Call) -> None:
    """By a name that says so, or by a verb such as `save` and the path of a data file or a `table_name`."""
    name = callee.name
    has_table = not _TABLE_KEYWORDS.isdisjoint(call.kwargs)
    is_transfer = _TRANSFERS.search(name) or (has_table and _USES_A_TABLE.search(name))
    if callee.called or call.recorder.muted or not (is_transfer or _USES_A_FILE.search(name)):
        return
    has_file = any(isinstance(value, Text) and is_data_file(value) for value in call.values)
    is_exempt = _FETCHES_SOFTWARE.match(callee.path) or _ONLY_PREPARES.match(name)
    if (has_file or (is_transfer and call.values)) and not is_exempt and not _is_of_python(callee):
        reason = f"{name} seems to move data, and the library that it belongs to is not known"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)


def _is_of_python(callee: Unknown) -> bool:
    return callee.path.partition(".")[0] in sys.stdlib_module_names


def note_names(callee: Unknown, call: Call) -> None:
    if len(call.args) + len(call.kwargs) == 0 or call.recorder.muted:
        return
    named = (value for keyword, value in call.kwargs.items() if classify(keyword) is not Naming.SECRET)
    names = {value for value in flattened([*call.args, *named]) if isinstance(value, Text) and _NAME.fullmatch(value)}
    if len(names) < 2 or _MOVES_NOTHING.search(callee.path) or _is_of_python(callee):
        return
    if not _MOVES_DATA.search(" ".join([callee.name, *call.kwargs])):
        names = {name for name in names if "." in name}
    if len(names) >= 2:
        reason = f"{callee.name} is not scanned, and is given the names of several tables"
        call.recorder.builder.note_names(call.machine.line_of(call), reason, names)
