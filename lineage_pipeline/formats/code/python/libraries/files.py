"""Follows `open` and the other ways to read or write a file. Files of code or settings are not datasets."""

import re
from functools import partial

from lineage_pipeline.formats.code.python.frames.storage import buffer_of, holds_data, send_unless_note
from lineage_pipeline.formats.code.python.libraries.definitions import Definitions, located, may_list_tables
from lineage_pipeline.formats.code.python.libraries.listings import holds_definitions
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.datasets.queries import code_text
from lineage_pipeline.sdk.files.no_data import is_bookkeeping, is_code_or_settings, may_be_bookkeeping
from lineage_pipeline.sdk.files.paths import DATA_FILE, code_file, may_be_path
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Frame, RecordedJob
from lineage_pipeline.sdk.text import Text, joined

_OPENERS = {
    "open",
    "smart_open",
    "ExcelWriter",
    "ExcelFile",
    "ZipFile",
    "SevenZipFile",
    "Dbf5",
    "DBF",
    "FileReader",
    "FileInputStream",
    "newBufferedReader",
    "fromFile",
}
_JVM_WRITERS = {"FileWriter", "FileOutputStream", "newBufferedWriter", "PrintWriter"}
_WHOLE_FILE = {"read_text", "read_bytes", "readString", "readAllBytes", "readAllLines"}
# These may be data when they are copied to a bucket, but not when code opens them.
_NO_DATA_IF_OPENED = re.compile(
    r"\.(?:sql|hql|ddl|md|rst|html|log|png|jpe?g|gif|ico|svg|pdf|eot|woff2?|ttf|css|js)$|"
    r"(?:config|settings?|credentials?|secrets?|schema|params|token)[\w.-]*\.json$",
    re.IGNORECASE,
)
_COMMON_NAMES = {"open", "get_data", "read_text", "read_bytes", "readString", "fromFile"}
_FILE_LIBRARY = re.compile(
    r"^(?:builtins|io|os|codecs|gzip|bz2|lzma|tarfile|shelve|pathlib|aiofiles|smart_open|fsspec|importlib|java|scala)\.|"
    r"FileSystem|\b(?:Source|Files|\w*fs)\."
)
_SCHEMES = {"S3FileSystem": "s3", "s3": "s3", "GCSFileSystem": "gs", "GcsFileSystem": "gs", "gcs": "gs", "gs": "gs"}
_ENVIRONMENT = re.compile(r"(?<![a-z])(?:env|environment|stage)\}", re.IGNORECASE)
_FILE_SERVER = re.compile(r"(?<![a-z])s?ftp(?=Host|Client|_client|\b)", re.IGNORECASE)
_MODE = re.compile(r"[rwax][bt+]{0,2}")
_COPIES = {"shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.move", "os.rename", "os.replace"}
# Files of the tree that may turn out to name the data, and to be none themselves.
_MAY_NAME_DATA = re.compile(r"\.json$|tables?[\w-]*\.txt$", re.IGNORECASE)


def rule(callee: Unknown, call: Call) -> Value:
    name, given = callee.name, call.get(0, "file", "path", "filename", "uri", "urlpath")
    if name in ("read", "readlines", "mkString") and (text := content_of(callee.parent, call)) is not None:
        return call.machine.method(text, "splitlines", call.given()) if name == "readlines" else text
    if (
        given is None
        or holds_data(given)
        or callee.link("webbrowser", "Image", "ZipFile", "blob", "get_blob", "list_blobs") not in (None, callee)
    ):
        return MISSING
    if name == "open" and isinstance(given, Text) and _MODE.fullmatch(given):  # A path's own method.
        return _opened(callee, call, call.as_text(callee.parent, "path"), writes=not given.startswith("r"))
    if name in _COMMON_NAMES and not _is_about_a_file(callee, given):
        return MISSING
    if name in _OPENERS or name in _JVM_WRITERS:
        mode = call.get(1, "mode")
        writes = name in _JVM_WRITERS or name == "ExcelWriter" or (isinstance(mode, Text) and bool({*mode} & {*"wax"}))
        return _opened(callee, call, _on_file_system(call.as_text(given), callee), writes)
    if name in _WHOLE_FILE or name in ("get_data", "resource_string", "getResourceAsStream", "fromResource"):
        path = call.as_text(call.args[-1] if call.args and callee.parent and callee.parent.name != "pathlib" else given)
        if "Resource" in name and path.lower().endswith((".json", ".xml")):  # What an application ships are settings.
            return content_of(Unknown(name, path_text=path), call) or callee.after(call)
        opened = _opened(callee, call, path, writes=False)
        return content_of(opened, call) or opened
    if name in ("write_text", "write_bytes") and not _is_no_data(path := call.as_text(given)):
        send_unless_note(call.get(1), call.transfers.file(path), call)
        return None
    if callee.path in _COPIES:
        source, target = call.as_text(given), call.as_text(call.get(1, "dst"))
        if not _is_no_data(source) and not is_bookkeeping(source):
            call.transfers.copy(call.transfers.file(source), call.transfers.file(target))
        return None
    return MISSING


