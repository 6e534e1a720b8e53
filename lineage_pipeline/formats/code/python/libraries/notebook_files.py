"""The file system calls of `dbutils`, `mssparkutils` and `notebookutils`."""

import re

from lineage_pipeline.formats.code.python.frames.storage import send
from lineage_pipeline.formats.code.python.libraries.endpoints import on_dbfs
from lineage_pipeline.formats.code.python.libraries.files import is_data_file
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.text import Text, joined

_FILE_SYSTEM = re.compile(r"(?:db|msspark|notebook)utils\.fs\.\w+$", re.IGNORECASE)
_METHODS = ("ls", "put", "append", "head", "fastcp", "mount", "getMountPath")


class _Listing(Unknown):
    """What `ls` gives for the folder that is its `path_text`."""

    def any_element(self, at: Call) -> Value:
        entry, name = Unknown("file"), at.recorder.hole("name", at.place)
        entry.assigned["path"] = below(self.path_text, name) if self.path_text else name
        return entry

    def item(self, key: Value, at: Call) -> Value:
        return self if isinstance(key, slice) else self.any_element(at)


def rule(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if name in ("max", "min") and callee.parent is None and isinstance(listing := call.get(0), _Listing):
        return listing.any_element(call)
    if name not in _METHODS or callee.called or not _FILE_SYSTEM.search(callee.path):
        return MISSING
    is_databricks = "dbutils" in callee.path.lower()
    if name in ("mount", "getMountPath"):
        return MISSING if is_databricks else _session_mount(callee, call)
    path = call.as_text(call.get(0, "dir", "file", "path", "src"))
    path = on_dbfs(path) if is_databricks else path
    if name == "ls":
        return _Listing(name, callee.parent, call, path_text=path)
    if name == "fastcp":
        call.transfers.copy(call.transfers.file(path), call.transfers.file(call.as_text(call.get(1, "dest"))))
    elif name == "head" and is_data_file(path):
        return callee.after(call, frames=(call.transfers.read(call.transfers.file(path)),))
    elif name != "head" and not path.endswith((".sh", ".py", ".sql")):
        send(call.get(1, "contents", "content"), call.transfers.file(path), call)
    return callee.after(call)


def _session_mount(callee: Unknown, call: Call) -> Value:
    """Synapse's and Fabric's mounts, which only the notebook that makes them sees."""
    point = call.as_text(call.get(int(callee.name == "mount"), "mountPoint")).stripped("/")
    if callee.name == "mount":
        call.recorder.mounts[point] = call.as_text(call.get(0, "source")).stripped("/")
        return callee.after(call)
    return joined([Text("/synfs/0/", call.place), point])
