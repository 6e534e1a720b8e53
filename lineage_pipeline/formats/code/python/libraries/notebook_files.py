"""The file system calls of `dbutils`, `mssparkutils` and `notebookutils`, and Hadoop's listings."""

import re

from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.libraries.endpoints import on_dbfs
from lineage_pipeline.formats.code.python.libraries.files import is_data_file
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.files.no_data import holds_no_data
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.text import Text, joined

_FILE_SYSTEM = re.compile(r"(?:db|msspark|notebook)utils\.fs\.\w+$", re.IGNORECASE)
_GIVES_AN_ENTRY = ("head", "last", "next", "maxBy", "minBy")
_GIVES_A_LISTING = ("filter", "filterNot", "sortBy", "sortWith", "reverse", "take", "toList", "toSeq", "toArray")
_METHODS = ("ls", "put", "append", "head", "fastcp", "mount", "getMountPath")


class _Entry(Unknown):
    """A file in a listing."""

    path_in_folder: Text

    def attribute(self, name: str, at: Call) -> Value:
        return self.path_in_folder if name in ("path", "getPath") else super().attribute(name, at)

    def method(self, name: str, call: Call) -> Value:
        return self.path_in_folder if name == "getPath" else super().method(name, call)


class _Listing(Unknown):
    """The files that fit a `pattern`."""

    pattern: Text

    def any_element(self, at: Call) -> Value:
        entry = _Entry("file")
        entry.path_in_folder = self.pattern
        return entry

    def item(self, key: Value, at: Call) -> Value:
        return self if isinstance(key, slice) else self.any_element(at)

    def attribute(self, name: str, at: Call) -> Value:
        return self.method(name, at.given())

    def method(self, name: str, call: Call) -> Value:
        if name in ("map", "foreach"):
            return [call.invoke(call.get(0), self.any_element(call))]
        if name in _GIVES_AN_ENTRY:
            return self.any_element(call)
        return self if name in _GIVES_A_LISTING else Unknown(name)


def _listing(path: Text, call: Call, *, is_pattern: bool = False) -> _Listing:
    listing = _Listing("files")
    listing.pattern = path if is_pattern else below(path, call.recorder.hole("name", call.place))
    return listing


def rule(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if name in ("max", "min") and callee.parent is None and isinstance(listing := call.get(0), _Listing):
        return listing.any_element(call)
    if name in ("listStatus", "listFiles", "globStatus") and (folder := _hadoop_path(call.get(0))):
        return _listing(folder, call, is_pattern=name == "globStatus")
    if name not in _METHODS or callee.called or not _FILE_SYSTEM.search(callee.path):
        return MISSING
    is_databricks = "dbutils" in callee.path.lower()
    if name in ("mount", "getMountPath"):
        return MISSING if is_databricks else _session_mount(callee, call)
    path = call.as_text(call.get(0, "dir", "file", "path", "src"))
    path = on_dbfs(path) if is_databricks else path
    if name == "ls":
        return _listing(path, call)
    if name == "fastcp":
        call.transfers.copy(call.transfers.file(path), call.transfers.file(call.as_text(call.get(1, "dest"))))
    elif name == "head" and is_data_file(path):
        return callee.after(call, frames=(call.transfers.read(call.transfers.file(path)),))
    elif name != "head" and not path.endswith(".sql") and not holds_no_data(path):
        send(call.get(1, "contents", "content"), call.transfers.file(path), call)
    return callee.after(call)


def _hadoop_path(given: Value) -> Text | None:
    """PySpark makes its `Path` through the JVM's gateway."""
    is_made = isinstance(given, Unknown) and given.called and given.name == "Path"
    path = given.called.get(0) if is_made else given
    return path if isinstance(path, Text) else None


def _session_mount(callee: Unknown, call: Call) -> Value:
    """Synapse's and Fabric's mounts, which only the notebook that makes them sees."""
    point = call.as_text(call.get(int(callee.name == "mount"), "mountPoint")).stripped("/")
    if callee.name == "mount":
        call.recorder.mounts[point] = call.as_text(call.get(0, "source")).stripped("/")
        return callee.after(call)
    return joined([Text("/synfs/0/", call.place), point])