def is_data_file(text: str) -> bool:
    """Whether a string that may be anything is the path of a file of data, and not of settings."""
    return DATA_FILE.search(text) is not None and " " not in text and not _is_no_data(text)


def _is_no_data(path: str) -> bool:
    return is_code_or_settings(path) or _NO_DATA_IF_OPENED.search(path) is not None


def _is_about_a_file(callee: Unknown, given: Value) -> bool:
    """Browsers, dialogs and spreadsheets are opened too."""
    if callee.name == "get_data":
        return callee.path.startswith("pkgutil.")
    if callee.parent is None or not isinstance(given, Text) or _FILE_LIBRARY.search(callee.path):
        return True
    return bool(DATA_FILE.search(given.partition("?")[0])) if given.startswith("http") else may_be_path(given)


def content_of(value: Value, call: Call) -> Text | None:
    """A text, or that of an open file of the tree which holds code or settings."""
    if isinstance(value, Text):
        return value
    opened = next((link for link in value.chain() if link.path_text), None) if isinstance(value, Unknown) else None
    path = opened and opened.path_text
    if not path or not (_is_no_data(path) or _MAY_NAME_DATA.search(path) or "sql" in path.lower()):
        return None
    text = code_text(call.recorder, for_production(located(path, call), call), call.place)
    if text is None and path.lower().endswith(".sql"):
        call.recorder.report(call.place, GapCode.INCLUDE_NOT_FOUND, f"{path.split('/')[-1]} is not among the files")
    return text


def for_production(path: Text, call: Call) -> Text:
    """`conf/{env}.yaml` is taken for `conf/prod.yaml`, if the tree has that."""
    holes = call.recorder.holes
    hole = next((word for word in holes.words_in(path) if _ENVIRONMENT.search(holes.restore(word))), None)
    if hole is None or (start := path.find(hole)) < 0:
        return path
    paths = (path.substituted([(start, start + len(hole), word)]) for word in ("prod", "production", "prd"))
    return next((found for found in paths if code_file(call.recorder, found, call.place)), path)


def _on_file_system(path: Text, callee: Unknown) -> Text:
    """s3fs and its kin take `bucket/key` with no scheme, and a file server's client a path on that server."""
    if callee.parent and (server := _FILE_SERVER.search(f"{callee.parent.path} {callee.parent.label}")):
        return joined([Text(f"{server[0].lower()}://default/", path.place), path.stripped("/")])
    named = callee.call_of("filesystem")
    system = str(named.get(0)) if named else next((link.name for link in callee.chain() if link.name in _SCHEMES), "")
    return path.substituted([(0, 0, f"{_SCHEMES[system]}://")]) if system in _SCHEMES and "://" not in path else path


def _opened(callee: Unknown, call: Call, path: Text, writes: bool) -> Unknown:
    opened = callee.after(call, frames=())
    opened.path_text = path
    if _is_no_data(path) or buffer_of(call.get(0)):
        return opened
    if _is_listed_definition(path, call) or (not writes and _is_definition(path, call)):
        return opened
    end = call.transfers.file(path)
    if writes:
        opened.sink = None if is_bookkeeping(path) else end
        if not may_be_bookkeeping(path):  # Otherwise the write is recorded only once rows go there.
            call.transfers.touch(end)
        return opened
    opened.frames, opened.is_exact = (frame := call.transfers.frame(end),), True
    if may_be_bookkeeping(path):  # Its read is recorded only if what it holds is stored.
        return opened
    found = code_file(call.recorder, path, call.place) if _MAY_NAME_DATA.search(path) or may_list_tables(path) else None
    if found and not call.recorder.muted:
        call.machine.closing.append(partial(_read_unless_settings, call, call.recorder.job, frame, found))
    else:
        call.recorder.needs(frame)
    return opened


def _read_unless_settings(call: Call, job: RecordedJob, frame: Frame, path: str) -> None:
    """Such a file of the tree is data, unless it turned out to name the data."""
    if path not in call.recorder.settings_used:
        with call.recorder.recording(job):
            call.recorder.needs(frame)


def _is_listed_definition(path: Text, call: Call) -> bool:
    """A tool that rewrites the tree's own definitions moves no data."""
    known = call.machine.state(Definitions)
    return known.path_of(path) in known.files


def _is_definition(path: Text, call: Call) -> bool:
    is_pattern = path.lower().endswith(".json") and call.recorder.holes.occurs_in(path.rpartition("/")[2])
    return is_pattern and call.recorder.job.kind != "task" and holds_definitions(path, call)
